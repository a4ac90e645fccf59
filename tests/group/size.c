// SPDX-License-Identifier: GPL-2.0
/*
 * The largest group that fits the PMU's counters, or the 16 KiB read size limit, works. One more
 * member is rejected, or the group is never scheduled.
 */
#include <sys/resource.h>

#include "lib/test.h"
#include "tests/common/oversized.h"
#include "pmu/format.h"

SOURCE_FIXTURE(counters, HARDWARE_SOURCES);

/* The driver validates a group against an empty PMU, but other users may hold counters. */
static bool pmu_is_unshared(const struct source *source)
{
	return settings.intrusive && !nmi_watchdog_is_on() && !source_probe_unshared(source)->held;
}

TEST_F(counters, one_too_many)
{
	unsigned int capacity = source_capacity(variant->source);
	bool unshared = pmu_is_unshared(variant->source);
	struct event members[MAX_COUNTERS], extra;

	if (capacity == MAX_COUNTERS)
		case_skip("the PMU never runs out of counters");
	group_init_source(members, capacity, variant->source);
	/* Arm's group validation ignores disabled events. */
	members->attr.disabled = 0;
	extra = *members;
	group_open(members, capacity);

	if (!event_open_with_group(&extra, members->fd)) {
		EXPECT_THAT(!unshared || !ARCH_VALIDATES_GROUPS,
			    "a group of more than %u counters is rejected", capacity);
		source_work(variant->source, 1);
		ASSERT_OK(event_read(&extra));
		EXPECT_RESULT(&extra, running, 0, "a group that does not fit never runs");
		EXPECT_RESULT(&extra, value, 0, "a group that does not fit counts nothing");
		return;
	}
	EXPECT_ERRNO(-1, EINVAL, "a sibling that exceeds the counters is rejected");
	source_work(variant->source, 1);
	read_each(members, capacity);
	for (unsigned int i = 0; i < capacity; i++)
		EXPECT_NOISY_COUNT(&members[i], 1, "a full group counts after a failed open");
}

TEST_F(counters, software_members_take_none)
{
	unsigned int capacity = source_capacity(variant->source);
	struct event members[MAX_COUNTERS], leader, software;

	group_init_source(members, capacity, variant->source);
	event_init_source(&leader, &source_page_faults);
	leader.attr.disabled = members->attr.disabled = 0;
	software = leader;
	ASSERT_OK(event_open(&leader));
	for (unsigned int i = 0; i < capacity; i++) {
		ASSERT_OK(event_open_with_group(&software, leader.fd));
		if (!EXPECT_ERRNO(event_open_with_group(&members[i], leader.fd), 0,
				  "software members do not count against a group's counters"))
			return;
	}
	source_work(variant->source, 1);
	read_each(members, capacity);
	for (unsigned int i = 0; i < capacity; i++)
		EXPECT_NOISY_COUNT(&members[i], 1, "a full group with software members counts");
}

TEST_F(counters, oversized_group_does_not_break_fork)
{
	struct event members[MAX_COUNTERS];
	unsigned int count = open_oversized_group(members, variant->source);
	pid_t child;

	EXPECT_VALUE(count, at_least(1), "a group's leader opens");
	ASSERT_OK(event_enable_group(members));
	child = fork();
	if (!child)
		_exit(0);
	if (EXPECT_ERRNO(child, 0, "a group that has opened can be inherited"))
		ASSERT_OK(waitpid(child, NULL, 0));
}

/* Two u64 for the group and three per member reach the maximum read size exactly. */
#define LONG_FORMAT \
	(PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_ID | PERF_FORMAT_LOST)
#define MAX_MEMBERS ((READ_FORMAT_MAX_SIZE / sizeof(u64) - 2) / 3)

/* Enable only a few: on a slow kernel, scheduling all of them would use up each time slice. */
static bool is_counting(unsigned int member)
{
	return member % 40 == 0 || member == MAX_MEMBERS - 1;
}

static struct event largest[MAX_MEMBERS + 1];

/* Opens MAX_MEMBERS events; one more must fail. Member @reader has LONG_FORMAT. */
static struct event *open_largest_group(unsigned int reader)
{
	struct event *members = largest;
	struct rlimit files;

	ASSERT_OK(getrlimit(RLIMIT_NOFILE, &files));
	if (files.rlim_max < MAX_MEMBERS + 64)
		case_skip("needs many file descriptors: raise ulimit -n");
	files.rlim_cur = files.rlim_max;
	ASSERT_OK(setrlimit(RLIMIT_NOFILE, &files));
	for (unsigned int i = 0; i <= MAX_MEMBERS; i++) {
		event_init_source(&members[i], &source_page_faults);
		members[i].attr.disabled = !i || !is_counting(i);
	}
	members[reader].attr.read_format = LONG_FORMAT;
	group_open(members, MAX_MEMBERS);
	EXPECT_ERRNO(event_open_with_group(&members[MAX_MEMBERS], members->fd), E2BIG,
		     "an existing member's read size must not exceed 16 KiB");
	return members;
}

#define CLOSING_THREADS 8

static void close_share(void *first)
{
	for (struct event *e = first; e < largest + MAX_MEMBERS; e += CLOSING_THREADS)
		close(e->fd);
}

/* On PREEMPT_RT each close waits for RCU, and one after the other they would time out. */
static void close_largest_group(void)
{
	struct child *threads[CLOSING_THREADS];

	for (int i = 0; i < CLOSING_THREADS; i++)
		threads[i] = child_start_thread();
	for (int i = 0; i < CLOSING_THREADS; i++)
		child_begin_call(threads[i], close_share, &largest[i]);
	for (int i = 0; i < CLOSING_THREADS; i++)
		child_end_call(threads[i]);
}

TEST(longest_read)
{
	struct event *members = open_largest_group(0);

	ASSERT_OK(event_enable(members));
	work_touch_pages(1);
	ASSERT_OK(event_disable(members));
	ASSERT_OK(event_read_group(members, MAX_MEMBERS));
	EXPECT_NOISY(members, members->result.value,
		     source_bound(source_of(members), between(1, 1 + overhead_faults())),
		     "the largest group counts");
	for (unsigned int i = 1; i < MAX_MEMBERS; i++)
		if (!EXPECT_RESULT(&members[i], value, is_counting(i) ? members->result.value : 0,
				   "member %u has its own count", i))
			break;
	close_largest_group();
}

TEST(longest_read_of_a_sibling)
{
	struct event *members = open_largest_group(1), *reader = &members[1],
		     *extra = &members[MAX_MEMBERS];

	event_close(reader);
	ASSERT_OK(event_open_with_group(extra, members->fd));
	EXPECT_ERRNO(event_open_with_group(reader, members->fd), E2BIG,
		     "a new member's read size must not exceed 16 KiB");
	event_close(extra);
	EXPECT_ERRNO(event_open_with_group(reader, members->fd), 0,
		     "a new member's read size may be exactly 16 KiB");
	close_largest_group();
}

TEST_HARNESS_MAIN
