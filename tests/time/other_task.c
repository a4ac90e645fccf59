// SPDX-License-Identifier: GPL-2.0
/*
 * The times of an event on another task follow that task: up to date while it runs on another CPU,
 * and constant while it sleeps and after it exits.
 */
#include "lib/test.h"

SOURCE_FIXTURE(other_task, ALL_SOURCES);

TEST_F(other_task, follows_that_task)
{
	const struct source *spin = &source_task_clock;
	struct event_result mark;
	struct child *child;
	struct event e;
	u64 units;

	event_init_source(&e, variant->source);
	e.attr.disabled = 0;
	child = child_start();
	move_to_cpu(child->pid, target_other_cpu());
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	child_keep_working(child, spin);
	units = child_units(child);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, enabled, between(units * spin->per_unit, elapsed_ns()),
		      "read() updates time_enabled of a task on another CPU");
	EXPECT_RESULT(&e, running, e.result.enabled, "time_running equals time_enabled");

	child_stop_working(child);
	child_await_sleep(child);
	mark = read_mark(&e);
	leave_cpu();
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "the times do not advance while the task sleeps");

	child_work(child, spin, 1);
	child_finish(child);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, enabled,
		      between(mark.enabled + spin->per_unit, mark.enabled + elapsed_ns()),
		      "time_enabled advances until the task exits");
	EXPECT_RESULT(&e, running, e.result.enabled, "time_running equals time_enabled");
	mark = e.result;
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "the times do not advance after the task exits");
}

TEST_HARNESS_MAIN
