// SPDX-License-Identifier: GPL-2.0
#include "lib/case/case.h"
#include "lib/source/named.h"
#include "lib/require/target.h"
#include "lib/base/settings.h"
#include "lib/require/features.h"
#include "lib/source/hardware.h"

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

static __noreturn void case_open_failed(const struct event_error *error)
{
	if (errno == ENOENT || errno == EACCES || errno == EPERM)
		case_skip("%s", error->message);
	case_broken("%s", error->message);
}

void option_event_parse(struct event_list *list, const struct event_names *names)
{
	const struct perf_event_attr *attr;
	struct event_error error;

	if (event_list_parse(list, names, settings.event, &error))
		die("%s", error.message);
	if (list->count > 1)
		die("--event takes one event, not '%s'", settings.event);
	attr = &list->events->event.attr;
	if (attr->pinned || attr->exclusive || attr->sample_period)
		die("--event takes no period, and neither of the modifiers D and e: the rules set them");
}

void option_event_init(void)
{
	const struct named_event *e;
	static struct event_list list;

	if (!settings.event)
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
}

const struct named_event *option_event(void)
{
	static struct named_event *named;
	struct event_error error;
	bool per_task;

	if (named)
		return named;
	require(source_event.needs);
	named = case_event(settings.event, &error);
	if (!named)
		case_skip("%s", error.message);
	if (named->on_core && named->pmu && named->pmu != target_pmu())
		case_skip("the event belongs to another core PMU");
	per_task = !named->pmu || !named->pmu->uncore;
	if (named_event_open(named, per_task ? 0 : -1,
			     per_task ? -1 : cpu_mask_next(&named->pmu->cpus, -1), -1, &error))
		case_open_failed(&error);
	event_close(&named->event);
	return named;
}

static void describe_event(const struct source *source, struct event *e)
{
	if (option_event()->event.pid)
		case_skip("the event counts no task, but only a whole CPU");
	e->attr = option_event()->event.attr;
}

/* A little of everything, so that most events see something. */
static void work_mixed(u64 iterations)
{
	work_touch_pages(1);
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
