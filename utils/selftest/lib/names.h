/* SPDX-License-Identifier: GPL-2.0 */
/* What must hold of any text, for the property test and the fuzzer. */
#ifndef UTILS_SELFTEST_LIB_NAMES_H
#define UTILS_SELFTEST_LIB_NAMES_H

#include <errno.h>
#include <string.h>

#include "pmu/name.h"

static inline bool prints_and_parses_back(const struct event_names *names, const struct event *e)
{
	char name[EVENT_NAME_SIZE];
	struct event_list again;
	bool same;

	if (event_name_format(name, names, &e->attr) || event_list_parse(&again, names, name, NULL))
		return false;
	same = again.count == 1 &&
	       !memcmp(again.events->event.attr_padding, e->attr_padding, sizeof(e->attr_padding));
	event_list_free(&again);
	return same;
}

/* Returns the property that @text breaks, or NULL. Adds the events that it names to @parsed. */
static inline const char *broken_property(const struct event_names *names, const char *text,
					  size_t *parsed)
{
	struct event_error error = { 0 };
	const char *broken = NULL;
	struct event_list list;

	if (event_list_parse(&list, names, text, &error)) {
		if (list.count || !errno || error.kind < EVENT_MALFORMED ||
		    error.kind > EVENT_CANNOT_ENCODE)
			return "a failure has its kind and errno, and leaves the list empty";
		return *error.message && !strchr(error.message, '\n') ? NULL :
									"an error is one line";
	}
	for (size_t i = 0; i < list.count; i++) {
		if (list.events[i].leader > i)
			broken = "a leader comes before its siblings";
		if (!prints_and_parses_back(names, &list.events[i].event))
			broken = "what is printed parses back to the same attributes";
	}
	*parsed += list.count;
	event_list_free(&list);
	return broken;
}

#endif
