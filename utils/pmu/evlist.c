// SPDX-License-Identifier: GPL-2.0
#include <sys/resource.h>

#include "utils/pmu/evlist.h"

struct target {
	pid_t task;
	int cpu;
	/* The task's events are already open on another core PMU. */
	bool is_repeat;
};

struct group {
	size_t first, end;
	/* The PMU that confines it to some CPUs, if any. */
	const struct pmu *pmu;
	bool portable;
};

static struct group group_at(const struct event_list *list, size_t first)
{
	struct group group = { first, first };

	for (; group.end < list->count && list->events[group.end].leader == first; group.end++) {
		const struct named_event *e = &list->events[group.end];

		group.portable |= e->portable;
		if (e->pmu && (e->pmu->uncore || (e->pmu->core && !e->portable)))
			group.pmu = e->pmu;
	}
	return group;
}

static bool fits(const struct evlist *evlist, const struct group *group,
		 const struct target *target)
{
	struct cpu_mask cpus = evlist->cpus;

	if (group->pmu)
		cpu_mask_intersect(&cpus, &group->pmu->cpus);
	/* An uncore PMU counts for its whole package, whichever of its CPUs are asked for. */
	if (group->pmu && group->pmu->uncore)
		return cpu_mask_has(cpu_mask_count(&cpus) ? &cpus : &group->pmu->cpus, target->cpu);
	if (target->cpu >= 0)
		return cpu_mask_has(&cpus, target->cpu);
	if (group->pmu && evlist->names.core)
		return group->pmu == evlist->names.core;
	return group->portable || !target->is_repeat;
}

static void open_group(struct evlist *evlist, struct event_list *copy, const struct group *group,
		       const struct target *target)
{
	for (size_t i = group->first; i < group->end; i++) {
		struct named_event *e = &copy->events[i];
		int leader_fd = copy->events[group->first].event.fd;
		struct event_error error;

		e->event.attr.disabled = i == group->first;
		e->event.attr.inherit = target->cpu < 0;
		e->event.attr.enable_on_exec = target->cpu < 0 && i == group->first;
		if (!named_event_open(e, target->task, target->cpu, leader_fd, &error)) {
			evlist->totals[i].open = e;
		} else if (!evlist->optional || (errno != ENOENT && errno != EOPNOTSUPP)) {
			fprintf(stderr, "pmu: %s\n", error.message);
			exit(EXIT_OPEN_FAILED);
		}
	}
}

static void open_target(struct evlist *evlist, struct target target)
{
	struct event_list copy = { 0 };
	struct group group;

	for (size_t i = 0; i < evlist->list.count; i = group.end) {
		group = group_at(&evlist->list, i);
		if (!fits(evlist, &group, &target))
			continue;
		if (!copy.count) {
			parse_events(&copy, &evlist->names, evlist->text);
			APPEND(evlist->copies, evlist->copy_count, copy);
		}
		open_group(evlist, &copy, &group, &target);
	}
}

static void open_task(struct evlist *evlist, pid_t task)
{
	const struct pmu_list *list = &evlist->names.pmus;
	struct target target = { task, -1 };

	if (list->cores < 2)
		open_target(evlist, target);
	for (size_t i = 0; list->cores > 1 && i < list->count; i++) {
		if (list->pmus[i].core) {
			evlist->names.core = &list->pmus[i];
			open_target(evlist, target);
			target.is_repeat = true;
		}
	}
}

void evlist_parse(struct evlist *evlist)
{
	parse_events(&evlist->list, &evlist->names, evlist->text);
	evlist->totals = must(calloc(evlist->list.count, sizeof(*evlist->totals)));
}

void evlist_open(struct evlist *evlist, pid_t task)
{
	struct rlimit files;

	/* Each event takes a file descriptor on each CPU. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
	if (!cpu_mask_count(&evlist->cpus))
		open_task(evlist, task);
	for_each_cpu_in(cpu, &evlist->names.pmus.online) {
		event_names_use_cpu(&evlist->names, cpu);
		open_target(evlist, (struct target) { -1, cpu });
	}
	for (size_t i = 0; i < evlist->list.count; i++)
		if (!evlist->totals[i].open && !evlist->optional)
			die("the PMU of '%s' has none of these CPUs",
			    evlist->list.events[i].event.name);
}

static void for_each_leader(struct evlist *evlist, int (*change)(struct event *e), bool tasks_too)
{
	for (size_t c = 0; c < evlist->copy_count; c++) {
		for (size_t i = 0; i < evlist->list.count; i++) {
			struct event *e = &evlist->copies[c].events[i].event;

			if (e->fd >= 0 && e->group_fd < 0 && (e->cpu >= 0 || tasks_too) &&
			    change(e))
				die("cannot enable or disable '%s': %s", e->name, strerror(errno));
		}
	}
}

void evlist_enable(struct evlist *evlist)
{
	for_each_leader(evlist, event_enable, false);
}

/* Its time_enabled includes the task's time on other kinds of core, where there is nothing to count. */
static bool is_on_some_cores(const struct evlist *evlist, size_t index)
{
	struct group group;

	if (evlist->names.pmus.cores < 2)
		return false;
	group = group_at(&evlist->list, evlist->list.events[index].leader);
	return group.pmu && group.pmu->core;
}

static void add(struct total *total, struct event *e, bool on_some_cores)
{
	u64 scaled = 0;

	/* A pinned event in error state has no valid count. */
	if (event_read(e) && errno != ENODATA)
		die("cannot read '%s': %s", e->name, strerror(errno));
	total->result.value += e->result.value;
	total->result.running += e->result.running;
	if (e->cpu >= 0) {
		total->result.enabled += e->result.enabled;
		event_scale(&e->result, &scaled);
		total->scaled += scaled;
	} else {
		/* The core PMUs split the task's time_enabled between them. */
		total->result.enabled = MAX(total->result.enabled, e->result.enabled);
		/* An event's time_enabled can miss time on another kind of core. */
		total->result.enabled = MAX(total->result.enabled, total->result.running);
		total->scaled = total->result.value;
		if (!on_some_cores)
			event_scale(&total->result, &total->scaled);
	}
}

void evlist_disable_and_read(struct evlist *evlist)
{
	for_each_leader(evlist, event_disable, true);
	for (size_t c = 0; c < evlist->copy_count; c++)
		for (size_t i = 0; i < evlist->list.count; i++)
			if (evlist->copies[c].events[i].event.fd >= 0)
				add(&evlist->totals[i], &evlist->copies[c].events[i].event,
				    is_on_some_cores(evlist, i));
}
