/* SPDX-License-Identifier: GPL-2.0 */
/* Workloads that each stress one thing, for events whose count is not known. */
#ifndef LIB_SOURCE_ACTIVITY_H
#define LIB_SOURCE_ACTIVITY_H

#include "lib/base/util.h"
#include "pmu/event.h"

enum quantity {
	/* What a core retires. These are known only for an activity that is exact. */
	OF_INSTRUCTIONS,
	OF_BRANCHES,
	OF_LOADS,
	OF_STORES,
	/* These two are known for all. */
	OF_FAULTS,
	OF_SWITCHES,
	/* Time is measured. */
	OF_TIME,
	QUANTITIES
};

extern const char *const quantity_names[QUANTITIES];

struct activity {
	const char *name;
	void (*work)(u64 iterations);
	/* Enough for some microseconds. */
	u64 iterations;
	u64 per_iteration[OF_TIME];
};

#define ACTIVITIES 9
extern const struct activity activities[ACTIVITIES];

static inline bool activity_is_exact(const struct activity *activity)
{
	return activity->per_iteration[OF_INSTRUCTIONS];
}

/* Whether any activity moves an event like the closed @model, with its pid and CPU. */
bool event_moves(const struct event *model);

#endif
