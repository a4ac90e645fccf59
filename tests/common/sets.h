/* SPDX-License-Identifier: GPL-2.0 */
/* Counter sets of a source's events. */
#ifndef TESTS_COMMON_SETS_H
#define TESTS_COMMON_SETS_H

#include "lib/check/expect.h"
#include "lib/source/source.h"
#include "pmu/set.h"

/* A set is the same for every event, so one source of each kind stands for all. */
#define SET_SOURCES(X, f) X(f, instructions) X(f, page_faults)

/* Opens @list, in which each "@" is an event of @source. */
struct counter_set *set_of_source(const struct source *source, const char *list,
				  struct counter_target target);

/* The unscaled value of one counter. */
u64 set_value(struct counter_set *set, size_t index);

#endif
