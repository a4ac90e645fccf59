// SPDX-License-Identifier: GPL-2.0
/*
 * context-switches, cpu-migrations, minor-faults and major-faults match what the scheduler and mm
 * report. Unrelated software events stay at zero.
 */
#include <sys/resource.h>

#include "lib/test.h"

#define PAGES 32
#define ROUNDS 3

static void open_software(struct event *e, u64 config, const char *name, bool in_kernel)
{
	event_init_opts(e, config, PERF_TYPE_SOFTWARE, name);
	e->attr.exclude_kernel = !in_kernel;
	ASSERT_OK(event_open(e));
}

TEST(task_switches)
{
	u64 before_open, after_open, before_read;
	struct event e;

	REQUIRE(kernel_counting);
	before_open = context_switches();
	open_software(&e, PERF_COUNT_SW_CONTEXT_SWITCHES, "context-switches", true);
	after_open = context_switches();
	while ((before_read = context_switches()) < after_open + ROUNDS)
		leave_cpu();
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value,
		      between(before_read - after_open, context_switches() - before_open),
		      "each context switch counts once");
}

TEST(migrations)
{
	int other = target_other_cpu();
	struct event e;

	REQUIRE(kernel_counting);
	open_software(&e, PERF_COUNT_SW_CPU_MIGRATIONS, "cpu-migrations", true);
	for (int i = 0; i < ROUNDS; i++) {
		move_to_cpu(0, i % 2 ? target_cpu() : other);
		leave_cpu();
	}
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, ROUNDS, "each migration counts once, and a sleep does not count");
}

TEST(scheduler_events_are_the_kernels)
{
	struct event events[2];
	int other = target_other_cpu();

	open_software(&events[0], PERF_COUNT_SW_CONTEXT_SWITCHES, "context-switches", false);
	open_software(&events[1], PERF_COUNT_SW_CPU_MIGRATIONS, "cpu-migrations", false);
	leave_cpu();
	move_to_cpu(0, other);
	read_each(events, 2);
	for (int i = 0; i < 2; i++)
		EXPECT_RESULT(&events[i], value, 0, "exclude_kernel omits the scheduler's events");
}

/* The scheduler calls perf behind a static key, which stays on for a second after a task's event. */
TEST(cpu_needs_no_event_of_a_task)
{
	static const u64 configs[] = { PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_PAGE_FAULTS };
	struct event events[ARRAY_SIZE(configs)];

	REQUIRE(cpu_wide);
	REQUIRE(kernel_counting);
	target_enter(false);
	if (target_is_emulated || HAVE(long))
		work_sleep(3 * SEC / 2);
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		event_init_opts(&events[i], configs[i], PERF_TYPE_SOFTWARE, "software");
		ASSERT_OK(event_open_with_cpu(&events[i], target_cpu()));
	}
	for (u64 until = context_switches() + ROUNDS; context_switches() < until;)
		leave_cpu();
	work_touch_pages(ROUNDS);
	read_each(events, ARRAY_SIZE(events));
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++)
		EXPECT_RESULT(&events[i], value, at_least(ROUNDS),
			      "a CPU's software event counts with no task's event on the machine");
}

TEST(minor_and_major_faults)
{
	struct event minor, major;
	struct rusage before, after;

	source_use(&source_page_faults);
	getrusage(RUSAGE_THREAD, &before);
	open_software(&minor, PERF_COUNT_SW_PAGE_FAULTS_MIN, "minor-faults", false);
	open_software(&major, PERF_COUNT_SW_PAGE_FAULTS_MAJ, "major-faults", false);
	work_touch_pages(PAGES);
	ASSERT_OK(event_read(&minor));
	ASSERT_OK(event_read(&major));
	getrusage(RUSAGE_THREAD, &after);
	EXPECT_RESULT(&minor, value, between(PAGES, after.ru_minflt - before.ru_minflt),
		      "the first touch of a page is one minor fault");
	EXPECT_RESULT(&major, value, between(0, after.ru_majflt - before.ru_majflt),
		      "the first touch of a page is not a major fault");
}

TEST(silent_events)
{
	static const u64 configs[] = { PERF_COUNT_SW_ALIGNMENT_FAULTS,
				       PERF_COUNT_SW_EMULATION_FAULTS, PERF_COUNT_SW_DUMMY,
				       PERF_COUNT_SW_BPF_OUTPUT };
	struct event events[ARRAY_SIZE(configs)];

	for (size_t i = 0; i < ARRAY_SIZE(configs); i++)
		open_software(&events[i], configs[i], "software", false);
	work_touch_pages(PAGES);
	leave_cpu();
	read_each(events, ARRAY_SIZE(events));
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++)
		EXPECT_RESULT(&events[i], value, 0, "unrelated software events stay at zero");
}

TEST_HARNESS_MAIN
