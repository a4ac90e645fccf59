// SPDX-License-Identifier: GPL-2.0
/* However late perf_event_open() fails, it leaves its target and the group as they were. */
#include "lib/test.h"

SOURCE_FIXTURE(refused, DISCRETE_SOURCES);

/* Each is refused later than the one before. @leader is on @e's task, and has no ring buffer. */
static void refuse_at_each_stage(const struct event *model, const struct event *leader)
{
	struct event e = *model;

	e.attr.use_clockid = 1;
	e.attr.clockid = CLOCK_THREAD_CPUTIME_ID;
	EXPECT_ERRNO(event_open_with_options(&e, leader->pid, -1, leader->fd), EINVAL,
		     "an unknown clockid is rejected");
	e = *model;
	e.attr.pinned = 1;
	EXPECT_ERRNO(event_open_with_options(&e, leader->pid, -1, leader->fd), EINVAL,
		     "only a group leader can be pinned");
	e = *model;
	EXPECT_ERRNO(event_open_with_flags(&e, leader->pid, -1, leader->fd, PERF_FLAG_FD_OUTPUT),
		     EINVAL, "PERF_FLAG_FD_OUTPUT needs a ring buffer on group_fd");
}

/*
 * The call holds the task's exec_update_lock, so a leak makes the exec hang. Moving the software
 * leader to a hardware PMU would show as its state going back to attr.disabled.
 */
TEST_F(refused, sibling_changes_nothing)
{
	struct event members[2], *leader = members, *sibling = members + 1;
	struct event_result mark;
	struct child *child;

	event_init_source(leader, &source_page_faults);
	event_init_source(sibling, variant->source);
	leader->attr.read_format |= PERF_FORMAT_GROUP;
	child = child_start();
	ASSERT_OK(event_open_with_pid(leader, child->pid));
	ASSERT_OK(event_enable(leader));
	refuse_at_each_stage(sibling, leader);
	child_exec(child);
	child_await_sleep(child);

	overhead_restart();
	ASSERT_OK(event_read_group(leader, 1));
	mark = leader->result;
	child_work(child, &source_page_faults, 1);
	ASSERT_OK(event_read_group(leader, 1));
	EXPECT_NOISY(leader, leader->result.value - mark.value, count_bound(source_of(leader), 1),
		     "a leader counts on after siblings have been refused");
}

/* The call has given the task a context before it finds that the leader is another task's. */
TEST_F(refused, first_event_leaves_a_usable_context)
{
	struct child *child = child_start();
	struct event foreign, e;

	event_init_dummy(&foreign);
	event_init_source(&e, variant->source);
	ASSERT_OK(event_open(&foreign));
	EXPECT_ERRNO(event_open_with_options(&e, child->pid, -1, foreign.fd), EINVAL,
		     "pid must match the leader's");
	child_exec(child);
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	overhead_restart();
	ASSERT_OK(event_enable(&e));
	child_work(child, variant->source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "a task is counted after its first event was refused");
}

TEST_HARNESS_MAIN
