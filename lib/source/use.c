// SPDX-License-Identifier: GPL-2.0
#include "lib/case/case.h"
#include "lib/require/features.h"
#include "lib/require/target.h"
#include "lib/source/probe.h"
#include "lib/source/use.h"

static const struct source *used[16];
static size_t used_count;

static bool is_used(const struct source *source)
{
	for (size_t i = 0; i < used_count; i++)
		if (used[i] == source)
			return true;
	return false;
}

void source_prepare_task(void)
{
	for (size_t i = 0; i < used_count; i++)
		if (used[i]->work == work_touch_pages)
			prefault_program();
}

void source_use(const struct source *source)
{
	if (is_used(source))
		return;
	if (!source_is_hardware(source))
		target_enter(false);
	require(source->needs);
	if (source_probe(source)->is_absent)
		target_skip_pmu(source_probe(source)->text);
	require_result(source_probe(source));
	used[used_count++] = source;
	if (source->prepare)
		source->prepare(source);
}

void event_init_source(struct event *e, const struct source *source)
{
	source_use(source);
	source_describe(source, e);
}

void source_need_cpu_wide(const struct source *source)
{
	/* A CPU's watchpoint takes a slot from every other program. */
	if (source->type == PERF_TYPE_BREAKPOINT)
		REQUIRE(intrusive);
	REQUIRE(cpu_wide);
}

void source_need_known_count(const struct source *source)
{
	if (!source->per_unit)
		case_skip(NEEDS_KNOWN_COUNT);
}

const struct source *source_of(const struct event *e)
{
	for (size_t i = 0; i < used_count; i++)
		if (used[i]->name == e->name)
			return used[i];
	case_broken("the event '%s' is not made from a source", e->name);
}

unsigned int source_capacity(const struct source *source)
{
	source_use(source);
	if (source->type == PERF_TYPE_SOFTWARE)
		return MAX_COUNTERS;
	if (source_probe_capacity(source)->state == BROKEN)
		require_result(source_probe_capacity(source));
	/* Now, while the case holds no counter. */
	source_probe_counters(source);
	return source_probe_capacity(source)->value;
}

void source_need_working_counters(const struct source *source, unsigned int count)
{
	if (source_is_hardware(source) && count > source_probe_counters(source)->value)
		require_result(source_probe_counters(source));
}

void source_need_events(const struct source *source, unsigned int count)
{
	if (source_capacity(source) < count) {
		require_result(source_probe_capacity(source));
		case_skip("too few counters or slots for %s", source->name);
	}
	if (count > 1 && source->per_unit &&
	    (source_is_hardware(source) || source->type == PERF_TYPE_BREAKPOINT))
		require_result(source_probe_second_event(source));
	source_need_working_counters(source, count);
}
