// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_RESET clears one group member, or all of them with PERF_IOC_FLAG_GROUP. */
#include "lib/test.h"

#define MEMBERS 3

FIXTURE(group)
{
	struct event members[MEMBERS];
};

FIXTURE_SOURCES(group, ALL_SOURCES);

FIXTURE_SETUP(group)
{
	group_init_source(self->members, MEMBERS, variant->source);
	group_open(self->members, MEMBERS);
	ASSERT_OK(event_enable(self->members));
}

FIXTURE_TEARDOWN(group)
{
}

TEST_F(group, one_member)
{
	struct event *leader = self->members, *sibling = leader + 1, *other = leader + 2;

	source_work(variant->source, 1);
	ASSERT_OK(event_reset(leader));
	source_work(variant->source, 1);
	ASSERT_OK(event_reset(sibling));
	source_work(variant->source, 1);
	read_each(self->members, MEMBERS);
	EXPECT_NOISY_COUNT(leader, 2, "RESET on the leader clears only the leader");
	EXPECT_NOISY_COUNT(sibling, 1, "RESET on a sibling clears only that sibling");
	EXPECT_NOISY_COUNT(other, 3, "a member keeps its count when others are reset");
}

TEST_F(group, all_members)
{
	struct event *last = &self->members[MEMBERS - 1];

	source_work(variant->source, 1);
	overhead_restart();
	ASSERT_OK(event_reset_group(self->members));
	source_work(variant->source, 1);
	read_each(self->members, MEMBERS);
	for (int i = 0; i < MEMBERS; i++)
		EXPECT_NOISY_COUNT(&self->members[i], 1,
				   "group RESET on the leader clears member %d", i);

	ASSERT_OK(event_disable(last));
	ASSERT_OK(event_disable(self->members));
	ASSERT_OK(event_reset_group(last));
	read_each(self->members, MEMBERS);
	for (int i = 0; i < MEMBERS; i++)
		EXPECT_RESULT(&self->members[i], value, 0,
			      "group RESET on a disabled sibling clears member %d", i);
}

TEST_HARNESS_MAIN
