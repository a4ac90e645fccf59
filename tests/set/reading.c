// SPDX-License-Identifier: GPL-2.0
/*
 * A counter set reads self-monitoring counters in user space (cap_user_rdpmc), and any other group
 * with a single read(2).
 */
#include "tests/common/sets.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "pmu/user_read.h"

/* The event stays open, but read(2) on the set's file descriptor fails with EBADF. */
static void make_read_fail(struct counter_set *set, size_t index)
{
	int fd = counter_fd(set, index), ends[2];

	ASSERT_OK(dup(fd));
	ASSERT_OK(pipe(ends));
	ASSERT_OK(dup2(ends[1], fd));
}

TEST(group_takes_one_system_call)
{
	const struct source *source = &source_page_faults;
	struct counter_set *set = set_of_source(source, "{@,@,@}", counters_of_task(0, 0));
	struct counter_reading readings[3];

	ASSERT_OK(counter_set_enable(set));
	make_read_fail(set, 1);
	make_read_fail(set, 2);
	source_work(source, 1);
	ASSERT_OK(counter_set_snapshot(set, readings, 3));
	for (int i = 0; i < 3; i++)
		EXPECT_NOISY(NULL, readings[i].value, count_bound(source, 1),
			     "one read() of the leader returns all members");
}

/* Returns whether the user page also has cap_user_time. */
static bool require_user_read(void)
{
	const struct perf_event_mmap_page *page;
	struct event e;
	bool has_user_time;

	event_init_source(&e, &source_instructions);
	if (machine_pmus()->cores > 1)
		case_skip("on a hybrid machine, a set reads with system calls");
	if (pmu_file_exists("/proc/sys/kernel/perf_user_access") &&
	    sysctl_get("perf_user_access") != 1)
		ASSERT_OK(sysctl_set("perf_user_access", 1));
	e.attr.disabled = 0;
	event_request_user_read(&e);
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_map_page(&e));
	page = e.mmap_buffer;
	if (!page->cap_user_rdpmc || !page->index)
		case_skip("needs cap_user_rdpmc and a counter index: see pmu info");
	has_user_time = page->cap_user_time;
	event_close(&e);
	return has_user_time;
}

TEST(own_counters_take_none)
{
	const struct source *source = &source_instructions;
	bool has_user_time = require_user_read();
	struct counter_set *set = set_of_source(source, "{@,@}", counters_of_task(0, 0));
	struct counter_reading readings[2];
	u64 started;

	ASSERT_OK(counter_set_enable(set));
	source_work(source, 1);
	started = wall_ns();
	ASSERT_OK(counter_set_reset(set));
	make_read_fail(set, 0);
	make_read_fail(set, 1);
	source_work(source, 2);
	EXPECT_NOISY(NULL, set_value(set, 1), count_bound(source, 2),
		     "a single value is read in user space");
	if (!has_user_time)
		return;
	work_spin(100 * USEC);
	ASSERT_OK(counter_set_snapshot(set, readings, 2));
	started = wall_ns() - started;
	EXPECT_NOISY(NULL, readings[0].value, count_bound(source, 2),
		     "a snapshot is read in user space");
	EXPECT_VALUE(readings[1].enabled, between(100 * USEC, started + clock_drift(started)),
		     "a user-space read has an up-to-date time_enabled");
}

static void expect_system_call(void *set)
{
	u64 value;

	EXPECT_ERRNO(counter_read_value(set, 0, &value), EBADF,
		     "only a non-inherited self-monitoring read avoids read(2)");
}

TEST(other_counters_take_one)
{
	const struct source *source = &source_instructions;
	struct counter_set *set;

	require_user_read();
	set = set_of_source(source, "@", counters_of_task(0, 0));
	ASSERT_OK(counter_set_enable(set));
	make_read_fail(set, 0);
	child_call(child_start(), expect_system_call, set);
	child_call(child_start_thread(), expect_system_call, set);

	set = set_of_source(source, "@", counters_of_task(0, COUNTERS_INHERITED));
	ASSERT_OK(counter_set_enable(set));
	make_read_fail(set, 0);
	expect_system_call(set);
}

TEST_HARNESS_MAIN
