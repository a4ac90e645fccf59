/* SPDX-License-Identifier: GPL-2.0 */
/* PERF_COUNT_SW_DUMMY events, which count nothing. */
#ifndef LIB_BASE_DUMMY_H
#define LIB_BASE_DUMMY_H

#include "pmu/event.h"

/* An enabled event with the flags and fields of @attr. */
static inline void event_init_dummy_with(struct event *e, const struct perf_event_attr *attr)
{
	event_init_named(e, 0, "dummy");
	e->attr = *attr;
	e->attr.size = sizeof(e->attr);
	e->attr.type = PERF_TYPE_SOFTWARE;
	e->attr.config = PERF_COUNT_SW_DUMMY;
	e->attr.exclude_kernel = 1;
	e->attr.exclude_hv = 1;
	e->attr.exclude_callchain_kernel = 1;
}

/* An enabled event that reads both times, and generates no record. */
static inline void event_init_dummy(struct event *e)
{
	static const struct perf_event_attr times = {
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING
	};

	event_init_dummy_with(e, &times);
}

#endif
