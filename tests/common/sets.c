// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/sets.h"

/* A call on a set makes one call for each of its counters. */
#define MAX_SET_SIZE 4

struct counter_set *set_of_source(const struct source *source, const char *list,
				  struct counter_target target)
{
	char name[EVENT_NAME_SIZE], *text = "";
	struct event_error error;
	struct counter_set *set;
	unsigned int count = 0;
	struct event e;

	event_init_source(&e, source);
	e.attr.exclude_guest = 1;
	ASSERT_OK(event_name_format(name, case_names(), &e.attr));
	for (; *list; list++) {
		text = *list == '@' ? xasprintf("%s%s", text, name) :
				      xasprintf("%s%c", text, *list);
		count += *list == '@';
	}
	source_need_events(source, count);
	if (counter_set_open(&set, text, target, &error))
		case_broken("%s", error.message);
	return set;
}

u64 set_value(struct counter_set *set, size_t index)
{
	u64 value;

	overhead_add_calls(MAX_SET_SIZE);
	ASSERT_OK(counter_read_value(set, index, &value));
	return value;
}
