// SPDX-License-Identifier: GPL-2.0
#include "lib/require/privilege.h"
#include "lib/require/system.h"
#include "lib/require/target.h"
#include "lib/source/probe.h"
#include "pmu/explain.h"
#include "pmu/file.h"

#define RARE_EVENT_UNITS 10

const char *source_sysfs_name(const struct source *source)
{
	for (size_t i = 0; i < ARRAY_SIZE(source->sysfs_names) && source->sysfs_names[i]; i++)
		if (pmu_file_exists("%s/events/%s", target_pmu()->path, source->sysfs_names[i]))
			return source->sysfs_names[i];
	return NULL;
}

static bool is_advertised(const struct source *source)
{
	const char *name = source_sysfs_name(source);

	/* Linux 6.1 maps branches to pc_write_retired alone. The threshold format came later. */
	if (name && !strcmp(name, "br_retired"))
		return pmu_file_exists("%s/format/threshold", target_pmu()->path);
	return name;
}

static void judge_open_error(struct probe_result *result, const struct source *source,
			     const struct event *e)
{
	int error = errno;

	result->is_absent = source_is_hardware(source) &&
			    (error == ENOENT || error == EOPNOTSUPP) && !is_advertised(source);
	if (result->is_absent)
		probe_unsupported(result, "the PMU has no %s event", source->name);
	else
		probe_broken(result, "%s does not open: %s: %s", source->name, errno_name(error),
			     event_explain_open(e, error));
}

/* Pinned CPU-wide events come before any task's. */
static void judge_never_running(struct probe_result *result, const struct source *source)
{
	const char *user = source_is_hardware(source) ? other_perf_user() : NULL;

	result->held = user;
	if (user)
		probe_unsupported(result, "all counters are held, perhaps by %s", user);
	else
		probe_broken(result, "%s opens but never runs", source->name);
}

/* A failed call is left to the cases. */
static bool counts_up_to_a_disable(const struct source *source, struct event *e)
{
	u64 before = e->result.value;

	source_work(source, 1);
	return event_disable(e) || event_read(e) || e->result.value != before;
}

/* An event of unknown meaning may be a rare one. */
static bool moves_in_the_end(const struct source *source, struct event *e)
{
	for (int units = 0; units < RARE_EVENT_UNITS && !e->result.value && !event_read(e); units++)
		source_work(source, 1);
	return e->result.value;
}

/* Only a gross fault is a broken prerequisite. tests/counting checks the value. */
static void judge_count(struct probe_result *result, const struct source *source, struct event *e)
{
	if (event_enable(e)) {
		probe_broken(result, "%s cannot be enabled: %s", e->name, errno_name(errno));
		return;
	}
	source_work(source, 1);
	if (event_read(e))
		probe_broken(result, "%s cannot be read: %s", e->name, errno_name(errno));
	else if (!e->result.value && !e->result.running)
		judge_never_running(result, source);
	else if (!e->result.value && source->per_unit)
		probe_broken(result, "%s runs but counts nothing", e->name);
	else if (!moves_in_the_end(source, e))
		probe_unsupported(result, "the event " STAYS_AT_ZERO);
	else if (source_is_clock(source) && !counts_up_to_a_disable(source, e))
		probe_broken(result, "%s loses what it counted since the last read() when it stops",
			     e->name);
}

static void probe_source(struct probe_result *result, const void *subject)
{
	const struct source *source = subject;
	struct event e;

	source_describe(source, &e);
	if (event_open(&e)) {
		judge_open_error(result, source, &e);
		return;
	}
	judge_count(result, source, &e);
	event_close(&e);
}

const struct probe_result *source_probe(const struct source *source)
{
	return probe_once(probe_source, source, target_cpu());
}

/* The largest group that the driver's validation accepts, which does not depend on free counters. */
static unsigned int max_group_size(const struct event *model)
{
	struct event members[MAX_COUNTERS];
	unsigned int size;

	for (size = 0; size < MAX_COUNTERS; size++) {
		members[size] = *model;
		/* Arm's validation ignores disabled siblings. */
		members[size].attr.disabled = !size;
		members[size].attr.enable_on_exec = !size;
		if (event_open_with_group(&members[size], size ? members->fd : -1))
			break;
	}
	for (unsigned int i = size; i--;)
		event_close(&members[i]);
	return size % MAX_COUNTERS;
}

/* What the PMU has, from evidence other than event scheduling, or 0. */
static unsigned int known_counters(const struct source *source, const struct event *model)
{
	unsigned int counters;

	if (source->type != PERF_TYPE_HARDWARE || !source->per_unit || !ARCH_VALIDATES_GROUPS)
		return 0;
	counters = max_group_size(model);
	return MAX(counters, arch_counters());
}

static unsigned int min_capacity(const struct source *source, const struct event *model)
{
	if (source->type == PERF_TYPE_BREAKPOINT)
		return ARCH_MIN_WATCHPOINTS;
	return saturating_sub(known_counters(source, model), nmi_watchdog_is_on());
}

static void probe_capacity(struct probe_result *result, const void *subject)
{
	const struct source *source = subject;
	unsigned int expected;
	struct event model;
	const char *user;

	source_describe(source, &model);
	result->value = ASSERT_OK(event_capacity(&model));
	expected = min_capacity(source, &model);
	if (result->value >= expected)
		return;
	user = other_perf_user();
	/* Their holder may have exited before it was looked for. */
	if (!user)
		result->value = ASSERT_OK(event_capacity(&model));
	if (user)
		probe_unsupported(result, "counters or slots are held, perhaps by %s", user);
	else if (result->value < expected)
		probe_broken(result, "only %llu of %u %s events can count at once", result->value,
			     expected, source->name);
}

const struct probe_result *source_probe_capacity(const struct source *source)
{
	return probe_once(probe_capacity, source, target_cpu());
}

/* kernel.nmi_watchdog may be on without a counter, so it excuses no missing one here. */
static void probe_unshared(struct probe_result *result, const void *subject)
{
	const struct source *source = subject;
	struct event model;
	const char *user;

	source_describe(source, &model);
	if (ARCH_VALIDATES_GROUPS &&
	    source_probe_capacity(source)->value >= known_counters(source, &model))
		return;
	user = other_perf_user();
	result->held = user;
	if (user)
		probe_unsupported(result,
				  "needs the PMU to itself, but counters are held, perhaps by %s",
				  user);
}

const struct probe_result *source_probe_unshared(const struct source *source)
{
	return probe_once(probe_unshared, source, target_cpu());
}

/* Returns false if one does not open or run. The affected cases report it. */
static bool count_one_unit(const struct source *source, struct event *events, int count)
{
	bool counted = true;

	for (int i = 0; i < count; i++) {
		events[i].attr.disabled = 0;
		counted &= !event_open(&events[i]);
	}
	source_work(source, 1);
	for (int i = 0; i < count; i++)
		counted = counted && !event_read(&events[i]) &&
			  events[i].result.running == events[i].result.enabled;
	for (int i = 0; i < count; i++)
		event_close(&events[i]);
	return counted;
}

static void probe_second_event(struct probe_result *result, const void *subject)
{
	const struct source *source = subject;
	struct event pair[2];

	source_describe(source, &pair[0]);
	pair[1] = pair[0];
	if (count_one_unit(source, pair, 2) && !pair[0].result.value != !pair[1].result.value)
		probe_broken(result, "a second %s event runs but counts nothing", source->name);
}

const struct probe_result *source_probe_second_event(const struct source *source)
{
	return probe_once(probe_second_event, source, target_cpu());
}

/* KVM offers a guest every counter, and freezes one that the host's NMI watchdog has taken. */
static void probe_counters(struct probe_result *result, const void *subject)
{
	const struct source *source = subject;
	unsigned int capacity = source_probe_capacity(source)->value;
	struct event events[MAX_COUNTERS];

	if (!source_is_hardware(source) || !source->per_unit || capacity < 3 ||
	    source_probe_second_event(source)->state == BROKEN)
		return;
	for (unsigned int i = 0; i < capacity; i++)
		source_describe(source, &events[i]);
	if (!count_one_unit(source, events, capacity))
		return;
	for (unsigned int i = 0; i < capacity; i++)
		result->value += !!events[i].result.value;
	if (result->value < capacity)
		probe_broken(
			result,
			"with every counter in use, one runs but counts nothing; in a guest, the host's NMI watchdog may hold it");
}

const struct probe_result *source_probe_counters(const struct source *source)
{
	return probe_once(probe_counters, source, target_cpu());
}

static void probe_exclude(struct probe_result *result, const void *subject)
{
	const struct source *source = subject;
	struct event e;

	source_describe(source, &e);
	e.attr.exclude_user = 1;
	if (count_one_unit(source, &e, 1) && e.result.value >= source->per_unit)
		probe_broken(result, "the PMU counts the privilege levels that an event excludes");
}

const struct probe_result *source_probe_exclude(const struct source *source)
{
	return probe_once(probe_exclude, source, target_cpu());
}
