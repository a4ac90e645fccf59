// SPDX-License-Identifier: GPL-2.0
/* What limits the sample rate of an event that has no interrupt of a PMU. */
#include "lib/test.h"
#include "tests/common/overflow.h"
#include "tests/common/throttle.h"

#define PER_TICK 4
#define HITS (16 * PER_TICK)
#define MIN_TIMER_PERIOD (10 * USEC)

#define SYNCHRONOUS_SOURCES(X, f) X(f, page_faults) X(f, watchpoint) TRACE_SOURCES(X, f)
OVERFLOW_FIXTURE(single, SYNCHRONOUS_SOURCES);

/* A tracer relies on a sample for each hit. */
TEST_F(single, hits_are_never_throttled)
{
	unsigned int samples = 0;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_high_rate(&e, variant->source);
	e.attr.sample_period = 1;
	ASSERT_OK(event_open(&e));
	throttle_at(&e, &ring, PER_TICK);
	ASSERT_OK(event_enable(&e));
	variant->source->work(HITS);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));

	for (; next_record(&ring, &record); samples++)
		if (!EXPECT_VALUE(record_type_name(record.header.type), "SAMPLE",
				  "a hit of one period is not throttled"))
			return;
	EXPECT_RESULT(&e, value, at_least(HITS), "each hit counts");
	EXPECT_VALUE(samples, e.result.value, "each hit has its sample");
}

/* Otherwise it would write a sample for each nanosecond of runtime, under the run queue's lock. */
TEST(hit_of_many_periods_is_throttled)
{
	unsigned int samples = 0;
	struct record record;
	struct ring ring;
	struct event e;

	source_need_time_to_close(&source_tracepoint);
	event_init_high_rate(&e, &source_tracepoint);
	e.attr.config = tracepoint_id("sched/sched_stat_runtime");
	e.attr.sample_period = 1;
	ASSERT_OK(event_open(&e));
	throttle_at(&e, &ring, PER_TICK);
	ASSERT_OK(event_enable(&e));
	leave_cpu();
	ASSERT_OK(event_disable(&e));

	while (next_record(&ring, &record) && record.header.type == PERF_RECORD_SAMPLE)
		samples++;
	EXPECT_VALUE(record_type_name(record.header.type), "THROTTLE",
		     "a hit of many periods is throttled");
	/* The overflow that causes THROTTLE has its sample after it. */
	EXPECT_VALUE(samples + 1, PER_TICK, "an event is throttled at max_samples_per_tick");
}

SOURCE_FIXTURE(timer, CLOCK_SOURCES);

TEST_F(timer, has_a_shortest_period)
{
	struct ring ring;
	struct event e;
	u64 ns;

	event_init_high_rate(&e, variant->source);
	e.attr.sample_period = 1;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	ns = wall_ns();
	ASSERT_OK(event_enable(&e));
	work_spin(30 * MIN_TIMER_PERIOD);
	ASSERT_OK(event_disable(&e));
	ns = wall_ns() - ns;

	/* The first period is sample_period. */
	EXPECT_VALUE(count_records(&ring, PERF_RECORD_SAMPLE),
		     between(1, 1 + (ns + clock_drift(ns)) / MIN_TIMER_PERIOD),
		     "a clock event overflows at most once in 10 us");
}

TEST_HARNESS_MAIN
