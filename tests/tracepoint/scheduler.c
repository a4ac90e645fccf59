// SPDX-License-Identifier: GPL-2.0
/*
 * Scheduler tracepoints can target a task that is not running (__perf_task()), and
 * sched_stat_runtime adds the runtime, not 1, per hit (__perf_count()).
 */
#include "lib/source/trace.h"
#include "lib/test.h"

#define WAKING "sched/sched_waking"
#define RUNTIME "sched/sched_stat_runtime"
#define RUNTIME_PERIOD (100 * USEC)

static void set_comm_to_pid(void *unused)
{
	emit_comm(getpid());
}

TEST(cannot_trap_the_task_that_it_names)
{
	struct event events[3], *plain = &events[0], *trapping = &events[1], *waker = &events[2];
	struct child *child;
	char filter[32];

	event_init_sampler(plain, &source_tracepoint, 0);
	plain->attr.config = tracepoint_id(WAKING);
	plain->attr.sample_period = 1;
	*waker = *trapping = *plain;
	trapping->attr.sigtrap = trapping->attr.remove_on_exec = 1;
	child = child_start();
	child_call(child, set_comm_to_pid, NULL);
	child_await_sleep(child);
	snprintf(filter, sizeof(filter), "comm == \"%07u\"", child->pid);
	for (struct event *e = events; e <= waker; e++) {
		ASSERT_OK(
			event_open_with_options(e, e == waker ? 0 : child->pid, target_cpu(), -1));
		ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter));
		ASSERT_OK(event_enable(e));
	}
	child_work(child, &source_tracepoint, 0);
	read_each(events, ARRAY_SIZE(events));
	/* On PREEMPT_RT the child can sleep again, on a lock that its waker holds. */
	EXPECT_RESULT(waker, value, at_least(1), "sched_waking counts for the waker");
	EXPECT_RESULT(plain, value, waker->result.value,
		      "sched_waking counts once for the woken task");
	EXPECT_RESULT(trapping, value, 0, "a sigtrap event ignores hits from other tasks");
}

TEST(counts_in_weights)
{
	struct event events[2], *each = &events[0], *periodic = &events[1];
	unsigned int samples = 0, throttles = 0;
	struct record record;
	struct ring rings[2];
	u64 sum = 0;

	for (int i = 0; i < 2; i++) {
		event_init_sampler(&events[i], &source_tracepoint,
				   i ? 0 : PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN);
		events[i].attr.config = tracepoint_id(RUNTIME);
		events[i].attr.sample_period = RUNTIME_PERIOD;
		events[i].attr.sample_max_stack = 1;
		events[i].attr.exclude_callchain_kernel = 0;
		events[i].attr.disabled = !i;
		ASSERT_OK(event_open_with_group(&events[i], events->fd));
		ring_attach(&rings[i], &events[i], RING_BYTES);
	}
	/* The scheduler reports the accumulated runtime when the task is switched out. */
	leave_cpu();
	ASSERT_OK(event_enable(each));
	work_spin(5 * RUNTIME_PERIOD);
	leave_cpu();
	ASSERT_OK(event_disable(each));
	read_each(events, 2);
	/* Steal time is not runtime. */
	EXPECT_NOISY(each, each->result.value, stall_bound(at_least(2 * RUNTIME_PERIOD)),
		     "a hit adds its runtime to the count");
	while (next_record_of(&rings[0], &record, PERF_RECORD_SAMPLE)) {
		sum += record.sample.period;
		EXPECT_THAT(record.sample.callchain.count &&
				    record.sample.callchain.words[0] == PERF_CONTEXT_KERNEL,
			    "a tracepoint's callchain has kernel frames");
	}
	EXPECT_VALUE(sum, each->result.value, "PERF_SAMPLE_PERIOD is the hit's runtime");
	while (next_record(&rings[1], &record)) {
		samples += record.header.type == PERF_RECORD_SAMPLE;
		throttles += record.header.type == PERF_RECORD_THROTTLE;
	}
	if (throttles)
		case_too_noisy("the event was throttled");
	EXPECT_VALUE(samples, periodic->result.value / RUNTIME_PERIOD,
		     "a hit generates one sample per elapsed sample_period");
}

FIXTURE(woken)
{
	struct child *child;
	/* It counts the wakeups of @child in this task. */
	struct event waker;
};

/* Opens the event, disabled, and for the wakeups of the child alone. */
static void open_wakeups(FIXTURE_DATA(woken) * self, struct event *e, pid_t pid, int cpu)
{
	char filter[32];

	event_init_source(e, &source_tracepoint);
	e->attr.config = tracepoint_id(WAKING);
	ASSERT_OK(event_open_with_options(e, pid, cpu, -1));
	snprintf(filter, sizeof(filter), "comm == \"%07u\"", self->child->pid);
	ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter));
}

FIXTURE_SETUP(woken)
{
	source_need_time_to_close(&source_tracepoint);
	source_use(&source_tracepoint);
	self->child = child_start();
	child_call(self->child, set_comm_to_pid, NULL);
	open_wakeups(self, &self->waker, 0, target_cpu());
	ASSERT_OK(event_enable(&self->waker));
}

FIXTURE_TEARDOWN(woken)
{
}

static void wake_child(FIXTURE_DATA(woken) * self)
{
	child_await_sleep(self->child);
	child_work(self->child, &source_tracepoint, 0);
	ASSERT_OK(event_read(&self->waker));
	EXPECT_RESULT(&self->waker, value, at_least(1), "sched_waking counts for the waker");
}

/* The kernel walks all groups of the woken task, and not the tracepoint's own list of events. */
TEST_F(woken, task_counts_in_no_other_event)
{
	struct event renames[2], elsewhere;

	open_wakeups(self, &elsewhere, self->child->pid, target_other_cpu());
	ASSERT_OK(event_enable(&elsewhere));
	for (int i = 0; i < 2; i++) {
		event_init_source(&renames[i], &source_tracepoint);
		renames[i].attr.disabled = 0;
		ASSERT_OK(event_open_with_options(&renames[i], self->child->pid, target_cpu(),
						  renames->fd));
	}
	wake_child(self);
	read_each(renames, 2);
	for (int i = 0; i < 2; i++)
		EXPECT_RESULT(&renames[i], value, 0,
			      "a wakeup does not count for another tracepoint");
	ASSERT_OK(event_read(&elsewhere));
	EXPECT_RESULT(&elsewhere, value, 0, "a wakeup does not count for another CPU");
}

TEST_F(woken, task_does_not_count_while_disabled)
{
	struct event e;

	open_wakeups(self, &e, self->child->pid, target_cpu());
	wake_child(self);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 0, "a disabled event does not count its task's wakeups");
}

/* Its target is the running task, whose events are on the tracepoint's list already. */
TEST(runtime_counts_once)
{
	struct event e;
	u64 ns;

	source_need_time_to_close(&source_tracepoint);
	event_init_source(&e, &source_tracepoint);
	e.attr.config = tracepoint_id(RUNTIME);
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	/* The first hit has all the runtime since the last context switch. */
	ns = wall_ns();
	leave_cpu();
	ASSERT_OK(event_enable(&e));
	work_spin(20 * RUNTIME_PERIOD);
	leave_cpu();
	ASSERT_OK(event_read(&e));
	ns = wall_ns() - ns;
	EXPECT_RESULT(&e, value, between(1, ns + clock_drift(ns)),
		      "a hit that names the running task counts once");
}

TEST_HARNESS_MAIN
