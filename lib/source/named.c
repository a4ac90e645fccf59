// SPDX-License-Identifier: GPL-2.0
#include "lib/case/case.h"
#include "lib/source/named.h"
#include "lib/require/target.h"
#include "lib/base/settings.h"
#include "lib/require/features.h"
#include "lib/source/activity.h"
#include "lib/source/hardware.h"
#include "pmu/file.h"

/* That of the source which the event has replaced. */
static void (*prepare_hardware)(const struct source *source);

const struct event_names *case_names(void)
{
	static struct event_names names = { .sysfs = "/sys" };

	names.pmus = *machine_pmus();
	names.core = target_pmu();
	return &names;
}

struct named_event *case_event(const char *name, struct event_error *error)
{
	struct event_list list;

	if (event_list_parse(&list, case_names(), name, error))
		return NULL;
	list.events->event.attr.disabled = 1;
	return list.events;
}

int case_event_open(struct named_event *e, struct event_error *error)
{
	if (!e->pmu || !e->pmu->uncore) {
		if (!named_event_open(e, 0, -1, -1, error))
			return 0;
		/* Some PMUs without a cpumask have no task context either. */
		if (errno != EINVAL || !e->pmu || e->on_core || e->pmu->type < PERF_TYPE_MAX)
			return -1;
	}
	return named_event_open(e, -1, cpu_mask_next(&e->pmu->cpus, -1), -1, error);
}

bool event_is_snapshot(const struct event_entry *entry)
{
	const char *file = strchr(entry->name, '/') + 1;

	return pmu_file_exists("%s/events/%.*s.snapshot", entry->pmu->path, (int)strlen(file) - 1,
			       file);
}

void option_event_parse(struct event_list *list, const struct event_names *names)
{
	const struct pmu *pmu = settings.pmu ? pmu_find(&names->pmus, settings.pmu) : NULL;
	const struct perf_event_attr *attr;
	struct event_error error;

	if (event_list_parse(list, names, settings.event, &error))
		die("%s", error.message);
	if (list->count > 1)
		die("--event takes one event, not '%s'", settings.event);
	attr = &list->events->event.attr;
	if (attr->pinned || attr->exclusive || attr->sample_period)
		die("--event takes no period, and neither of the modifiers D and e: the rules set them");
	if (pmu && !pmu->core && list->events->pmu != pmu)
		die("'%s' is not an event of the PMU '%s'", settings.event, settings.pmu);
	if (settings.counts && !list->events->on_core)
		die("--counts needs an event of a core PMU, and '%s' is none", settings.event);
	if (settings.counts && (attr->exclude_user || attr->exclude_host || attr->precise_ip ||
				(list->events->levels_given && !attr->exclude_kernel)))
		die("--counts counts user space alone, so '%s' may have no modifier but u",
		    settings.event);
}

static struct named_event *encode_for_target(const char *name)
{
	struct event_error error;
	struct named_event *named = case_event(name, &error);

	if (!named)
		case_skip("%s", error.message);
	if (named->on_core && named->pmu && named->pmu != target_pmu())
		case_skip("the event belongs to another core PMU");
	return named;
}

struct source *option_counted_source(void)
{
	if (!settings.counts)
		return NULL;
	if (!strcmp(settings.counts, "instructions"))
		return &source_instructions;
	if (!strcmp(settings.counts, "branches"))
		return &source_branches;
	return strcmp(settings.counts, "cycles") ? NULL : &source_cycles;
}

static const struct perf_event_attr *counted_attr(void)
{
	static const struct named_event *named;

	named = named ?: encode_for_target(settings.event);
	return &named->event.attr;
}

/* The exclude bits stay those of any hardware source. */
static void describe_counted(const struct source *source, struct event *e)
{
	const struct perf_event_attr *attr = counted_attr();

	e->attr.type = attr->type;
	e->attr.config = attr->config;
	e->attr.config1 = attr->config1;
	e->attr.config2 = attr->config2;
	e->attr.config3 = attr->config3;
	e->attr.exclude_guest = 1;
}

static void prepare_counted(const struct source *source)
{
	/* Now, while nothing counts. */
	counted_attr();
	prepare_hardware(source);
}

/* Tests tell the hardware sources apart by their addresses, so the event moves into one. */
static void replace_source(struct source *source)
{
	prepare_hardware = source->prepare;
	source->prepare = prepare_counted;
	source->describe = describe_counted;
	source->name = settings.event;
	source->type = PERF_TYPE_RAW;
	source->sysfs_names[0] = NULL;
}

void option_event_init(void)
{
	const struct named_event *e;
	static struct event_list list;

	if (settings.event_from_pmu) {
		source_event.name = settings.event;
		source_event.type = pmu_find(machine_pmus(), settings.pmu)->type;
	}
	if (!settings.event || settings.event_from_pmu)
		return;
	option_event_parse(&list, case_names());
	e = list.events;
	source_event.type = e->event.attr.type;
	source_event.config = e->event.attr.config;
	if (e->on_core)
		source_event.needs = &feature_hardware;
	/* The other core PMUs would only skip. */
	if (e->on_core && e->pmu && !settings.pmu)
		settings.pmu = e->pmu->name;
	source_event.name = settings.event;
	if (option_counted_source())
		replace_source(option_counted_source());
}

static void note_open_error(struct probe_result *result, const struct event_error *error)
{
	if (errno == ENOENT || errno == EACCES || errno == EPERM)
		probe_unsupported(result, "%s", error->message);
	else
		probe_broken(result, "%s", error->message);
}

/* The result's value says whether any event has opened. If one moves, the text is its name. */
static void try_event(const struct event_entry *entry, void *context)
{
	struct probe_result *result = context;
	struct event_error error;
	struct named_event *e;

	if (result->state == SUPPORTED || strcmp(entry->pmu->name, settings.pmu) != 0 ||
	    event_is_snapshot(entry) || strlen(entry->name) >= sizeof(result->text))
		return;
	e = case_event(entry->name, NULL);
	if (!e)
		return;
	if (case_event_open(e, &error)) {
		if (!result->value)
			note_open_error(result, &error);
		return;
	}
	event_close(&e->event);
	result->value = true;
	probe_unsupported(result, "each event of the PMU " STAYS_AT_ZERO);
	if (event_moves(&e->event)) {
		result->state = SUPPORTED;
		strcpy(result->text, entry->name);
	}
}

static void probe_moving_event(struct probe_result *result, const void *unused)
{
	probe_unsupported(result, "the PMU advertises no counting event: name one with --event");
	event_names_visit(case_names(), EVENT_SYSFS, try_event, result);
}

const struct named_event *option_event(void)
{
	struct probe_result result = { 0 };
	static struct named_event *named;
	struct event_error error;

	if (named)
		return named;
	require(source_event.needs);
	if (settings.event_from_pmu)
		result = *probe_once(probe_moving_event, NULL, -1);
	require_result(&result);
	named = encode_for_target(settings.event_from_pmu ? result.text : settings.event);
	if (case_event_open(named, &error))
		note_open_error(&result, &error);
	require_result(&result);
	event_close(&named->event);
	return named;
}

static void describe_event(const struct source *source, struct event *e)
{
	if (option_event()->event.pid)
		case_skip("the event counts no task, but only a whole CPU");
	e->attr = option_event()->event.attr;
}

/* A little of everything, so that most events see something. No source's workload sleeps. */
static void work_mixed(u64 iterations)
{
	for (const struct activity *a = activities; a < activities + ACTIVITIES; a++)
		if (!a->per_iteration[OF_SWITCHES])
			a->work(a->iterations);
	work_loop(iterations);
}

static u64 any_extra(u64 count)
{
	return ~0ULL;
}

/* option_event_init() fills in the rest. */
struct source source_event = {
	.needs = &feature_perf,
	.describe = describe_event,
	.work = work_mixed,
	.work_per_unit = 10000,
	.overcount = any_extra,
	.jitter = any_extra,
};
