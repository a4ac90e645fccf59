// SPDX-License-Identifier: GPL-2.0
/* Multiplexing schedules each group as a unit, including its software siblings. */
#include "lib/crowd.h"
#include "lib/test.h"

SOURCE_FIXTURE(groups, INSTRUCTIONS);

TEST_F(groups, rotate_whole)
{
	struct event clocks[2], *leaders[2];
	struct crowd crowd;
	unsigned int size;

	REQUIRE(multiplex);
	source_need_events(variant->source, 2);
	source_use(&source_task_clock);
	/* Only part of the second group would fit next to the first. */
	size = over_half_the_counters(variant->source);
	crowd_init(&crowd, variant->source, 2 * size);
	for (int g = 0; g < 2; g++) {
		leaders[g] = &crowd.events[g * size];
		leaders[g]->attr.disabled = 1;
		group_open(leaders[g], size);
		event_init_source(&clocks[g], &source_task_clock);
		clocks[g].attr.disabled = 0;
		ASSERT_OK(event_open_with_group(&clocks[g], leaders[g]->fd));
	}
	ASSERT_OK(event_enable(leaders[0]));
	ASSERT_OK(event_enable(leaders[1]));
	crowd_work(&crowd);
	EXPECT_THAT(crowd_work_until_run(&crowd, leaders[1]),
		    "rotation schedules the second group");
	EXPECT_THAT(crowd_work_until_waiting(&crowd, leaders[1]),
		    "rotation schedules the first group again");
	crowd_work(&crowd);
	ASSERT_OK(event_disable(leaders[1]));
	ASSERT_OK(event_disable(leaders[0]));
	crowd_read(&crowd);
	read_each(clocks, 2);

	for (int g = 0; g < 2; g++) {
		for (unsigned int i = 1; i < size; i++)
			EXPECT_TWINS(leaders[g] + i, leaders[g],
				     "group members are scheduled together");
		EXPECT_RESULT(&clocks[g], running, leaders[g]->result.running,
			      "a software sibling has its leader's time_running");
		EXPECT_NEAR(&clocks[g], clocks[g].result.value, clocks[g].result.running,
			    crowd_disturbance_ns(&crowd),
			    "a task-clock sibling counts only while its group is active");
	}
	EXPECT_RANGE(leaders[0]->result.running + leaders[1]->result.running,
		     leaders[1]->result.enabled, leaders[0]->result.enabled,
		     "exactly one group is active at any time");
	EXPECT_COUNT_IN(leaders[0], leaders[0]->result.value + leaders[1]->result.value,
			crowd_range(&crowd), "the two groups' counts add up to the whole workload");
}

/* The kernel keeps these in two subtrees, which visit_groups_merge() merges. */
TEST_F(groups, for_any_cpu_and_for_this_one)
{
	struct event *bound;
	struct crowd crowd;
	unsigned int size;

	REQUIRE(multiplex);
	source_need_events(variant->source, 2);
	size = over_half_the_counters(variant->source);
	crowd_init(&crowd, variant->source, 2 * size);
	bound = &crowd.events[size];
	group_open(crowd.events, size);
	for (unsigned int i = 0; i < size; i++)
		ASSERT_OK(event_open_with_options(&bound[i], 0, placement_cpu(), bound->fd));
	EXPECT_THAT(crowd_work_until_run(&crowd, bound),
		    "rotation schedules the group bound to this CPU");
	EXPECT_THAT(crowd_work_until_waiting(&crowd, bound),
		    "rotation schedules the cpu == -1 group again");
}

TEST_HARNESS_MAIN
