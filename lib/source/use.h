/* SPDX-License-Identifier: GPL-2.0 */
/* Using a source in a case. */
#ifndef LIB_SOURCE_USE_H
#define LIB_SOURCE_USE_H

#include "lib/source/source.h"

/* Pins the case to a CPU, and ends it if @source is unsupported or broken. */
void source_use(const struct source *source);
/* Uses @source, and makes @e an event of it: disabled, and for user space only. */
void event_init_source(struct event *e, const struct source *source);
/* The source that @e was made from. */
const struct source *source_of(const struct event *e);
/* To be called in a task that has just forked or been forked. */
void source_prepare_task(void);

/* How many events of @source can count at once, up to MAX_COUNTERS. Found by running them. */
unsigned int source_capacity(const struct source *source);
/* Fails the case if one of @count events, multiplexed or not, would get a frozen counter. */
void source_need_working_counters(const struct source *source, unsigned int count);
/* Ends the case unless @count events of @source can count at once. */
void source_need_events(const struct source *source, unsigned int count);
/* Ends the case unless it may count @source for a whole CPU. */
void source_need_cpu_wide(const struct source *source);
/* Skips the case for source_event. For a rule that computes with @per_unit. */
void source_need_known_count(const struct source *source);

#endif
