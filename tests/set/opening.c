// SPDX-License-Identifier: GPL-2.0
/*
 * counter_set_open() opens a set on a CPU, as a group, under an existing leader or with cycles
 * added. On failure it leaves no file descriptor open.
 */
#include <fcntl.h>

#include "lib/case/limits.h"
#include "tests/common/sets.h"
#include "lib/test.h"

#define SPIN (200 * USEC)

static void expect_clock(const struct counter_reading *reading, const char *rule)
{
	EXPECT_NOISY(NULL, reading->value, time_bound(SPIN), "%s", rule);
}

TEST(on_a_cpu_as_a_group_or_under_a_leader)
{
	const struct source *clock = &source_cpu_clock;
	struct counter_reading own[2], joined[2];
	struct counter_set *first, *second;
	struct counter_target target;

	REQUIRE(cpu_wide);
	source_use(clock);
	target = counters_on_cpu(target_cpu(), COUNTERS_GROUPED);
	first = set_of_source(clock, "@,@", target);
	target.leader_fd = counter_fd(first, 0);
	second = set_of_source(clock, "dummy:u,@", target);
	work_spin(SPIN);
	EXPECT_VALUE(set_value(second, 1), 0, "a set does not count while leader_fd is disabled");

	ASSERT_OK(counter_enable(first, 0));
	work_spin(SPIN);
	ASSERT_OK(counter_disable(first, 0));
	ASSERT_OK(counter_set_snapshot(first, own, 2));
	ASSERT_OK(counter_set_snapshot(second, joined, 2));
	expect_clock(&own[1], "a grouped set is enabled by its first counter");
	expect_clock(&joined[1], "a set is enabled and disabled with leader_fd");
	EXPECT_VALUE(joined[0].value, 0, "a set picks its own values from the group read");
	EXPECT_VALUE(joined[1].enabled, own[0].enabled, "both sets share one group's time_enabled");

	counter_set_close(first);
	EXPECT_ERRNO(counter_set_snapshot(second, joined, 2), ECHILD,
		     "a snapshot fails once the leader is closed");
}

TEST(with_cycles)
{
	struct counter_target target = counters_of_task(0, COUNTERS_WITH_CYCLES);
	struct counter_set *set = set_of_source(&source_cycles, "@", target);

	EXPECT_VALUE(counter_set_size(set), 1, "cycles are not added twice");
	counter_set_close(set);
	set = set_of_source(&source_cycles, "dummy:u", target);
	EXPECT_VALUE(counter_set_size(set), 2, "cycles are added to a list without them");
	ASSERT_OK(counter_enable(set, 1));
	source_work(&source_cycles, 1);
	EXPECT_NOISY(NULL, set_value(set, 1), count_bound(&source_cycles, 1),
		     "the last counter counts cycles");
}

/* A bit for each of the lowest descriptors. Those that the case inherits can have gaps. */
static u64 open_descriptors(void)
{
	u64 open = 0;

	for (int fd = 0; fd < 64; fd++)
		open |= (u64)(fcntl(fd, F_GETFD) >= 0) << fd;
	return open;
}

TEST(failure_leaves_nothing_open)
{
	const char *list = "{dummy:u,faults:u},dummy:u,software/config=0xffff/u,dummy:u";
	u64 before = open_descriptors();
	struct event_error error;
	struct counter_set *set;

	if (!machine_pmus()->count)
		case_skip(NO_SYSFS);
	EXPECT_ERRNO(counter_set_open(&set, list, counters_of_task(0, 0), &error), ENOENT,
		     "a set fails with the kernel's errno");
	EXPECT_THAT(!set && error.kind == EVENT_REFUSED,
		    "the error reports that the kernel rejected the event");
	EXPECT_THAT(!strcmp(error.event, "software/config=0xffff/u"), "the error names the event");
	EXPECT_VALUE(open_descriptors(), before, "the events already opened are closed");
}

TEST_HARNESS_MAIN
