// SPDX-License-Identifier: GPL-2.0
/* test_uncore: free-running counters of the whole system. The core keeps the cpumask. */
#include <linux/device.h>
#include <linux/timekeeping.h>

#include "testpmu.h"

enum {
	EVENT_CLOCK,
	EVENT_UNITS,
	NR_EVENTS
};

static atomic64_t units;

void test_uncore_count(u64 amount)
{
	atomic64_add(amount, &units);
}

static u64 read_counter(struct perf_event *event)
{
	return event->attr.config == EVENT_CLOCK ? ktime_get_raw_fast_ns() : atomic64_read(&units);
}

static void uncore_read(struct perf_event *event)
{
	u64 now = read_counter(event);

	if (!event->hw.state)
		local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
}

static void uncore_start(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, read_counter(event));
	event->hw.state = 0;
}

static void uncore_stop(struct perf_event *event, int flags)
{
	uncore_read(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static int uncore_add(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		uncore_start(event, 0);
	return 0;
}

/* Refusing tasks, sampling and the exclude bits is left to the core. */
static int uncore_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return event->attr.config < NR_EVENTS ? 0 : -EINVAL;
}

PMU_FORMAT_ATTR(event, "config:0-7");
PMU_EVENT_ATTR_STRING(clock, clock_attr, "event=0");
PMU_EVENT_ATTR_STRING(units, units_attr, "event=1");

static struct attribute *formats[] = { &format_attr_event.attr, NULL };
static struct attribute *events[] = { &clock_attr.attr.attr, &units_attr.attr.attr, NULL };
static const struct attribute_group format_group = { .name = "format", .attrs = formats };
static const struct attribute_group event_group = { .name = "events", .attrs = events };
static const struct attribute_group *groups[] = { &format_group, &event_group, NULL };

const struct pmu test_uncore_pmu = {
	.name = "test_uncore",
	.task_ctx_nr = perf_invalid_context,
	.scope = PERF_PMU_SCOPE_SYS_WIDE,
	.capabilities = PERF_PMU_CAP_NO_INTERRUPT | PERF_PMU_CAP_NO_EXCLUDE,
	.attr_groups = groups,
	.event_init = uncore_init,
	.add = uncore_add,
	.del = uncore_stop,
	.start = uncore_start,
	.stop = uncore_stop,
	.read = uncore_read,
};
