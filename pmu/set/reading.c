// SPDX-License-Identifier: GPL-2.0
/* Reading and resetting a counter set. */
#include <math.h>

#include "pmu/format.h"
#include "pmu/set/internal.h"
#include "pmu/user_read.h"

static bool read_in_user_space(struct counter_set *set, const struct counter *group)
{
	struct event *leader = set_event(set, group->first);
	const struct perf_event_mmap_page *page = leader->mmap_buffer;

	/* Only after a read is the page known to be in this process. */
	if (!page || event_read_user(leader) || !page->cap_user_time)
		return false;
	for (size_t i = group->first + 1; i < group->end; i++) {
		struct event *sibling = set_event(set, i);

		sibling->result = leader->result;
		if (event_read_user_value(sibling, &sibling->result.value))
			return false;
	}
	return true;
}

/* The kernel lists members in the order they were opened, perhaps with other sets' events. */
static __attribute__((noinline)) int read_whole_group(struct counter_set *set,
						      const struct counter *group)
{
	unsigned long long data[READ_FORMAT_MAX_SIZE / sizeof(unsigned long long)];
	struct event *first = set_event(set, group->first);
	ssize_t members = event_read_members(first, data);
	size_t next = group->first;

	if (members < 0)
		return -1;
	for (ssize_t i = 0; i < members && next < group->end; i++) {
		struct event_result *result = &set_event(set, next)->result;

		read_format_decode(first->attr.read_format, data, i, result);
		next += result->id == set->counters[next].id;
	}
	/* The group has been split up, as happens when its leader is closed. */
	return next == group->end ? 0 : fail_with(ECHILD);
}

/* Fills the results of the counter and of the rest of its group. */
static int read_group_of(struct counter_set *set, size_t index)
{
	const struct counter *group = &set->counters[index];
	struct event *first = set_event(set, group->first);

	if (read_in_user_space(set, group))
		return 0;
	if (first->attr.read_format & PERF_FORMAT_GROUP)
		return read_whole_group(set, group);
	return event_read(first);
}

static int read_all(struct counter_set *set)
{
	for (size_t i = 0; i < set->list.count; i = set->counters[i].end)
		if (read_group_of(set, i))
			return -1;
	return 0;
}

/* The user page's clock may be a tick behind the kernel's. */
static unsigned long long since(unsigned long long now, unsigned long long then)
{
	return now > then ? now - then : 0;
}

static void describe(const struct counter_set *set, size_t index, struct counter_reading *reading)
{
	const struct named_event *named = &set->list.events[index];
	const struct event_result *now = &named->event.result, *zero = &set->counters[index].zero;

	reading->name = named->event.name;
	reading->unit = named->unit;
	reading->value = since(now->value, zero->value);
	reading->enabled = since(now->enabled, zero->enabled);
	reading->running = since(now->running, zero->running);
	reading->amount = (double)reading->value * named->scale;
	if (reading->running < reading->enabled)
		reading->amount *=
			reading->running ? (double)reading->enabled / reading->running : NAN;
}

int counter_read(struct counter_set *set, size_t index, struct counter_reading *reading)
{
	if (set_check_index(set, index) || read_group_of(set, index))
		return -1;
	describe(set, index, reading);
	return 0;
}

int counter_read_value(struct counter_set *set, size_t index, unsigned long long *value)
{
	struct event *e;

	if (set_check_index(set, index))
		return -1;
	e = set_event(set, index);
	if ((!e->mmap_buffer || event_read_user_value(e, &e->result.value)) &&
	    read_group_of(set, index))
		return -1;
	*value = since(e->result.value, set->counters[index].zero.value);
	return 0;
}

ssize_t counter_set_snapshot(struct counter_set *set, struct counter_reading *readings,
			     size_t capacity)
{
	if (capacity < set->list.count)
		return fail_with(ERANGE);
	if (read_all(set))
		return -1;
	for (size_t i = 0; i < set->list.count; i++)
		describe(set, i, &readings[i]);
	return set->list.count;
}

int counter_reset(struct counter_set *set, size_t index)
{
	if (set_check_index(set, index) || read_group_of(set, index))
		return -1;
	set->counters[index].zero = set_event(set, index)->result;
	return 0;
}

int counter_set_reset(struct counter_set *set)
{
	if (read_all(set))
		return -1;
	for (size_t i = 0; i < set->list.count; i++)
		set->counters[i].zero = set_event(set, i)->result;
	return 0;
}
