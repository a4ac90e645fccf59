/* SPDX-License-Identifier: GPL-2.0 */
/* A list of events, opened wherever each can count, and added up. */
#ifndef UTILS_PMU_TALLY_H
#define UTILS_PMU_TALLY_H

#include "utils/pmu/tool.h"

#define EXIT_REFUSED 1

/* One event, summed over all CPUs and core PMUs. */
struct total {
	/* One of its open instances. NULL if an optional event has none. */
	const struct named_event *open;
	struct event_result result;
	/* The count, scaled by time_enabled / time_running. */
	u64 scaled;
};

struct tally {
	struct event_names names;
	const char *text;
	/* Events that no PMU has are left out. */
	bool optional;
	/* Without any, the task is counted. */
	struct cpu_mask cpus;

	/* Never opened. @totals has the same order. */
	struct event_list list;
	struct total *totals;
	/* A copy of the list for each CPU, and for the task on each core PMU. */
	struct event_list *copies;
	size_t copy_count;
};

/* Dies on a bad name. */
void tally_parse(struct tally *tally);
/* The task's events have enable_on_exec. Exits with EXIT_REFUSED if one fails to open. */
void tally_open(struct tally *tally, pid_t task);
void tally_start(struct tally *tally);
/* Fills the totals. */
void tally_stop(struct tally *tally);

#endif
