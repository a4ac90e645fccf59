// SPDX-License-Identifier: GPL-2.0
/*
 * cpu-clock, time_enabled and the wall clock do not drift apart over a long interval, nor do
 * task-clock and time_running over many context switches.
 */
#include "lib/test.h"

/* Long enough for a 0.2% drift to exceed the cost of a system call. */
#define DURATION (20 * MSEC)
#define SWITCHES 10
/* ctx_resched() stops the event this briefly when another pinned event is added to its CPU. */
#define RESCHED_NS (100 * USEC)

static u64 timed_read(struct event *e, struct range *when)
{
	when->min = wall_ns();
	ASSERT_OK(event_read(e));
	when->max = wall_ns();
	return when->max - when->min;
}

TEST(cpu_clock_keeps_pace)
{
	struct event_result first;
	struct range start, end;
	u64 slack, elapsed;
	struct event e, own;

	REQUIRE(cpu_wide);
	event_init_source(&e, &source_cpu_clock);
	e.attr.disabled = 0;
	own = e;
	/* Another task's pinned event would briefly stop a flexible event from counting. */
	e.attr.pinned = 1;
	ASSERT_OK(event_open_with_cpu(&e, target_cpu()));
	/* Scheduling the task's own events in and out must not affect the CPU context's time. */
	ASSERT_OK(event_open(&own));
	slack = timed_read(&e, &start);
	first = e.result;
	work_sleep(DURATION);
	slack += timed_read(&e, &end);
	elapsed = e.result.enabled - first.enabled;
	EXPECT_VALUE(elapsed,
		     between(end.min - start.max - clock_drift(elapsed),
			     end.max - start.min + clock_drift(elapsed)),
		     "time_enabled tracks the wall clock");
	EXPECT_NOISY(&e, e.result.value - first.value,
		     ((struct bound) { around(elapsed, slack), .below = RESCHED_NS,
				       .evidence = "the loss is small" }),
		     "cpu-clock tracks time_enabled");
}

/* Both are deltas of ctx->time. */
TEST(task_clock_is_the_running_time)
{
	struct event e;

	event_init_source(&e, &source_task_clock);
	ASSERT_OK(event_open(&e));
	for (int i = 0; i < SWITCHES; i++) {
		ASSERT_OK(event_enable(&e));
		leave_cpu();
		ASSERT_OK(event_read(&e));
		ASSERT_OK(event_disable(&e));
	}
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, e.result.running,
		      "task-clock equals time_running across switches, reads and disables");
}

TEST_HARNESS_MAIN
