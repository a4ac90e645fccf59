// SPDX-License-Identifier: GPL-2.0
/* With aux_sample_size, a sibling's samples carry the newest trace of its leader. */
#include "lib/test.h"
#include "tests/common/tracer.h"

#define BYTES 1000

FIXTURE(sample)
{
	struct tracer tracer;
	struct event sampler;
	struct ring ring;
	struct record record;
};

FIXTURE_SETUP(sample)
{
	tracer_init_known(&self->tracer);
	event_init_test_sampler(&self->sampler, 0, PERF_SAMPLE_AUX);
	self->sampler.attr.disabled = 0;
	ASSERT_OK(event_open(&self->tracer.e));
	tracer_map(&self->tracer, true);
}

FIXTURE_TEARDOWN(sample)
{
}

static void start(FIXTURE_DATA(sample) * self, unsigned int aux_sample_size)
{
	self->sampler.attr.aux_sample_size = aux_sample_size;
	ASSERT_OK(event_open_with_group(&self->sampler, self->tracer.e.fd));
	ring_attach(&self->ring, &self->sampler, 2 * UINT16_MAX);
	ASSERT_OK(event_enable(&self->tracer.e));
}

static struct record_bytes take_sample(FIXTURE_DATA(sample) * self)
{
	test_pmu_overflow(0);
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "an overflow generates a sample");
	return self->record.sample.aux;
}

TEST_F(sample, has_the_newest_trace)
{
	/* Every few samples, one spans two pages, or the end of the area. */
	const size_t step = BYTES + 123;

	start(self, BYTES + 7);
	for (u64 head = step; head < 2 * self->tracer.size && !case_record->failures;
	     head += step) {
		struct record_bytes aux;

		tracer_work(&self->tracer, step);
		aux = take_sample(self);
		EXPECT_VALUE(aux.count, BYTES, "aux_sample_size is rounded down to whole words");
		expect_trace(aux.bytes, aux.count, head - aux.count,
			     "a sample ends with the last byte traced");
	}
}

TEST_F(sample, is_limited_by_the_area_and_the_record)
{
	const size_t room = (UINT16_MAX & ~7) - sizeof(struct perf_event_header) - sizeof(u64);
	const u64 head = self->tracer.size + BYTES;
	struct record_bytes aux;

	start(self, UINT32_MAX);
	tracer_work(&self->tracer, head);
	aux = take_sample(self);
	EXPECT_VALUE(aux.count, MIN(self->tracer.size, room), "a sample has all that fits");
	expect_trace(aux.bytes, aux.count, head - aux.count,
		     "a sample ends with the last byte traced");
}

TEST_F(sample, fits_after_a_user_stack)
{
	self->sampler.attr.sample_type |= PERF_SAMPLE_STACK_USER;
	self->sampler.attr.sample_stack_user = UINT16_MAX & ~7;
	start(self, BYTES);
	tracer_work(&self->tracer, BYTES);
	EXPECT_VALUE(take_sample(self).count, 0, "the longest user stack leaves no room for data");
	EXPECT_VALUE(self->record.header.size, UINT16_MAX & ~7, "the sample fills a record");
}

TEST_F(sample, is_empty_without_a_size)
{
	start(self, 0);
	tracer_work(&self->tracer, BYTES);
	EXPECT_VALUE(take_sample(self).count, 0, "without aux_sample_size a sample has no data");
}

TEST_F(sample, needs_an_aux_leader)
{
	struct event leader;

	event_init_dummy(&leader);
	ASSERT_OK(event_open(&leader));
	self->sampler.attr.aux_sample_size = BYTES;
	EXPECT_ERRNO(event_open_with_group(&self->sampler, leader.fd), EINVAL,
		     "aux_sample_size needs a leader that can take snapshots");
}

TEST_HARNESS_MAIN
