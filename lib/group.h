/* SPDX-License-Identifier: GPL-2.0 */
/* Arrays of events. In a group, the first one leads. */
#ifndef LIB_GROUP_H
#define LIB_GROUP_H

#include "lib/source.h"

/* Each number below this is a read format of Linux 6.1. */
#define READ_FORMATS (2 * PERF_FORMAT_LOST)

/* A disabled leader and enabled siblings. Skips the case if so many cannot count at once. */
void group_init_source(struct event *members, unsigned int count, const struct source *source);
void group_open(struct event *members, unsigned int count);
/* Opens copies of @model for @task until one is refused, and counts them. @last may be NULL. */
unsigned int open_until_refused(const struct event *model, pid_t task, struct event *last);
/* One read for each event. */
void read_each(struct event *events, unsigned int count);
/* The same, and adds up the times for which they were enabled but had no counter. */
u64 read_waits(struct event *events, unsigned int count);

/*
 * When all of a task's events are inherited, a switch between it and its child swaps their
 * contexts, which is another path through the kernel. This opens one event that is not.
 */
void prevent_context_swap(void);

#endif
