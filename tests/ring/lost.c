// SPDX-License-Identifier: GPL-2.0
/*
 * A full ring buffer keeps its old records and drops new ones. PERF_RECORD_LOST and
 * PERF_FORMAT_LOST report how many were dropped.
 */
#include "lib/test.h"

FIXTURE(lost)
{
	struct event e;
	struct ring ring;
	/* In records. data_head always stops at least one byte short of data_tail. */
	unsigned int capacity;
};

FIXTURE_SETUP(lost)
{
	target_enter(false);
	event_init_dummy(&self->e);
	self->e.attr.comm = 1;
	self->e.attr.inherit = 1;
	self->e.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(event_open_with_options(&self->e, 0, target_cpu(), -1));
	ring_attach(&self->ring, &self->e, 1);
	self->capacity = (self->ring.size - 1) / COMM_RECORD_SIZE;
}

FIXTURE_TEARDOWN(lost)
{
}

static void expect_loss(struct ring *ring, struct event *e, u64 count, u64 total)
{
	struct record record;

	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, lost, total, "PERF_FORMAT_LOST reports the total of lost records");
	ASSERT_RECORD(ring, NULL, NONE, "PERF_RECORD_LOST is written with the next record");
	emit_comm(0);
	ASSERT_RECORD(ring, &record, LOST, "PERF_RECORD_LOST is written with the next record");
	EXPECT_VALUE(record.lost.count, count,
		     "PERF_RECORD_LOST counts losses since the previous one");
	EXPECT_VALUE(record.lost.id, id_of(e), "PERF_RECORD_LOST has the event's id");
	ASSERT_COMMS(ring, 0, 0, "the new record follows PERF_RECORD_LOST");
}

TEST_F(lost, each_time)
{
	for (unsigned int round = 1, total = 0; round <= 3; round++) {
		emit_comms(1, self->capacity + round);
		total += round;
		ASSERT_COMMS(&self->ring, 1, self->capacity,
			     "a full buffer keeps its oldest records");
		expect_loss(&self->ring, &self->e, round, total);
	}
	emit_comm(1);
	ASSERT_COMMS(&self->ring, 1, 1, "a loss is reported only once");
}

/* perf/core: Preserve parent lost counts in inherited group reads */
TEST(in_an_inherited_group)
{
	const struct perf_event_attr attr = { .comm = 1,
					      .inherit = 1,
					      .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_LOST };
	struct event members[2];
	struct ring rings[2];

	target_enter(false);
	for (int i = 0; i < 2; i++) {
		event_init_dummy_with(&members[i], &attr);
		ASSERT_OK(event_open_with_options(&members[i], 0, target_cpu(), members->fd));
		ring_attach(&rings[i], &members[i], 1);
	}
	child_start();
	for (int i = 0; i < 2; i++) {
		ASSERT_OK(pause_output(&members[i], 1));
		emit_comms(0, 2);
	}
	ASSERT_OK(event_read_group(members, 2));
	EXPECT_RESULT(&members[0], lost, 4, "a live child does not change PERF_FORMAT_LOST");
	EXPECT_RESULT(&members[1], lost, 2, "a live child does not change PERF_FORMAT_LOST");
}

static void emit_three(void *unused)
{
	emit_comms(0, 3);
}

TEST_F(lost, by_a_child)
{
	struct child *child = child_start();
	struct record record;

	ASSERT_RECORD(&self->ring, &record, FORK, "attr.comm enables PERF_RECORD_FORK");
	emit_comms(1, self->capacity);
	child_call(child, emit_three, NULL);
	ASSERT_COMMS(&self->ring, 1, self->capacity, "a full buffer keeps its oldest records");
	expect_loss(&self->ring, &self->e, 3, 3);
}

/* User space writes data_tail, so the free space can be set to the byte. */
TEST_F(lost, at_the_last_byte)
{
	self->ring.page->data_tail = COMM_RECORD_SIZE + 1 - (u64)self->ring.size;
	emit_comm(1);
	EXPECT_VALUE(ring_head(&self->ring), COMM_RECORD_SIZE,
		     "a record that just fits is written");
	self->ring.page->data_tail += COMM_RECORD_SIZE - 1;
	emit_comm(2);
	EXPECT_VALUE(ring_head(&self->ring), COMM_RECORD_SIZE,
		     "data_head never catches up with data_tail");
}

TEST(samples_in_a_group)
{
	const unsigned int faults = getpagesize() / 32;
	struct event members[2], *sampler = &members[1];
	struct record record;
	unsigned int kept;
	struct ring ring;

	group_init_source(members, 2, &source_page_faults);
	members->attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_LOST;
	sampler->attr.sample_period = 1;
	sampler->attr.sample_id_all = 1;
	sampler->attr.sample_type = SAMPLE_ID_FIELDS;
	group_open(members, 2);
	ring_attach(&ring, sampler, 1);
	ASSERT_OK(event_enable(members));
	work_touch_pages(faults);
	ASSERT_OK(event_disable(members));
	kept = count_records(&ring, PERF_RECORD_SAMPLE);
	ASSERT_OK(event_read_group(members, 2));
	EXPECT_RESULT(sampler, lost, sampler->result.value - kept,
		      "each sample is either written or counted as lost");
	EXPECT_RESULT(members, lost, 0, "PERF_FORMAT_LOST is per group member");

	ASSERT_OK(event_enable(members));
	work_touch_pages(1);
	ASSERT_RECORD(&ring, &record, LOST, "PERF_RECORD_LOST is written with the next record");
	EXPECT_VALUE(record.lost.count, sampler->result.lost,
		     "PERF_RECORD_LOST matches PERF_FORMAT_LOST");
	EXPECT_VALUE(record.origin.tid, gettid(), "PERF_RECORD_LOST has sample_id");
	EXPECT_VALUE(record.origin.identifier, id_of(sampler), "PERF_RECORD_LOST has sample_id");
	ASSERT_RECORD(&ring, &record, SAMPLE, "the sample follows PERF_RECORD_LOST");
}

TEST(record_larger_than_the_ring)
{
	struct ring ring;
	struct event e;

	REQUIRE(registers);
	if (getpagesize() > UINT16_MAX)
		case_skip("needs a page size below the maximum record size");
	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_STACK_USER);
	e.attr.sample_period = 1;
	e.attr.sample_stack_user = getpagesize();
	e.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	sample_load(&e, fresh_page(), 0);
	ASSERT_OK(event_read(&e));
	EXPECT_VALUE(ring_head(&ring), 0, "a record larger than the buffer is not written");
	EXPECT_RESULT(&e, lost, 1, "a record larger than the buffer is counted as lost");
}

TEST_HARNESS_MAIN
