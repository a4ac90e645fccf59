/* SPDX-License-Identifier: GPL-2.0 */
/* The inside of a counter set. Not installed. */
#ifndef PMU_SET_INTERNAL_H
#define PMU_SET_INTERNAL_H

#include "pmu/internal.h"
#include "pmu/name.h"
#include "pmu/set.h"

struct counter {
	/* The set's members of its group are those in [@first, @end). */
	size_t first, end;
	unsigned long long id;
	/*
	 * The reading at the last reset. PERF_EVENT_IOC_RESET would leave the times, and with a
	 * running counter it can put the user page off by the counter's range.
	 */
	struct event_result zero;
	bool switched_off;
};

struct counter_set {
	struct event_list list;
	struct counter *counters;
	bool has_outer_leader;
};

static inline struct event *set_event(const struct counter_set *set, size_t index)
{
	return &set->list.events[index].event;
}

static inline int set_check_index(const struct counter_set *set, size_t index)
{
	return index < set->list.count ? 0 : fail_with(EINVAL);
}

#endif
