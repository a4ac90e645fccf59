// SPDX-License-Identifier: GPL-2.0
/* enable_on_exec and remove_on_exec act at the first successful exec of the event's own task. */
#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>

#include "lib/test.h"

/* Far more than the part of an exec that comes before perf's hook. */
#define SPIN (5 * MSEC)

FIXTURE(trigger)
{
	struct event to_enable, to_remove;
};

FIXTURE_SETUP(trigger)
{
	event_init_source(&self->to_enable, &source_page_faults);
	self->to_remove = self->to_enable;
	self->to_enable.attr.enable_on_exec = 1;
	self->to_remove.attr.remove_on_exec = 1;
	self->to_remove.attr.disabled = 0;
}

FIXTURE_TEARDOWN(trigger)
{
}

static void expect_no_effect(FIXTURE_DATA(trigger) * self, const char *what)
{
	struct event *e = &self->to_remove;
	u64 switches = context_switches();
	struct event_result mark = read_mark(e);
	struct bound bound;

	source_work(&source_page_faults, 1);
	ASSERT_OK(event_read(e));
	ASSERT_OK(event_read(&self->to_enable));
	bound = count_bound(&source_page_faults, 1);
	/* Other tasks add to a CPU-wide count. */
	if (e->pid == -1 && context_switches() != switches)
		bound.range.max = ~0ULL;
	EXPECT_NOISY(e, e->result.value - mark.value, bound, "%s removes no event", what);
	EXPECT_FROZEN(&self->to_enable, ZERO_RESULT, "%s enables no event", what);
}

/* An unknown format fails late, just before the point of no return. */
TEST_F(trigger, is_not_a_failed_exec)
{
	static const char text[] = "not a program";
	char *const args[] = { "none", NULL };
	int file = syscall(SYS_memfd_create, "text", 0);

	if (file < 0)
		case_skip("needs CONFIG_MEMFD_CREATE");
	ASSERT_OK(write(file, text, sizeof(text)));
	ASSERT_OK(event_open(&self->to_enable));
	ASSERT_OK(event_open(&self->to_remove));
	syscall(SYS_execveat, file, "", args, &args[1], AT_EMPTY_PATH);
	expect_no_effect(self, "a failed exec");
}

TEST_F(trigger, is_not_an_exec_on_its_cpu)
{
	struct child *child;
	struct event own;

	REQUIRE(cpu_wide);
	child = child_start();
	/* The kernel looks at the flags only if the task has a context. */
	event_init_dummy(&own);
	ASSERT_OK(event_open_with_pid(&own, child->pid));
	ASSERT_OK(event_open_with_cpu(&self->to_enable, target_cpu()));
	ASSERT_OK(event_open_with_cpu(&self->to_remove, target_cpu()));
	child_exec(child);
	expect_no_effect(self, "an exec on a CPU-wide event's CPU");
}

TEST_F(trigger, is_used_up_on_an_enabled_event)
{
	struct event *e = &self->to_enable;
	struct child *child = child_start();
	struct event_result mark;

	ASSERT_OK(event_open_with_pid(e, child->pid));
	ASSERT_OK(event_enable(e));
	child_exec(child);
	ASSERT_OK(event_disable(e));
	mark = read_mark(e);
	child_exec(child);
	ASSERT_OK(event_read(e));
	EXPECT_FROZEN(e, mark, "the first exec clears enable_on_exec, even on an enabled event");
}

static void await_hangup(void *e)
{
	expect_wakeup(e, POLLHUP, "remove_on_exec wakes poll()");
}

TEST_F(trigger, hangs_up_a_removed_event)
{
	struct event *e = &self->to_remove;
	struct child *child = child_start(), *reader;
	struct ring ring;

	ASSERT_OK(event_open_with_pid(e, child->pid));
	ring_attach(&ring, e, 1);
	EXPECT_VALUE(poll_now(e), 0, "no POLLHUP before the exec");
	reader = child_start_thread();
	child_begin_call(reader, await_hangup, e);
	child_await_sleep(reader);
	child_exec(child);
	child_end_call(reader);
}

/* The close must not take it out of the context a second time. */
TEST_F(trigger, removes_an_event_once)
{
	struct child *child = child_start();
	struct event_result mark;
	struct event *kept = &self->to_enable;

	ASSERT_OK(event_open_with_pid(kept, child->pid));
	ASSERT_OK(event_open_with_pid(&self->to_remove, child->pid));
	child_exec(child);
	child_await_sleep(child);
	event_close(&self->to_remove);
	mark = read_mark(kept);
	child_work(child, &source_page_faults, 1);
	ASSERT_OK(event_read(kept));
	EXPECT_NOISY(kept, kept->result.value - mark.value, count_bound(&source_page_faults, 1),
		     "closing a removed event does not affect the task's others");
}

TEST(starts_the_events_of_each_pmu)
{
	const struct source *sources[] = { &source_instructions, &source_page_faults,
					   &source_task_clock, &source_cpu_clock };
	struct event events[ARRAY_SIZE(sources)];
	struct child *child;

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		event_init_source(&events[i], sources[i]);
		events[i].attr.enable_on_exec = 1;
	}
	child = child_start();
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		ASSERT_OK(event_open_with_pid(&events[i], child->pid));
	child_exec(child);
	read_each(events, ARRAY_SIZE(events));
	for (struct event *e = events; e < events + ARRAY_SIZE(events); e++)
		EXPECT_RESULT(e, running, MAX(e->result.enabled, 1),
			      "exec schedules the events of every PMU immediately");
}

/* The hook stops the context's clock to reschedule, even if it then finds nothing to enable. */
TEST(times_run_on_where_nothing_is_enabled)
{
	struct child *child;
	struct event e;

	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	child = child_start();
	/* A switch to this task would restart that clock. */
	move_to_cpu(child->pid, target_other_cpu());
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	child_exec_and_spin(child, SPIN);
	child_finish(child);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, e.result.enabled, stall_bound(between(SPIN, elapsed_ns())),
		     "time_enabled runs on after an exec");
}

TEST_HARNESS_MAIN
