// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <sys/resource.h>

#include "lib/base/clock.h"
#include "lib/case/overhead.h"
#include "pmu/internal.h"

_Thread_local struct overhead overhead;
static _Thread_local u64 faults_accounted;
static _Thread_local bool is_main_task;
static u64 started_ns;

/* Shared, since any task of the case may open or enable an event. */
struct open_events {
	unsigned int open;
	bool counting;
};

static struct open_events *events;

/* The memory manager counts faults independently of perf. */
static void account_faults(void)
{
	struct rusage usage;
	u64 faults;

	getrusage(RUSAGE_THREAD, &usage);
	faults = usage.ru_minflt + usage.ru_majflt;
	overhead.faults += faults - faults_accounted;
	faults_accounted = faults;
}

static void forget_faults(void)
{
	faults_accounted = 0;
}

struct overhead overhead_take(void)
{
	struct overhead taken;

	account_faults();
	taken = overhead;
	overhead = (struct overhead) { .calls = 1 };
	return taken;
}

void overhead_restart(void)
{
	started_ns = wall_ns();
	overhead_take();
}

static void observe(const struct event *e, enum event_action action)
{
	if (e->attr.type == PERF_TYPE_SOFTWARE && e->attr.config == PERF_COUNT_SW_DUMMY &&
	    !e->attr.read_format)
		return;
	if (action == EVENT_OPENED) {
		__atomic_fetch_add(&events->open, 1, __ATOMIC_RELAXED);
	} else if (action == EVENT_CLOSED) {
		if (is_main_task && !__atomic_sub_fetch(&events->open, 1, __ATOMIC_RELAXED))
			events->counting = false;
	} else if (!events->counting || !events->open) {
		events->counting = true;
		if (is_main_task)
			overhead_restart();
	}
}

void overhead_start_case(void)
{
	events = shared_memory(sizeof(*events));
	is_main_task = true;
	event_observer = observe;
	/* A child's count of faults starts at 0. */
	pthread_atfork(NULL, NULL, forget_faults);
	forget_faults();
	overhead_restart();
}

void overhead_disable_auto_restart(void)
{
	event_observer = NULL;
}

void overhead_start_task(void)
{
	overhead = (struct overhead) { 0 };
	is_main_task = false;
}

void overhead_add(const struct overhead *other)
{
	overhead.calls += other->calls;
	overhead.work_loops += other->work_loops;
	overhead.loops += other->loops;
	overhead.faults += other->faults;
	overhead.work_faults += other->work_faults;
	overhead.spun_ns += other->spun_ns;
	overhead.slept_ns += other->slept_ns;
	overhead.overslept_ns += other->overslept_ns;
	overhead.stalled_ns += other->stalled_ns;
	overhead.preemptions += other->preemptions;
}

u64 overhead_faults(void)
{
	account_faults();
	return saturating_sub(overhead.faults, overhead.work_faults);
}

u64 elapsed_ns(void)
{
	u64 elapsed = wall_ns() - started_ns;

	return elapsed + clock_drift(elapsed);
}

u64 overhead_ns(void)
{
	return saturating_sub(elapsed_ns(), overhead.spun_ns + overhead.slept_ns);
}

u64 context_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}
