// SPDX-License-Identifier: GPL-2.0
/* Regression tests for wrong time_enabled, time_running and cpu-clock counts. */
#include "lib/test.h"

#define SPIN (300 * USEC)

/* perf/core: Fix child_total_time_enabled accounting bug at task exit */
TEST(waiting_child_keeps_its_time)
{
	struct child *child;
	struct event e;

	event_init_source(&e, &source_page_faults);
	e.attr.inherit = 1;
	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, 0, target_other_cpu(), -1));
	prevent_context_swap();
	child = child_start();
	/* Do not read the event here: that would update the inherited event's time. */
	for (int i = 0; i < 10; i++)
		child_spin(child, SPIN);
	child_finish(child);
	ASSERT_OK(event_read(&e));
	if (EXPECT_RESULT(&e, enabled, at_least(10 * SPIN),
			  "a child's time_enabled is added to the parent at exit"))
		EXPECT_NOISY(&e, e.result.enabled, time_bound(10 * SPIN),
			     "a child's time_enabled is added once");
}

/* perf: Fix PERF_FORMAT_GROUP scale info */
TEST(group_read_has_fresh_times)
{
	struct event members[2];

	group_init_source(members, 2, &source_page_faults);
	members->attr.read_format |= PERF_FORMAT_GROUP;
	group_open(members, 2);
	ASSERT_OK(event_enable(members));
	work_spin(SPIN);
	ASSERT_OK(event_read_group(members, 2));
	EXPECT_NOISY(members, members->result.enabled, time_bound(SPIN),
		     "a PERF_FORMAT_GROUP read updates the times");
	EXPECT_NOISY(members, members->result.running, time_bound(SPIN),
		     "a PERF_FORMAT_GROUP read updates the times");
}

/* perf: Fix 0 count issue of cpu-clock */
TEST(cpu_clock_keeps_its_count)
{
	struct event disabled, exited;
	struct child *child;

	event_init_source(&disabled, &source_cpu_clock);
	exited = disabled;
	child = child_start();
	ASSERT_OK(event_open(&disabled));
	ASSERT_OK(event_open_with_pid(&exited, child->pid));
	ASSERT_OK(event_enable(&exited));
	child_work(child, &source_cpu_clock, 1);
	child_finish(child);
	ASSERT_OK(event_enable(&disabled));
	source_work(&source_cpu_clock, 1);
	ASSERT_OK(event_disable(&disabled));
	ASSERT_OK(event_read(&disabled));
	ASSERT_OK(event_read(&exited));
	EXPECT_NOISY_COUNT(&disabled, 1, "cpu-clock keeps its count when disabled");
	EXPECT_NOISY_COUNT(&exited, 1, "cpu-clock keeps its count after its task exits");
}

TEST_HARNESS_MAIN
