// SPDX-License-Identifier: GPL-2.0
#include <sys/resource.h>

#include "utils/pmu/tally.h"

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

static bool fits(const struct tally *tally, const struct group *group, const struct target *target)
{
	struct cpu_mask cpus = tally->cpus;

	if (group->pmu)
		cpu_mask_intersect(&cpus, &group->pmu->cpus);
	/* An uncore PMU counts for its whole package, whichever of its CPUs are asked for. */
	if (group->pmu && group->pmu->uncore)
		return cpu_mask_has(cpu_mask_count(&cpus) ? &cpus : &group->pmu->cpus, target->cpu);
	if (target->cpu >= 0)
		return cpu_mask_has(&cpus, target->cpu);
	if (group->pmu && tally->names.core)
		return group->pmu == tally->names.core;
	return group->portable || !target->is_repeat;
}

static void open_group(struct tally *tally, struct event_list *copy, const struct group *group,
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
			tally->totals[i].open = e;
		} else if (!tally->optional || (errno != ENOENT && errno != EOPNOTSUPP)) {
			fprintf(stderr, "pmu: %s\n", error.message);
			exit(EXIT_REFUSED);
		}
	}
}

static void open_target(struct tally *tally, struct target target)
{
	struct event_list copy = { 0 };
	struct group group;

	for (size_t i = 0; i < tally->list.count; i = group.end) {
		group = group_at(&tally->list, i);
		if (!fits(tally, &group, &target))
			continue;
		if (!copy.count) {
			parse_events(&copy, &tally->names, tally->text);
			APPEND(tally->copies, tally->copy_count, copy);
		}
		open_group(tally, &copy, &group, &target);
	}
}

static void open_task(struct tally *tally, pid_t task)
{
	const struct pmu_list *list = &tally->names.pmus;
	struct target target = { task, -1 };

	if (list->cores < 2)
		open_target(tally, target);
	for (size_t i = 0; list->cores > 1 && i < list->count; i++) {
		if (list->pmus[i].core) {
			tally->names.core = &list->pmus[i];
			open_target(tally, target);
			target.is_repeat = true;
		}
	}
}

void tally_parse(struct tally *tally)
{
	parse_events(&tally->list, &tally->names, tally->text);
	tally->totals = must(calloc(tally->list.count, sizeof(*tally->totals)));
}

void tally_open(struct tally *tally, pid_t task)
{
	struct rlimit files;

	/* Each event takes a file descriptor on each CPU. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
	if (!cpu_mask_count(&tally->cpus))
		open_task(tally, task);
	for_each_cpu_in(cpu, &tally->names.pmus.online) {
		event_names_use_cpu(&tally->names, cpu);
		open_target(tally, (struct target) { -1, cpu });
	}
	for (size_t i = 0; i < tally->list.count; i++)
		if (!tally->totals[i].open && !tally->optional)
			die("the PMU of '%s' has none of these CPUs",
			    tally->list.events[i].event.name);
}

static void for_each_leader(struct tally *tally, int (*change)(struct event *e), bool tasks_too)
{
	for (size_t c = 0; c < tally->copy_count; c++) {
		for (size_t i = 0; i < tally->list.count; i++) {
			struct event *e = &tally->copies[c].events[i].event;

			if (e->fd >= 0 && e->group_fd < 0 && (e->cpu >= 0 || tasks_too) &&
			    change(e))
				die("cannot enable or disable '%s': %s", e->name, strerror(errno));
		}
	}
}

void tally_start(struct tally *tally)
{
	for_each_leader(tally, event_enable, false);
}

static void add(struct total *total, struct event *e)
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
		event_scale(&total->result, &total->scaled);
	}
}

void tally_stop(struct tally *tally)
{
	for_each_leader(tally, event_disable, true);
	for (size_t c = 0; c < tally->copy_count; c++)
		for (size_t i = 0; i < tally->list.count; i++)
			if (tally->copies[c].events[i].event.fd >= 0)
				add(&tally->totals[i], &tally->copies[c].events[i].event);
}
