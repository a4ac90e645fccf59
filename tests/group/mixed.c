// SPDX-License-Identifier: GPL-2.0
/* Software, breakpoint and hardware events can form one group, with any of them as leader. */
#include "lib/test.h"

#define MEMBERS 3

FIXTURE(mixed)
{
	struct event members[MEMBERS];
};

FIXTURE_VARIANT(mixed)
{
	const struct source *sources[MEMBERS];
};

#define MIXTURE(name, a, b, c)                                       \
	FIXTURE_VARIANT_ADD(mixed, name)                             \
	{                                                            \
		.sources = { &source_##a, &source_##b, &source_##c } \
	}

MIXTURE(hardware_first, instructions, page_faults, task_clock);
MIXTURE(hardware_second, page_faults, instructions, cpu_clock);
MIXTURE(hardware_last, task_clock, page_faults, instructions);
MIXTURE(hardware_watchpoint, instructions, watchpoint, page_faults);
MIXTURE(software_faults_first, page_faults, cpu_clock, task_clock);
MIXTURE(software_clock_first, task_clock, watchpoint, page_faults);

FIXTURE_SETUP(mixed)
{
	for (int i = 0; i < MEMBERS; i++) {
		event_init_source(&self->members[i], variant->sources[i]);
		self->members[i].attr.disabled = 0;
	}
}

FIXTURE_TEARDOWN(mixed)
{
}

TEST_F(mixed, members_share_one_window)
{
	struct event *leader = self->members;

	leader->attr.disabled = 1;
	group_open(self->members, MEMBERS);
	source_work(variant->sources[MEMBERS - 1], 1);
	read_each(self->members, MEMBERS);
	for (int i = 0; i < MEMBERS; i++)
		EXPECT_FROZEN(&self->members[i], ZERO_RESULT,
			      "member %d does not run while the leader is disabled", i);

	ASSERT_OK(event_enable(leader));
	/* The two clock events share a workload, so run it once. */
	for (int i = 0; i < MEMBERS; i++)
		if (!i || variant->sources[i]->work != variant->sources[i - 1]->work)
			source_work(variant->sources[i], 1);
	ASSERT_OK(event_disable(leader));
	read_each(self->members, MEMBERS);
	for (struct event *member = leader; member < leader + MEMBERS; member++) {
		EXPECT_NOISY_COUNT(member, 1, "each member counts its own kind of work");
		EXPECT_RESULT(member, enabled, leader->result.enabled,
			      "members have the leader's time_enabled and time_running");
		EXPECT_RESULT(member, running, leader->result.running,
			      "members have the leader's time_enabled and time_running");
	}
}

/* Adding a hardware event moves a software group to the hardware PMU (move_group). */
TEST_F(mixed, leader_counts_on_while_others_join)
{
	for (int i = 0; i < MEMBERS; i++) {
		ASSERT_OK(event_open_with_group(&self->members[i], self->members->fd));
		source_work(variant->sources[0], 1);
	}
	ASSERT_OK(event_read(self->members));
	EXPECT_NOISY_COUNT(self->members, MEMBERS,
			   "adding a sibling does not affect the leader's count");
}

static void join_after_toggling(struct event *members, bool enable)
{
	struct event_result mark;

	members->attr.disabled = enable;
	ASSERT_OK(event_open(members));
	ASSERT_OK(enable ? event_enable(members) : event_disable(members));
	for (int i = 1; i < MEMBERS; i++)
		ASSERT_OK(event_open_with_group(&members[i], members->fd));
	mark = read_mark(members);
	source_work(source_of(members), 1);
	ASSERT_OK(event_read(members));
	if (enable)
		EXPECT_NOISY(members, members->result.value - mark.value,
			     count_bound(source_of(members), 1),
			     "a new sibling does not undo PERF_EVENT_IOC_ENABLE");
	else
		EXPECT_FROZEN(members, mark, "a new sibling does not undo PERF_EVENT_IOC_DISABLE");
}

TEST_F(mixed, leader_stays_enabled_while_others_join)
{
	join_after_toggling(self->members, true);
}

TEST_F(mixed, leader_stays_disabled_while_others_join)
{
	join_after_toggling(self->members, false);
}

static void expect_immediate_start(struct event *sibling)
{
	source_work(source_of(sibling), 1);
	ASSERT_OK(event_read(sibling));
	if (EXPECT_RESULT(sibling, running, at_least(sibling->result.enabled),
			  "an enabled sibling of an active leader is scheduled immediately"))
		EXPECT_NOISY_COUNT(sibling, 1, "the sibling counts all of its work");
}

TEST_F(mixed, enabled_sibling_starts_at_once)
{
	struct event *sibling = &self->members[MEMBERS - 1];

	sibling->attr.disabled = 1;
	group_open(self->members, MEMBERS);
	ASSERT_OK(event_enable(sibling));
	expect_immediate_start(sibling);
}

TEST_F(mixed, new_sibling_starts_at_once)
{
	group_open(self->members, MEMBERS);
	expect_immediate_start(&self->members[MEMBERS - 1]);
}

TEST_F(mixed, has_one_task_and_one_cpu)
{
	struct event *leader = self->members;
	pid_t other = child_start()->pid;

	ASSERT_OK(event_open(leader));
	for (struct event *e = leader + 1; e < leader + MEMBERS; e++) {
		EXPECT_ERRNO(event_open_with_options(e, other, -1, leader->fd), EINVAL,
			     "pid must match the leader's");
		EXPECT_ERRNO(event_open_with_options(e, 0, target_cpu(), leader->fd), EINVAL,
			     "cpu must match the leader's");
	}
}

TEST_HARNESS_MAIN
