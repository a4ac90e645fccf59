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

TEST_HARNESS_MAIN
