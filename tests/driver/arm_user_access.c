// SPDX-License-Identifier: GPL-2.0
/* Arm's user access to the counters follows the task that has asked for it, across each switch. */
#include "lib/test.h"
#include "tests/common/user_access.h"

FIXTURE(access)
{
	struct event e;
	struct child *other;
};

FIXTURE_SETUP(access)
{
	event_init_source(&self->e, &source_instructions);
	target_need_arm_pmu();
	self->e.attr.disabled = 0;
	ASSERT_OK(sysctl_set("perf_user_access", 1));
	self->other = child_start();
}

FIXTURE_TEARDOWN(access)
{
}

static void expect_trap(void *index)
{
	uint64_t raw;

	EXPECT_THAT(!can_read((uintptr_t)index, &raw), "the next task has no user access");
}

static void switch_to_other(struct event *e, struct child *other)
{
	const volatile struct perf_event_mmap_page *page = open_readable(e);
	uint64_t raw;

	child_call(other, expect_trap, (void *)(uintptr_t)page->index);
	EXPECT_THAT(can_read(page->index, &raw), "user access returns with its task");
}

TEST_F(access, ends_at_a_task_with_events)
{
	struct event plain = self->e;

	ASSERT_OK(event_open_with_pid(&plain, self->other->pid));
	switch_to_other(&self->e, self->other);
}

TEST_F(access, ends_at_a_task_without_events)
{
	switch_to_other(&self->e, self->other);
}

TEST_HARNESS_MAIN
