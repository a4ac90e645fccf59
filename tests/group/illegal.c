// SPDX-License-Identifier: GPL-2.0
/* An invalid group member is rejected with the right errno, and the group still works. */
#include "lib/test.h"

FIXTURE(illegal)
{
	struct event members[3];
};

FIXTURE_SOURCES(illegal, DISCRETE_SOURCES);

FIXTURE_SETUP(illegal)
{
	group_init_source(self->members, 3, variant->source);
	self->members->attr.read_format |= PERF_FORMAT_GROUP;
}

FIXTURE_TEARDOWN(illegal)
{
}

/* The last member is valid: each check changed only a copy of it. */
static void expect_group_works(struct event *members)
{
	ASSERT_OK(event_open_with_options(&members[2], members->pid, members->cpu, members->fd));
	ASSERT_OK(event_enable(members));
	source_work(source_of(members), 1);
	ASSERT_OK(event_read_group(members, 3));
	for (int i = 0; i < 3; i++)
		EXPECT_NOISY_COUNT(&members[i], 1, "the group counts after the failed opens");
}

TEST_F(illegal, leader)
{
	struct event e = self->members[2];
	int pipe_fds[2];

	group_open(self->members, 2);
	ASSERT_OK(pipe(pipe_fds));
	close(pipe_fds[1]);
	EXPECT_ERRNO(event_open_with_group(&e, self->members[1].fd), EINVAL,
		     "group_fd must not be a sibling");
	EXPECT_ERRNO(event_open_with_group(&e, pipe_fds[0]), EBADF,
		     "group_fd must be a perf event");
	EXPECT_ERRNO(event_open_with_group(&e, pipe_fds[1] + 100), EBADF, "group_fd must be open");
	EXPECT_ERRNO(event_open_with_group(&e, -2), EBADF, "group_fd < -1 is rejected");
	expect_group_works(self->members);
}

TEST_F(illegal, attributes)
{
	struct event e = self->members[2];
	int leader;

	group_open(self->members, 2);
	leader = self->members->fd;
	e.attr.pinned = 1;
	EXPECT_ERRNO(event_open_with_group(&e, leader), EINVAL,
		     "only a group leader can be pinned");
	e = self->members[2];
	e.attr.exclusive = 1;
	EXPECT_ERRNO(event_open_with_group(&e, leader), EINVAL,
		     "only a group leader can be exclusive");
	e = self->members[2];
	e.attr.inherit = 1;
	EXPECT_ERRNO(event_open_with_group(&e, leader), EINVAL,
		     "attr.inherit must match the leader's");
	e = self->members[2];
	e.attr.use_clockid = 1;
	e.attr.clockid = CLOCK_MONOTONIC_RAW;
	EXPECT_ERRNO(event_open_with_group(&e, leader), EINVAL, "clockid must match the leader's");
	expect_group_works(self->members);
}

TEST_F(illegal, place)
{
	struct event e = self->members[2], *leader = self->members;
	struct child *child = child_start();
	int cpu = target_cpu();

	for (int i = 0; i < 2; i++)
		ASSERT_OK(event_open_with_options(&self->members[i], 0, cpu, leader->fd));
	EXPECT_ERRNO(event_open_with_options(&e, child->pid, cpu, leader->fd), EINVAL,
		     "pid must match the leader's");
	EXPECT_ERRNO(event_open_with_options(&e, 0, -1, leader->fd), EINVAL,
		     "cpu -1 is rejected under a per-CPU leader");
	if (target_has_other_cpu())
		EXPECT_ERRNO(event_open_with_options(&e, 0, target_other_cpu(), leader->fd), EINVAL,
			     "cpu must match the leader's");
	expect_group_works(self->members);
}

TEST_HARNESS_MAIN
