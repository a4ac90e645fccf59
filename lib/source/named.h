/* SPDX-License-Identifier: GPL-2.0 */
/* Events by name, and the source that --event names. */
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

/* Parses --event into @list. Dies unless it is one event that the rules can use. */
void option_event_parse(struct event_list *list, const struct event_names *names);
/* Before a binary's first case. Dies on a bad name. */
void option_event_init(void);
/* The event of --event, with attributes that open here. Ends the case if there are none. */
const struct named_event *option_event(void);

#endif
