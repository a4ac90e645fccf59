// SPDX-License-Identifier: GPL-2.0
/* Group members share time_enabled and time_running, and reading any member updates them. */
#include "lib/test.h"

#define SPIN (300 * USEC)

FIXTURE(group)
{
	struct event members[2];
};

FIXTURE_SOURCES(group, ALL_SOURCES);

FIXTURE_SETUP(group)
{
	group_init_source(self->members, 2, variant->source);
}

FIXTURE_TEARDOWN(group)
{
}

TEST_F(group, fresh_in_a_group_read)
{
	struct event *leader = self->members, *sibling = leader + 1;

	leader->attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	sibling->attr.read_format = leader->attr.read_format;
	group_open(self->members, 2);
	ASSERT_OK(event_enable(leader));
	for (int i = 0; i < 2; i++) {
		struct event *reader = &self->members[i];

		work_spin(SPIN);
		ASSERT_OK(event_read(reader));
		EXPECT_NOISY(reader, reader->result.enabled, time_bound((i + 1) * SPIN),
			     "a group read updates time_enabled");
		EXPECT_RESULT(reader, running, reader->result.enabled,
			      "time_running equals time_enabled");
	}
}

TEST_F(group, same_for_each_member)
{
	struct event *leader = self->members, *sibling = leader + 1;

	group_open(self->members, 2);
	work_spin(SPIN);
	ASSERT_OK(event_enable(leader));
	work_spin(SPIN);
	ASSERT_OK(event_read(sibling));
	EXPECT_NOISY(sibling, sibling->result.enabled, time_bound(SPIN),
		     "a sibling's time_enabled starts with its leader's, and read() updates it");

	leave_cpu();
	work_spin(SPIN);
	ASSERT_OK(event_disable(leader));
	work_spin(SPIN);
	read_each(self->members, 2);
	EXPECT_NOISY(sibling, sibling->result.enabled, time_bound(2 * SPIN),
		     "a sibling's time_enabled stops with its leader's");
	EXPECT_RESULT(sibling, enabled, leader->result.enabled,
		      "members have the same time_enabled");
	EXPECT_RESULT(sibling, running, leader->result.running,
		      "members have the same time_running");
}

TEST_HARNESS_MAIN
