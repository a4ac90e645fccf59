// SPDX-License-Identifier: GPL-2.0
/*
 * enable_on_exec and remove_on_exec apply to each group member separately, and the remaining
 * members keep counting.
 */
#include "lib/test.h"

#define MEMBERS 4

FIXTURE(group)
{
	struct event members[MEMBERS];
	struct child *child;
};

FIXTURE_SOURCES(group, DISCRETE_SOURCES);

FIXTURE_SETUP(group)
{
	group_init_source(self->members, MEMBERS, variant->source);
	self->child = child_start();
}

FIXTURE_TEARDOWN(group)
{
}

/* Bit N of @counting says whether member N should count after the exec. */
static void exec_and_work(struct event *members, struct child *child, unsigned int counting)
{
	struct event_result marks[MEMBERS];

	for (int i = 0; i < MEMBERS; i++)
		ASSERT_OK(event_open_with_options(&members[i], child->pid, -1, members->fd));
	child_exec(child);
	child_await_sleep(child);
	for (int i = 0; i < MEMBERS; i++)
		marks[i] = read_mark(&members[i]);
	child_work(child, source_of(members), 1);
	read_each(members, MEMBERS);
	for (int i = 0; i < MEMBERS; i++)
		if (counting >> i & 1)
			EXPECT_NOISY(&members[i], members[i].result.value - marks[i].value,
				     count_bound(source_of(&members[i]), 1),
				     "member %d counts after the exec", i);
		else
			EXPECT_FROZEN(&members[i], marks[i],
				      "member %d does not count after the exec", i);
}

TEST_F(group, enables_the_flagged_members)
{
	self->members[0].attr.enable_on_exec = 1;
	self->members[1].attr.disabled = 1;
	self->members[2].attr.disabled = 1;
	self->members[2].attr.enable_on_exec = 1;
	exec_and_work(self->members, self->child, 0xd);
}

TEST_F(group, removes_the_flagged_siblings)
{
	self->members[0].attr.disabled = 0;
	self->members[1].attr.remove_on_exec = 1;
	self->members[3].attr.remove_on_exec = 1;
	exec_and_work(self->members, self->child, 0x5);
}

/* perf/core: Detach event groups during remove_on_exec; perf: Reject exited events as group leaders */
TEST_F(group, removes_the_leader)
{
	self->members[0].attr.disabled = 0;
	self->members[0].attr.remove_on_exec = 1;
	exec_and_work(self->members, self->child, 0xe);
}

TEST_F(group, removed_leader_takes_no_sibling)
{
	struct event *leader = self->members, *late = &self->members[1];

	leader->attr.disabled = 0;
	leader->attr.remove_on_exec = 1;
	ASSERT_OK(event_open_with_pid(leader, self->child->pid));
	child_exec(self->child);
	EXPECT_ERRNO(event_open_with_options(late, self->child->pid, -1, leader->fd), ENODEV,
		     "a removed event is rejected as group_fd");
}

TEST_HARNESS_MAIN
