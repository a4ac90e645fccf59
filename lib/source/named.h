/* SPDX-License-Identifier: GPL-2.0 */
/* Events by name, and the source that --event names or --pmu implies. */
#ifndef LIB_SOURCE_NAMED_H
#define LIB_SOURCE_NAMED_H

#include "lib/source/source.h"
#include "pmu/name.h"

/* The cases of this variant run with --event, and then no others do. */
#define EVENT_VARIANT "event"

/* Its count is unknown, so checks of a count are ignored. */
extern struct source source_event;

/* The machine's event names, without vendor events, for the case's core PMU. */
const struct event_names *case_names(void);
/* One disabled event. Returns NULL, and fills @error, if the name does not encode. */
struct named_event *case_event(const char *name, struct event_error *error);
/* Opens @e for the caller, or for a whole CPU if its PMU counts no task. */
int case_event_open(struct named_event *e, struct event_error *error);
/* Whether a sysfs event is a gauge, such as a temperature, and not a counter. */
bool event_is_snapshot(const struct event_entry *entry);

/* Parses --event into @list. Dies unless it is one event that the rules can use. */
void option_event_parse(struct event_list *list, const struct event_names *names);
/* Before a binary's first case. Dies on a bad name. */
void option_event_init(void);
/*
 * The event of --event, or one of --pmu's that moves, with attributes that open here. Ends the case
 * if there is none.
 */
const struct named_event *option_event(void);
/* The hardware source whose place the event takes with --counts, or NULL. */
struct source *option_counted_source(void);

#endif
