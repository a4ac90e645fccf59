// SPDX-License-Identifier: GPL-2.0
/* A sibling added to an active group counts from its open, and the leader loses no counts. */
#include "lib/test.h"

SOURCE_FIXTURE(join, ALL_SOURCES);

TEST_F(join, running_group)
{
	struct event members[3], *leader = members, *sibling = members + 1, *disabled = members + 2;

	group_init_source(members, 3, variant->source);
	disabled->attr.disabled = 1;
	ASSERT_OK(event_open(leader));
	ASSERT_OK(event_enable(leader));
	source_work(variant->source, 1);
	ASSERT_OK(event_open_with_group(sibling, leader->fd));
	ASSERT_OK(event_open_with_group(disabled, leader->fd));
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(leader));
	source_work(variant->source, 1);

	read_each(members, 3);
	EXPECT_NOISY_COUNT(leader, 2, "adding a sibling does not affect the leader's count");
	EXPECT_NOISY_COUNT(sibling, 1,
			   "a new sibling counts from its open until the leader is disabled");
	EXPECT_RESULT(sibling, enabled, between(1, leader->result.enabled - 1),
		      "a new sibling's time_enabled starts at its open");
	EXPECT_RESULT(sibling, running, sibling->result.enabled,
		      "a new sibling is scheduled immediately");
	EXPECT_FROZEN(disabled, ZERO_RESULT, "a sibling opened disabled stays disabled");
}

TEST_HARNESS_MAIN
