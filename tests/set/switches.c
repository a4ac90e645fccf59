// SPDX-License-Identifier: GPL-2.0
/* A counter set can be enabled, disabled, reset and read as a whole or one counter at a time. */
#include "tests/common/sets.h"
#include "lib/test.h"

SOURCE_FIXTURE(switches, SET_SOURCES);

TEST_F(switches, one_counter_by_index)
{
	const struct source *source = variant->source;
	struct counter_set *set = set_of_source(source, "@,@", counters_of_task(0, 0));
	struct counter_reading reading;

	source_work(source, 1);
	ASSERT_OK(counter_enable(set, 1));
	source_work(source, 1);
	EXPECT_VALUE(set_value(set, 0), 0, "a counter stays disabled when another is enabled");
	ASSERT_OK(counter_enable(set, 0));
	ASSERT_OK(counter_disable(set, 1));
	source_work(source, 2);
	EXPECT_NOISY(NULL, set_value(set, 0), count_bound(source, 2),
		     "disabling a counter does not stop another");
	EXPECT_NOISY(NULL, set_value(set, 1), count_bound(source, 1),
		     "a counter counts while it is enabled");

	ASSERT_OK(counter_reset(set, 1));
	ASSERT_OK(counter_read(set, 1, &reading));
	EXPECT_VALUE(reading.value + reading.enabled + reading.running, 0,
		     "counter_reset() clears the value and both times");
	ASSERT_OK(counter_read(set, 0, &reading));
	EXPECT_NOISY(NULL, reading.value, count_bound(source, 2),
		     "counter_reset() does not affect other counters");
	EXPECT_VALUE(reading.enabled, between(1, elapsed_ns() + clock_drift(elapsed_ns())),
		     "a reading has time_enabled");
	EXPECT_VALUE(reading.running, reading.enabled, "a reading has time_running");
	EXPECT_ERRNO(counter_enable(set, 2), EINVAL, "an out-of-range index is rejected");
}

TEST_F(switches, all_at_once)
{
	const struct source *source = variant->source;
	struct counter_set *set =
		set_of_source(source, "{@,@},task-clock:u", counters_of_task(0, 0));
	struct counter_reading readings[3], *clock = &readings[2];

	ASSERT_OK(counter_disable(set, 1));
	ASSERT_OK(counter_set_enable(set));
	source_work(source, 1);
	ASSERT_OK(counter_set_reset(set));
	source_work(source, 2);
	ASSERT_OK(counter_set_disable(set));
	source_work(source, 1);
	EXPECT_VALUE(counter_set_snapshot(set, readings, 3), 3, "a snapshot has each counter");
	EXPECT_NOISY(NULL, readings[0].value, count_bound(source, 2),
		     "a leader counts from reset to disable");
	EXPECT_NOISY(NULL, readings[1].value, count_bound(source, 2),
		     "a sibling counts from reset to disable");
	EXPECT_VALUE(readings[1].enabled, readings[0].enabled,
		     "group members have the same time_enabled");
	EXPECT_THAT(readings[1].amount == readings[1].value,
		    "a count that was not multiplexed is not scaled");
	EXPECT_VALUE(clock->value, between(1, elapsed_ns() + clock_drift(elapsed_ns())),
		     "a counter outside the group counts too");
	EXPECT_THAT(!strcmp(clock->name, "task-clock:u") && !strcmp(clock->unit, "ns") &&
			    !*readings[0].unit,
		    "a reading has its name and unit");
	EXPECT_ERRNO(counter_set_snapshot(set, readings, 2), ERANGE,
		     "a snapshot rejects an array that is too small");
}

TEST_F(switches, reset_forgets_exited_children)
{
	const struct source *source = variant->source;
	struct counter_set *set =
		set_of_source(source, "@", counters_of_task(0, COUNTERS_INHERITED));
	struct child *child = child_start();

	ASSERT_OK(counter_set_enable(set));
	child_work(child, source, 2);
	ASSERT_OK(counter_set_disable(set));
	child_finish(child);
	EXPECT_NOISY(NULL, set_value(set, 0), count_bound(source, 2),
		     "an inherited set counts the child");
	ASSERT_OK(counter_set_reset(set));
	EXPECT_VALUE(set_value(set, 0), 0, "counter_set_reset() clears exited children's counts");
}

TEST_HARNESS_MAIN
