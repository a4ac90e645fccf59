/* SPDX-License-Identifier: GPL-2.0 */
/* A list of events, opened wherever each can count, and added up. */
#ifndef UTILS_PMU_EVLIST_H
#define UTILS_PMU_EVLIST_H

#include "utils/pmu/tool.h"

#define EXIT_OPEN_FAILED 1

/* One event, summed over all CPUs and core PMUs. */
struct total {
	/* One of its open instances. NULL if an optional event has none. */
	const struct named_event *open;
	struct event_result result;
	/* The count, scaled by time_enabled / time_running. */
	u64 scaled;
};

struct evlist {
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
void evlist_parse(struct evlist *evlist);
/* The task's events have enable_on_exec. Exits with EXIT_OPEN_FAILED if one fails to open. */
void evlist_open(struct evlist *evlist, pid_t task);
void evlist_enable(struct evlist *evlist);
/* Fills in the totals. */
void evlist_disable_and_read(struct evlist *evlist);

#endif
