// SPDX-License-Identifier: GPL-2.0
/*
 * Enabling or disabling another task's event takes effect immediately, whether that task sleeps or
 * runs on another CPU.
 */
#include "lib/test.h"

FIXTURE(other_task)
{
	struct event e;
	struct child *child;
};

FIXTURE_SOURCES(other_task, ALL_SOURCES);

FIXTURE_SETUP(other_task)
{
	event_init_source(&self->e, variant->source);
	self->child = child_start();
	ASSERT_OK(event_open_with_pid(&self->e, self->child->pid));
}

FIXTURE_TEARDOWN(other_task)
{
}

TEST_F(other_task, asleep)
{
	child_await_sleep(self->child);
	ASSERT_OK(event_enable(&self->e));
	ASSERT_OK(event_disable(&self->e));
	ASSERT_OK(event_read(&self->e));
	EXPECT_FROZEN(&self->e, ZERO_RESULT, "count and times stay at zero while the task sleeps");

	overhead_restart();
	for (int window = 1; window <= 2; window++) {
		ASSERT_OK(event_enable(&self->e));
		child_work(self->child, variant->source, 1);
		child_await_sleep(self->child);
		ASSERT_OK(event_disable(&self->e));
		child_work(self->child, variant->source, 1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_NOISY_COUNT(&self->e, window,
				   "enable and disable apply when a sleeping task wakes");
	}
}

/* child_units() is read around each call; a unit of work may be in progress at either end. */
TEST_F(other_task, running)
{
	struct event_result running, stopped;
	u64 before, enabled, read, disabled;

	move_to_cpu(self->child->pid, target_other_cpu());
	overhead_restart();
	child_keep_working(self->child, variant->source);
	before = child_units(self->child);
	ASSERT_OK(event_enable(&self->e));
	enabled = child_units(self->child);
	child_await_units(self->child, 2);
	read = child_units(self->child);
	ASSERT_OK(event_read(&self->e));
	running = self->e.result;
	ASSERT_OK(event_disable(&self->e));
	disabled = child_units(self->child);
	ASSERT_OK(event_read(&self->e));
	stopped = self->e.result;
	child_await_units(self->child, 1);
	child_stop_working(self->child);

	EXPECT_NOISY(
		&self->e, running.value,
		source_bound(source_of(&self->e), source_range(variant->source, read - enabled - 1,
							       disabled - before + 1)),
		"a cross-CPU enable is immediate, and read() is up to date");
	EXPECT_NOISY(
		&self->e, stopped.value,
		source_bound(source_of(&self->e),
			     between(running.value,
				     source_range(variant->source, 0, disabled - before + 1).max)),
		"a cross-CPU disable keeps the count");
	ASSERT_OK(event_read(&self->e));
	EXPECT_FROZEN(&self->e, stopped, "a cross-CPU disable is immediate");
}

TEST_HARNESS_MAIN
