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
