// SPDX-License-Identifier: GPL-2.0
/*
 * A read-only mapping selects overwrite mode, which overwrites the oldest records. With
 * attr.write_backward, the newest record comes first.
 */
#include "lib/test.h"

FIXTURE(ring)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(ring)
{
	event_init_dummy(&self->e);
	self->e.attr.comm = 1;
	self->e.attr.read_format |= PERF_FORMAT_LOST;
}

FIXTURE_TEARDOWN(ring)
{
}

static unsigned int capacity(const struct ring *ring)
{
	return (ring->size - 1) / COMM_RECORD_SIZE;
}

TEST_F(ring, forward_overwriting)
{
	unsigned int count;

	ASSERT_OK(event_open(&self->e));
	ring_attach_overwriting(&self->ring, &self->e, 1);
	count = capacity(&self->ring) + 50;
	emit_comms(0, count);
	EXPECT_VALUE(ring_head(&self->ring), count * COMM_RECORD_SIZE,
		     "overwrite mode ignores data_tail");
	self->ring.position = 50ULL * COMM_RECORD_SIZE;
	ASSERT_COMMS(&self->ring, 50, count - 1, "the newest records are kept");
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, lost, 0, "an overwritten record is not counted as lost");
}

TEST_F(ring, backward_overwriting)
{
	unsigned int last;

	self->e.attr.write_backward = 1;
	ASSERT_OK(event_open(&self->e));
	ring_attach_overwriting(&self->ring, &self->e, (size_t)2 * getpagesize());
	emit_comms(1, 3);
	EXPECT_VALUE(-(unsigned long)ring_head(&self->ring), 3 * COMM_RECORD_SIZE,
		     "data_head counts down from 0");
	ring_rewind(&self->ring);
	ASSERT_COMMS(&self->ring, 3, 1, "the newest record comes first");
	ASSERT_RECORD(&self->ring, NULL, NONE, "the oldest record comes last");

	last = capacity(&self->ring) + 50;
	emit_comms(4, last - 3);
	ring_rewind(&self->ring);
	ASSERT_COMMS(&self->ring, last, 51, "the newest records are kept");
}

TEST_F(ring, backward_with_a_tail)
{
	self->e.attr.write_backward = 1;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
	emit_comms(1, capacity(&self->ring) + 5);
	ring_rewind(&self->ring);
	ASSERT_COMMS(&self->ring, capacity(&self->ring), 1,
		     "a writable mapping keeps its oldest records");
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, lost, 5, "a full write_backward buffer counts lost records");
}

TEST(backward_samples)
{
	struct record record;
	struct ring ring;
	struct event e;
	u64 value;

	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_READ);
	e.attr.sample_period = 1;
	e.attr.write_backward = 1;
	ASSERT_OK(event_open(&e));
	ring_attach_overwriting(&ring, &e, 1);
	ASSERT_OK(event_enable(&e));
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	ring_rewind(&ring);
	for (value = e.result.value; next_record(&ring, &record); value--)
		EXPECT_VALUE(values_of(&e, &record.sample.read, 0).value, value,
			     "write_backward puts the newest sample first");
	EXPECT_VALUE(value, 0, "no sample is missing");
}

TEST_HARNESS_MAIN
