/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counters that are opened by name, and enabled, disabled and read together.
 *
 * Functions that can fail return -1 with errno set; EINVAL for an index that is out of range.
 * Threads may use separate sets at the same time.
 */
#ifndef PMU_SET_H
#define PMU_SET_H

#include <sys/types.h>

#include "pmu/error.h"

#ifdef __cplusplus
extern "C" {
#endif

enum counter_flags {
	/* All of the list is one group. Otherwise only braces make groups. */
	COUNTERS_GROUPED = 1 << 0,
	/* Adds "cycles" at the end, unless the list has that event. */
	COUNTERS_WITH_CYCLES = 1 << 1,
	/* Sets attr.inherit: counts the task's future threads and children too. */
	COUNTERS_INHERITED = 1 << 2,
};

struct counter_target {
	/* As perf_event_open(2) takes them. */
	pid_t pid;
	int cpu;
	/* An open event whose group all the counters join, or -1. */
	int leader_fd;
	unsigned int flags;
};

/* Task 0 is the calling thread. */
struct counter_target counters_of_task(pid_t task, unsigned int flags);
struct counter_target counters_on_cpu(int cpu, unsigned int flags);

struct counter_reading {
	/* Valid until the set is closed. The unit of a plain number of events is empty. */
	const char *name, *unit;
	/* Since the last reset. The times are in ns, and are those of the counter's group. */
	unsigned long long value, enabled, running;
	/* The value in @unit, scaled by enabled / running. NaN if it was enabled but never ran. */
	double amount;
};

struct counter_set;

/*
 * @events is a list as in <pmu/name.h>. The counters start disabled, except that those under an
 * existing leader follow that leader. On failure nothing stays open, and *@set is NULL.
 */
int counter_set_open(struct counter_set **set, const char *events, struct counter_target target,
		     struct event_error *error);
/* Accepts NULL. */
void counter_set_close(struct counter_set *set);

size_t counter_set_size(const struct counter_set *set);
/* The index of the first counter of this name, ignoring case. ENOENT: there is none. */
ssize_t counter_set_find(const struct counter_set *set, const char *name);
/* The counter's file descriptor, owned by the set. Another set can use it as leader_fd. */
int counter_fd(const struct counter_set *set, size_t index);

int counter_set_enable(struct counter_set *set);
int counter_set_disable(struct counter_set *set);
/* Unlike PERF_EVENT_IOC_RESET, this clears the times too, and the counts of exited children. */
int counter_set_reset(struct counter_set *set);
/* Reads each group once. Returns the number of counters. ERANGE: that is more than @capacity. */
ssize_t counter_set_snapshot(struct counter_set *set, struct counter_reading *readings,
			     size_t capacity);

/* One counter. A sibling counts only while its leader is enabled too. */
int counter_enable(struct counter_set *set, size_t index);
int counter_disable(struct counter_set *set, size_t index);
int counter_reset(struct counter_set *set, size_t index);
int counter_read(struct counter_set *set, size_t index, struct counter_reading *reading);
int counter_read_value(struct counter_set *set, size_t index, unsigned long long *value);

#ifdef __cplusplus
}
#endif

#endif
