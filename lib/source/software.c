// SPDX-License-Identifier: GPL-2.0
#include <linux/hw_breakpoint.h>
#include <stdint.h>

#include "lib/base/clock.h"
#include "lib/case/overhead.h"
#include "lib/require/features.h"
#include "lib/require/privilege.h"
#include "lib/require/target.h"
#include "lib/source/software.h"

#define CLOCK_UNIT (500 * USEC)

static u64 extra_faults(u64 count)
{
	return overhead_faults();
}

static void prepare_faults(const struct source *source)
{
	prefault_program();
}

static void add_fault_noise(const struct source *source, struct bound *bound)
{
	bound->above = SMALL_NOISE(source->per_unit);
	bound->evidence = "the excess is small";
}

const struct source source_page_faults = {
	.name = "page_faults",
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_PAGE_FAULTS,
	.needs = &feature_perf,
	.prepare = prepare_faults,
	.work = work_touch_pages,
	.work_per_unit = 32,
	.per_unit = 32,
	.overcount = extra_faults,
	.add_noise = add_fault_noise,
};

static void describe_watchpoint(const struct source *source, struct event *e)
{
	e->attr.bp_type = HW_BREAKPOINT_W;
	e->attr.bp_addr = (uintptr_t)watched_word();
	e->attr.bp_len = sizeof(*watched_word());
}

static void probe_watchpoint(struct probe_result *result, const void *subject)
{
	struct event e;

	if (!pmu_find(machine_pmus(), "breakpoint")) {
		probe_missing_pmu(result, "no breakpoint PMU: needs CONFIG_HAVE_HW_BREAKPOINT");
		return;
	}
	source_describe(&source_watchpoint, &e);
	if (event_open(&e) && (errno == ENOSPC || errno == ENODEV)) {
		if (!ARCH_MIN_WATCHPOINTS)
			probe_unsupported(result, "the processor has no free watchpoint");
		else if (other_perf_user())
			probe_unsupported(result, "all watchpoints are held, perhaps by %s",
					  other_perf_user());
	}
	event_close(&e);
}
DEFINE_FEATURE(watchpoint, .parent = &feature_perf);

const struct source source_watchpoint = {
	.name = "watchpoint",
	.type = PERF_TYPE_BREAKPOINT,
	.needs = &feature_watchpoint,
	.describe = describe_watchpoint,
	.work = work_store,
	.work_per_unit = 5,
	.per_unit = 5,
};

static u64 extra_time(u64 count)
{
	return overhead_ns();
}

static void add_time_noise(const struct source *source, struct bound *bound)
{
	struct range range = bound->range;

	*bound = time_bound(0);
	bound->range = range;
}

#define CLOCK_SOURCE(clock, event)             \
	const struct source source_##clock = { \
		.name = #clock,                \
		.type = PERF_TYPE_SOFTWARE,    \
		.config = (event),             \
		.needs = &feature_perf,        \
		.work = work_spin,             \
		.work_per_unit = CLOCK_UNIT,   \
		.per_unit = CLOCK_UNIT,        \
		.overcount = extra_time,       \
		.jitter = extra_time,          \
		.add_noise = add_time_noise,   \
	}

CLOCK_SOURCE(task_clock, PERF_COUNT_SW_TASK_CLOCK);
CLOCK_SOURCE(cpu_clock, PERF_COUNT_SW_CPU_CLOCK);
