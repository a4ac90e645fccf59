// SPDX-License-Identifier: GPL-2.0
/*
 * For a task event bound to a CPU, time_enabled advances wherever the task runs, but time_running
 * and the count only on that CPU.
 */
#include "lib/test.h"

#define SPIN (300 * USEC)

SOURCE_FIXTURE(bound, ALL_SOURCES);

TEST_F(bound, runs_on_its_cpu_only)
{
	int event_cpu = target_other_cpu();
	struct event_result mark;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, 0, event_cpu, -1));
	work_spin(SPIN);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, e.result.enabled, time_bound(SPIN),
		     "time_enabled advances while the task is on another CPU");
	EXPECT_RESULT(&e, running, 0, "time_running stays 0 while the task is on another CPU");
	EXPECT_RESULT(&e, value, 0, "the count stays 0 while the task is on another CPU");

	overhead_restart();
	move_to_cpu(0, event_cpu);
	source_work(variant->source, 1);
	move_to_cpu(0, target_cpu());
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "the event counts while the task is on the event's CPU");
	EXPECT_RESULT(&e, running, between(1, MIN(elapsed_ns(), e.result.enabled - SPIN)),
		      "time_running advances while the task is on the event's CPU");

	mark = read_mark(&e);
	source_work(variant->source, 1);
	work_spin(SPIN);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, mark.value, "the count stops when the task migrates away");
	EXPECT_RESULT(&e, running, mark.running, "time_running stops when the task migrates away");
	EXPECT_RESULT(&e, enabled, between(mark.enabled + SPIN, mark.enabled + elapsed_ns()),
		      "time_enabled advances after the task migrates away");
}

/* A CPU-wide event has no task, so its times advance regardless of scheduling. */
TEST_F(bound, cpu_wide_time_is_wall_time)
{
	u64 start, enabled, inner, outer;
	struct event e;

	source_need_cpu_wide(variant->source);
	event_init_source(&e, variant->source);
	ASSERT_OK(event_open_with_cpu(&e, target_cpu()));
	work_sleep(SPIN);
	start = wall_ns();
	ASSERT_OK(event_enable(&e));
	enabled = wall_ns();
	work_sleep(SPIN);
	inner = wall_ns() - enabled;
	ASSERT_OK(event_read(&e));
	outer = wall_ns() - start;
	EXPECT_RESULT(&e, enabled, between(inner - clock_drift(inner), outer + clock_drift(outer)),
		      "CPU-wide time_enabled advances while the task sleeps");
	EXPECT_RESULT(&e, running, e.result.enabled,
		      "CPU-wide time_running advances while the task sleeps");
}

TEST_HARNESS_MAIN
