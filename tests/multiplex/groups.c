// SPDX-License-Identifier: GPL-2.0
/* Multiplexing schedules each group as a unit, including its software siblings. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

SOURCE_FIXTURE(groups, INSTRUCTIONS);

TEST_F(groups, rotate_whole)
{
	struct event clocks[2], *leaders[2];
	struct mux mux;
	unsigned int size;

	REQUIRE(multiplex);
	source_need_events(variant->source, 2);
	source_use(&source_task_clock);
	/* Only part of the second group would fit next to the first. */
	size = over_half_the_counters(variant->source);
	mux_init(&mux, variant->source, 2 * size);
	for (int g = 0; g < 2; g++) {
		leaders[g] = &mux.events[g * size];
		leaders[g]->attr.disabled = 1;
		group_open(leaders[g], size);
		event_init_source(&clocks[g], &source_task_clock);
		clocks[g].attr.disabled = 0;
		ASSERT_OK(event_open_with_group(&clocks[g], leaders[g]->fd));
	}
	ASSERT_OK(event_enable(leaders[0]));
	ASSERT_OK(event_enable(leaders[1]));
	mux_work(&mux);
	EXPECT_THAT(mux_work_until_run(&mux, leaders[1]), "rotation schedules the second group");
	EXPECT_THAT(mux_work_until_inactive(&mux, leaders[1]),
		    "rotation schedules the first group again");
	mux_work(&mux);
	ASSERT_OK(event_disable(leaders[1]));
	ASSERT_OK(event_disable(leaders[0]));
	mux_read(&mux);
	read_each(clocks, 2);

	EXPECT_VALUE(leaders[0]->result.running + leaders[1]->result.running,
		     between(leaders[1]->result.enabled, leaders[0]->result.enabled),
		     "exactly one group is active at any time");
	for (int g = 0; g < 2; g++) {
		for (unsigned int i = 1; i < size; i++)
			EXPECT_NOISY_SAME(leaders[g] + i, leaders[g],
					  "group members are scheduled together");
		EXPECT_RESULT(&clocks[g], running, leaders[g]->result.running,
			      "a software sibling has its leader's time_running");
		EXPECT_RESULT(&clocks[g], value,
			      around(clocks[g].result.running,
				     mux_slack_ns(&mux, clocks[g].result.running)),
			      "a task-clock sibling counts only while its group is active");
	}
	EXPECT_NOISY(leaders[0], leaders[0]->result.value + leaders[1]->result.value,
		     mux_bound(&mux), "the two groups' counts add up to the whole workload");
}

/* The kernel keeps these in two subtrees, which visit_groups_merge() merges. */
TEST_F(groups, for_any_cpu_and_for_this_one)
{
	struct event *bound;
	struct mux mux;
	unsigned int size;

	REQUIRE(multiplex);
	source_need_events(variant->source, 2);
	size = over_half_the_counters(variant->source);
	mux_init(&mux, variant->source, 2 * size);
	bound = &mux.events[size];
	group_open(mux.events, size);
	for (unsigned int i = 0; i < size; i++)
		ASSERT_OK(event_open_with_options(&bound[i], 0, target_cpu(), bound->fd));
	EXPECT_THAT(mux_work_until_run(&mux, bound),
		    "rotation schedules the group bound to this CPU");
	EXPECT_THAT(mux_work_until_inactive(&mux, bound),
		    "rotation schedules the cpu == -1 group again");
}

TEST_HARNESS_MAIN
