// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_TIME uses attr.clockid. Events that can overflow in NMI context accept only the
 * NMI-safe (monotonic) clocks.
 */
#include "lib/test.h"

static const clockid_t clocks[] = { CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_REALTIME,
				    CLOCK_BOOTTIME, CLOCK_TAI };
#define NMI_SAFE_CLOCKS 2

static u64 time_of_a_fault(struct event *e, struct ring *ring)
{
	struct record record;

	sample_load(e, fresh_page(), 0);
	ASSERT_RECORD(ring, &record, SAMPLE, "a page fault generates a sample");
	return record.origin.time;
}

static void open_timed(struct event *e, struct ring *ring, const clockid_t *clock)
{
	event_init_sampler(e, &source_page_faults, PERF_SAMPLE_TIME);
	e->attr.sample_period = 1;
	if (clock)
		event_use_clock(e, *clock);
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, 1);
}

TEST(each_clock)
{
	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++) {
		struct timespec resolution;
		struct ring ring;
		struct event e;
		u64 before, time;

		open_timed(&e, &ring, &clocks[i]);
		/* Without CONFIG_POSIX_TIMERS there is no TAI to compare with. */
		if (clock_getres(clocks[i], &resolution))
			continue;
		before = clock_ns(clocks[i]);
		time = time_of_a_fault(&e, &ring);
		EXPECT_VALUE(time, between(before, clock_ns(clocks[i])),
			     "PERF_SAMPLE_TIME uses clockid %d", clocks[i]);
	}
}

TEST(default_clock)
{
	u64 start = wall_ns(), first, inner, second, outer;
	struct ring ring;
	struct event e;

	open_timed(&e, &ring, NULL);
	first = time_of_a_fault(&e, &ring);
	inner = wall_ns();
	work_sleep(200 * USEC);
	inner = wall_ns() - inner;
	second = time_of_a_fault(&e, &ring);
	outer = wall_ns() - start;
	EXPECT_VALUE(second - first,
		     between(inner - clock_drift(inner), outer + clock_drift(outer)),
		     "the default perf clock counts nanoseconds");
}

TEST(unknown_clocks)
{
	static const clockid_t unknown[] = { -1, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID,
					     CLOCK_MONOTONIC_COARSE, 1000 };
	struct event e;

	event_init_dummy(&e);
	for (size_t i = 0; i < ARRAY_SIZE(unknown); i++) {
		e.attr.clockid = unknown[i];
		e.attr.use_clockid = 0;
		ASSERT_OK(event_open(&e));
		e.attr.use_clockid = 1;
		EXPECT_ERRNO(event_open(&e), EINVAL, "clockid %d is not supported", unknown[i]);
	}
}

#define NMI_SOURCES(X, f) X(f, cycles) X(f, watchpoint)
SOURCE_FIXTURE(interrupt, NMI_SOURCES);

TEST_F(interrupt, has_the_safe_clocks_only)
{
	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++) {
		struct event e;

		event_init_source(&e, variant->source);
		e.attr.use_clockid = 1;
		e.attr.clockid = clocks[i];
		if (i < NMI_SAFE_CLOCKS)
			ASSERT_OK(event_open(&e));
		else
			EXPECT_ERRNO(event_open(&e), EINVAL, "clockid %d is not NMI-safe",
				     clocks[i]);
		event_close(&e);
	}
}

TEST_HARNESS_MAIN
