// SPDX-License-Identifier: GPL-2.0
/* Siblings count only while their group leader is enabled. Toggling a sibling affects it alone. */
#include "lib/test.h"

#define MEMBERS 3

FIXTURE(gate)
{
	struct event members[MEMBERS];
};

FIXTURE_SOURCES(gate, ALL_SOURCES);

FIXTURE_SETUP(gate)
{
	group_init_source(self->members, MEMBERS, variant->source);
	group_open(self->members, MEMBERS);
}

FIXTURE_TEARDOWN(gate)
{
}

TEST_F(gate, members_share_the_leaders_windows)
{
	struct event *leader = self->members;

	for (int window = 1; window <= 2; window++) {
		ASSERT_OK(event_enable(leader));
		source_work(variant->source, 1);
		ASSERT_OK(event_disable(leader));
		source_work(variant->source, 1);
		read_each(self->members, MEMBERS);
		for (struct event *member = leader; member < leader + MEMBERS; member++) {
			EXPECT_NOISY_COUNT(member, window,
					   "a member counts while its leader is enabled");
			EXPECT_NOISY_SAME(member, leader,
					  "members have the leader's count and times");
		}
	}
}

TEST_F(gate, disabled_leader_holds_siblings_back)
{
	struct event *toggled = &self->members[1], *enabled = &self->members[2];

	ASSERT_OK(event_disable(toggled));
	ASSERT_OK(event_enable(toggled));
	/* A context switch reschedules the task's events. */
	leave_cpu();
	source_work(variant->source, 1);
	read_each(self->members, MEMBERS);
	EXPECT_FROZEN(enabled, ZERO_RESULT,
		      "an enabled sibling does not run under a disabled leader");
	EXPECT_FROZEN(toggled, ZERO_RESULT,
		      "re-enabling a sibling does not run it under a disabled leader");
	EXPECT_FROZEN(self->members, ZERO_RESULT, "enabling a sibling does not enable its leader");
}

TEST_F(gate, sibling_is_toggled_alone)
{
	struct event *leader = self->members, *toggled = leader + 1, *other = leader + 2;
	struct event_result frozen;

	ASSERT_OK(event_enable(leader));
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(toggled));
	ASSERT_OK(event_read(toggled));
	frozen = toggled->result;

	ASSERT_OK(event_disable(leader));
	ASSERT_OK(event_enable(leader));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(toggled));
	EXPECT_FROZEN(toggled, frozen, "toggling the leader does not enable a disabled sibling");

	ASSERT_OK(event_enable(toggled));
	source_work(variant->source, 1);
	read_each(self->members, MEMBERS);
	EXPECT_NOISY_COUNT(toggled, 2, "a sibling counts again as soon as it is enabled");
	EXPECT_NOISY_COUNT(leader, 3, "the leader keeps counting while a sibling is toggled");
	EXPECT_NOISY_COUNT(other, 3, "a sibling keeps counting while another is toggled");
}

TEST_HARNESS_MAIN
