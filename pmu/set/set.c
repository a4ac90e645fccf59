// SPDX-License-Identifier: GPL-2.0
/* Opening, closing, enabling and disabling a counter set. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "pmu/set/internal.h"
#include "pmu/user_read.h"

struct counter_target counters_of_task(pid_t task, unsigned int flags)
{
	return (struct counter_target) { .pid = task, .cpu = -1, .leader_fd = -1, .flags = flags };
}

struct counter_target counters_on_cpu(int cpu, unsigned int flags)
{
	return (struct counter_target) { .pid = -1, .cpu = cpu, .leader_fd = -1, .flags = flags };
}

static bool has_event(const struct event_list *list, const struct perf_event_attr *attr)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->events[i].event.attr.type == attr->type &&
		    list->events[i].event.attr.config == attr->config)
			return true;
	return false;
}

static int add_cycles(struct event_list *list, const struct event_names *names,
		      struct event_error *error)
{
	struct named_event *events;
	struct event_list cycles;

	if (event_list_parse(&cycles, names, "cycles", error))
		return -1;
	if (has_event(list, &cycles.events->event.attr)) {
		event_list_free(&cycles);
		return 0;
	}
	events = realloc(list->events, (list->count + 1) * sizeof(*events));
	if (events) {
		list->events = events;
		events[list->count] = cycles.events[--cycles.count];
		events[list->count].leader = list->count;
		list->count++;
	}
	event_list_free(&cycles);
	return events ? 0 : event_error_no_memory(error, "cycles");
}

static void find_groups(struct counter_set *set, bool is_one_group)
{
	for (size_t i = set->list.count; i--;) {
		struct counter *counter = &set->counters[i];
		bool is_last = i + 1 == set->list.count;

		counter->first = is_one_group ? 0 : set->list.events[i].leader;
		counter->end =
			!is_last && counter[1].first == counter->first ? counter[1].end : i + 1;
	}
}

static bool is_leader(const struct counter_set *set, size_t index)
{
	return set->counters[index].first == index && !set->has_outer_leader;
}

static int open_counter(struct counter_set *set, size_t index, const struct counter_target *target,
			bool may_read_in_user_space, struct event_error *error)
{
	struct named_event *named = &set->list.events[index];
	struct counter *counter = &set->counters[index];
	bool is_alone = is_leader(set, index) && counter->end == index + 1;
	bool wants_page = may_read_in_user_space && named->on_core;
	struct event *e = &named->event;
	int group_fd = target->leader_fd;

	if (!set->has_outer_leader && counter->first != index)
		group_fd = set_event(set, counter->first)->fd;
	/* Reading the first member returns the whole group; the IDs identify our events. */
	if (!is_alone && counter->first == index)
		e->attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	e->attr.disabled = is_leader(set, index);
	e->attr.inherit = !!(target->flags & COUNTERS_INHERITED);
	if (wants_page)
		event_request_user_read(e);
	if (named_event_open(named, target->pid, target->cpu, group_fd, error))
		return -1;
	if (!is_alone && event_id(e, &counter->id))
		return event_error_refused(error, e->name, "PERF_EVENT_IOC_ID failed");
	/* Without the page, which the mlock limit may deny, reads are system calls. */
	if (wants_page)
		event_map_page(e);
	return 0;
}

static int fill(struct counter_set *set, const struct event_names *names, const char *events,
		const struct counter_target *target, struct event_error *error)
{
	/* On Arm, migrating to another core type during a user-space read would fault. */
	bool may_read_in_user_space = !target->pid && !(target->flags & COUNTERS_INHERITED) &&
				      !set->has_outer_leader && names->pmus.cores == 1;
	bool with_cycles = target->flags & COUNTERS_WITH_CYCLES;

	if ((*events || !with_cycles) && event_list_parse(&set->list, names, events, error))
		return -1;
	if (with_cycles && add_cycles(&set->list, names, error))
		return -1;
	set->counters = calloc(set->list.count + 1, sizeof(*set->counters));
	if (!set->counters)
		return event_error_no_memory(error, events);
	find_groups(set, set->has_outer_leader || target->flags & COUNTERS_GROUPED);
	for (size_t i = 0; i < set->list.count; i++)
		if (open_counter(set, i, target, may_read_in_user_space, error))
			return -1;
	return 0;
}

int counter_set_open(struct counter_set **set, const char *events, struct counter_target target,
		     struct event_error *error)
{
	struct event_names names;
	int result, saved;

	*set = calloc(1, sizeof(**set));
	if (!*set)
		return event_error_no_memory(error, events);
	(*set)->has_outer_leader = target.leader_fd >= 0;
	event_names_init(&names, NULL);
	event_names_use_cpu(&names, target.cpu < 0 && !target.pid ? sched_getcpu() : target.cpu);
	result = fill(*set, &names, events, &target, error);
	saved = errno;
	event_names_free(&names);
	/* The failed event is about to be moved or freed. */
	event_take_failed();
	if (result) {
		counter_set_close(*set);
		*set = NULL;
	}
	errno = saved;
	return result;
}

void counter_set_close(struct counter_set *set)
{
	if (!set)
		return;
	event_list_free(&set->list);
	free(set->counters);
	free(set);
}

size_t counter_set_size(const struct counter_set *set)
{
	return set->list.count;
}

ssize_t counter_set_find(const struct counter_set *set, const char *name)
{
	for (size_t i = 0; i < set->list.count; i++)
		if (!strcasecmp(set_event(set, i)->name, name))
			return i;
	return fail_with(ENOENT);
}

int counter_fd(const struct counter_set *set, size_t index)
{
	return set_check_index(set, index) ? -1 : set_event(set, index)->fd;
}

int counter_enable(struct counter_set *set, size_t index)
{
	if (set_check_index(set, index) || event_enable(set_event(set, index)))
		return -1;
	set->counters[index].switched_off = false;
	return 0;
}

int counter_disable(struct counter_set *set, size_t index)
{
	if (set_check_index(set, index) || event_disable(set_event(set, index)))
		return -1;
	set->counters[index].switched_off = true;
	return 0;
}

/* Backwards, so that a group's siblings are ready when its leader starts them all at once. */
int counter_set_enable(struct counter_set *set)
{
	for (size_t i = set->list.count; i--;)
		if ((is_leader(set, i) || set->counters[i].switched_off) && counter_enable(set, i))
			return -1;
	return 0;
}

int counter_set_disable(struct counter_set *set)
{
	for (size_t i = 0; i < set->list.count; i++)
		if ((is_leader(set, i) || set->has_outer_leader) && counter_disable(set, i))
			return -1;
	return 0;
}
