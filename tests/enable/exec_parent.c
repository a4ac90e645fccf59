// SPDX-License-Identifier: GPL-2.0
/*
 * A task's exec enables or removes its own events, and not those that an earlier child has
 * inherited. Their contexts then differ, so a context switch must not swap them.
 */
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib/base/procfs.h"
#include "lib/test.h"

#define ROUNDS 3

FIXTURE(parent)
{
	struct event e;
	struct child *parent, *child;
};

FIXTURE_SETUP(parent)
{
	event_init_source(&self->e, &source_page_faults);
	self->e.attr.inherit = 1;
	ASSERT_OK(prctl(PR_SET_CHILD_SUBREAPER, 1));
	self->child = shared_memory(sizeof(*self->child));
	self->parent = child_start();
}

FIXTURE_TEARDOWN(parent)
{
	if (!self->child || !self->child->pid)
		return;
	child_finish(self->parent);
	child_finish(self->child);
}

/* Without wakeup preemption, two swaps leave the parent with the original context. */
static void start_child(void *child)
{
	syscall(SYS_sched_setscheduler, 0, SCHED_BATCH, &(struct sched_param) { 0 });
	*(struct child *)child = *child_start();
}

static int reopen_pipe(const struct child *owner, int fd, int flags)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/fd/%d", pid_to_procfs(owner->pid), fd);
	return ASSERT_OK(open(path, flags | O_CLOEXEC));
}

static void work_and_yield(void *units)
{
	for (int round = 0; round < ROUNDS; round++) {
		source_work(&source_page_faults, (uintptr_t)units);
		sched_yield();
	}
}

/* After the exec, the parent does one unit of work in each round, and the child two. */
static u64 count_after_exec(FIXTURE_DATA(parent) * self)
{
	struct child *parent = self->parent, *child = self->child;
	struct event_result mark;
	struct event kept;

	event_init_dummy(&kept);
	kept.attr.inherit = 1;
	ASSERT_OK(event_open_with_pid(&kept, parent->pid));
	ASSERT_OK(event_open_with_pid(&self->e, parent->pid));
	child_call(parent, start_child, child);
	child->commands = reopen_pipe(parent, child->commands, O_WRONLY);
	child->replies = reopen_pipe(parent, child->replies, O_RDONLY);
	child_exec(parent);
	child_await_sleep(parent);

	mark = read_mark(&self->e);
	child_begin_call(parent, work_and_yield, (void *)1);
	child_begin_call(child, work_and_yield, (void *)2);
	child_end_call(parent);
	child_end_call(child);
	ASSERT_OK(event_read(&self->e));
	return self->e.result.value - mark.value;
}

TEST_F(parent, enables_its_own_event_only)
{
	u64 count;

	self->e.attr.enable_on_exec = 1;
	count = count_after_exec(self);
	EXPECT_NOISY(&self->e, count, count_bound(&source_page_faults, ROUNDS),
		     "a parent's exec does not enable its child's inherited event");
}

TEST_F(parent, removes_its_own_event_only)
{
	u64 count;

	self->e.attr.disabled = 0;
	self->e.attr.remove_on_exec = 1;
	count = count_after_exec(self);
	EXPECT_NOISY(&self->e, count, count_bound(&source_page_faults, 2ULL * ROUNDS),
		     "a parent's exec does not remove its child's inherited event");
}

TEST_HARNESS_MAIN
