/* SPDX-License-Identifier: GPL-2.0 */
/* What an event counts in each activity, and what it thus follows. A description, not a verdict. */
#ifndef LIB_SOURCE_PROFILE_H
#define LIB_SOURCE_PROFILE_H

#include "lib/source/activity.h"

struct profile {
	/* "counts exactly", "counts in proportion" or "moves". */
	const char *behaviour;
	/* The name of a quantity or of an activity, "most workloads" or "no workload". */
	const char *follows;
	/* What each activity's iterations add to the count, and to the time. */
	struct slope {
		double count, ns;
		bool is_linear;
	} slopes[ACTIVITIES];
};

/* @e is enabled, and moves. Where several quantities fit, as on an emulator, @expected comes first. */
struct profile event_profile(struct event *e, enum quantity expected);

#endif
