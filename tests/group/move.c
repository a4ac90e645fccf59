// SPDX-License-Identifier: GPL-2.0
/*
 * A hardware sibling moves a software group to its own PMU (move_group). The members keep their
 * scope, their counts and their inherited events.
 */
#include "lib/fixture/cgroup.h"
#include "lib/test.h"

enum {
	LEADER,
	SOFTWARE,
	HARDWARE,
	MEMBERS
};

FIXTURE(move)
{
	struct event members[MEMBERS];
};

FIXTURE_SETUP(move)
{
	for (int i = MEMBERS; i--;) {
		event_init_source(&self->members[i],
				  i == HARDWARE ? &source_instructions : &source_page_faults);
		self->members[i].attr.disabled = 0;
	}
}

FIXTURE_TEARDOWN(move)
{
}

/* The caller is in the scope, and @stranger is not. */
static void move_and_count(struct event *members, pid_t pid, unsigned long flags,
			   struct child *stranger)
{
	u64 switches = context_switches();

	for (int i = 0; i < MEMBERS; i++) {
		if (i == HARDWARE)
			source_work(&source_page_faults, 1);
		ASSERT_OK(
			event_open_with_flags(&members[i], pid, target_cpu(), members->fd, flags));
	}
	for (int round = 0; round < 2; round++) {
		source_work(&source_page_faults, 1);
		source_work(&source_instructions, 1);
		if (!stranger)
			continue;
		child_work(stranger, &source_page_faults, 1);
		child_work(stranger, &source_instructions, 1);
	}
	read_each(members, MEMBERS);

	for (int i = 0; i < MEMBERS; i++) {
		struct event *e = &members[i];
		struct bound bound = count_bound(source_of(e), i == HARDWARE ? 2 : 3);

		/* Other tasks add to a CPU-wide count. */
		if (!stranger && context_switches() != switches)
			bound.range.max = ~0ULL;
		EXPECT_NOISY(e, e->result.value, bound,
			     "member %d of a moved group keeps its scope and its count", i);
	}
}

TEST_F(move, of_a_task_on_a_cpu)
{
	move_and_count(self->members, 0, 0, child_start());
}

TEST_F(move, of_a_cpu)
{
	source_need_cpu_wide(&source_instructions);
	move_and_count(self->members, -1, 0, NULL);
}

/* A cgroup switch skips each PMU whose nr_cgroups is 0. */
TEST_F(move, of_a_cgroup)
{
	struct child *stranger = child_start();
	struct cgroup cgroup;

	cgroup_make(&cgroup, NULL, "own");
	cgroup_enter(&cgroup, 0);
	move_and_count(self->members, cgroup.fd, PERF_FLAG_PID_CGROUP, stranger);
}

TEST_F(move, between_two_forks)
{
	struct event *members = self->members;
	struct child *children[2];

	for (int i = 0; i < MEMBERS; i++)
		members[i].attr.inherit = 1;
	group_open(members, HARDWARE);
	prevent_context_swap();
	children[0] = child_start();
	ASSERT_OK(event_open_with_group(&members[HARDWARE], members->fd));
	children[1] = child_start();

	overhead_restart();
	ASSERT_OK(event_reset_group(members));
	for (int i = 0; i < 2; i++) {
		child_work(children[i], &source_page_faults, 1);
		child_work(children[i], &source_instructions, 1);
	}
	read_each(members, MEMBERS);
	for (int i = 0; i < HARDWARE; i++)
		EXPECT_NOISY_COUNT(&members[i], 2, "a moved event counts children old and new");
	EXPECT_NOISY_COUNT(&members[HARDWARE], 1, "a new sibling counts only later children");
}

TEST_F(move, outlasts_the_hardware_sibling)
{
	struct event *members = self->members;

	group_open(members, MEMBERS);
	event_close(&members[HARDWARE]);
	leave_cpu();
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_open_with_group(&members[HARDWARE], members->fd));
	source_work(&source_page_faults, 1);
	source_work(&source_instructions, 1);
	read_each(members, MEMBERS);
	for (int i = 0; i < HARDWARE; i++)
		EXPECT_NOISY_COUNT(&members[i], 2,
				   "a moved event counts without a hardware sibling");
	EXPECT_NOISY_COUNT(&members[HARDWARE], 1, "a moved group takes a new hardware sibling");
}

TEST_HARNESS_MAIN
