// SPDX-License-Identifier: GPL-2.0
/* With PERF_IOC_FLAG_GROUP, enable and disable apply to the whole group, through any member. */
#include "lib/test.h"

#define MEMBERS 3

SOURCE_FIXTURE(flag, ALL_SOURCES);

static void toggle_group_through(const struct source *source, int index)
{
	struct event members[MEMBERS];
	struct event_result frozen[MEMBERS];

	group_init_source(members, MEMBERS, source);
	for (int i = 0; i < MEMBERS; i++)
		members[i].attr.disabled = 1;
	group_open(members, MEMBERS);

	ASSERT_OK(event_enable_group(&members[index]));
	source_work(source, 1);
	ASSERT_OK(event_disable_group(&members[index]));
	read_each(members, MEMBERS);
	for (int i = 0; i < MEMBERS; i++) {
		EXPECT_NOISY_COUNT(&members[i], 1, "PERF_IOC_FLAG_GROUP enables member %d", i);
		frozen[i] = members[i].result;
	}

	source_work(source, 1);
	ASSERT_OK(event_enable(members));
	source_work(source, 1);
	read_each(members, MEMBERS);
	EXPECT_NOISY_COUNT(members, 2, "PERF_IOC_FLAG_GROUP disables the leader");
	for (int i = 1; i < MEMBERS; i++)
		EXPECT_FROZEN(&members[i], frozen[i],
			      "PERF_IOC_FLAG_GROUP disables sibling %d, not only the leader", i);
}

TEST_F(flag, through_the_leader)
{
	toggle_group_through(variant->source, 0);
}

TEST_F(flag, through_a_sibling)
{
	toggle_group_through(variant->source, MEMBERS - 1);
}

TEST_HARNESS_MAIN
