// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_RESET clears another task's event, and the inherited events of live children. */
#include "lib/test.h"

FIXTURE(other_task)
{
	struct event e;
};

FIXTURE_SOURCES(other_task, ALL_SOURCES);

FIXTURE_SETUP(other_task)
{
	event_init_source(&self->e, variant->source);
	self->e.attr.disabled = 0;
}

FIXTURE_TEARDOWN(other_task)
{
}

TEST_F(other_task, asleep)
{
	struct child *child = child_start();

	ASSERT_OK(event_open_with_pid(&self->e, child->pid));
	child_work(child, variant->source, 1);
	child_await_sleep(child);
	overhead_restart();
	ASSERT_OK(event_reset(&self->e));
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, value, 0, "PERF_EVENT_IOC_RESET clears a sleeping task's event");
	child_work(child, variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "counting resumes from 0 after a reset");
}

TEST_F(other_task, running)
{
	struct child *child = child_start();
	u64 before, after;

	move_to_cpu(child->pid, target_other_cpu());
	ASSERT_OK(event_open_with_pid(&self->e, child->pid));
	child_keep_working(child, variant->source);
	child_await_units(child, 2);
	before = child_units(child);
	ASSERT_OK(event_reset(&self->e));
	after = child_units(child);
	child_await_units(child, 2);
	child_stop_working(child);
	ASSERT_OK(event_read(&self->e));
	/* A workload unit may have been in progress during the reset. */
	EXPECT_NOISY(&self->e, self->e.result.value,
		     source_bound(source_of(&self->e),
				  source_range(variant->source, child_units(child) - after - 1,
					       child_units(child) - before)),
		     "PERF_EVENT_IOC_RESET clears an event active on another CPU");
}

TEST_F(other_task, inherited)
{
	struct child *first, *second;
	struct event_result mark;

	self->e.attr.inherit = 1;
	ASSERT_OK(event_open(&self->e));
	/* A context swap would move the child's count into the parent's event. */
	prevent_context_swap();
	first = child_start();
	second = child_start();
	child_work(first, variant->source, 1);
	child_work(second, variant->source, 1);
	ASSERT_OK(event_disable(&self->e));
	mark = read_mark(&self->e);
	mark.value = 0;
	ASSERT_OK(event_reset(&self->e));
	ASSERT_OK(event_read(&self->e));
	EXPECT_FROZEN(&self->e, mark,
		      "PERF_EVENT_IOC_RESET clears live children's counts, but not the times");

	ASSERT_OK(event_enable(&self->e));
	child_work(first, variant->source, 1);
	ASSERT_OK(event_disable(&self->e));
	child_finish(first);
	ASSERT_OK(event_reset(&self->e));
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1,
			   "PERF_EVENT_IOC_RESET does not clear exited children's child_count");
}

TEST_HARNESS_MAIN
