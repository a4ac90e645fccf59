/* SPDX-License-Identifier: GPL-2.0 */
/* Checks of a source's counts. */
#ifndef LIB_SOURCE_COUNT_H
#define LIB_SOURCE_COUNT_H

#include "lib/source/use.h"

/* @e has counted this many units of its source's work, and at most the overhead besides. */
#define EXPECT_NOISY_COUNT(e, units, ...)                                                        \
	expect_noisy(SITE(#e ": value"), e, (e)->result.value, count_bound(source_of(e), units), \
		     __VA_ARGS__)

/* Two members of one group have the same count, within the source's jitter, and the same times. */
#define EXPECT_NOISY_SAME(e, other, rule) expect_same(SITE(#e), e, other, rule)
void expect_same(const struct site *site, const struct event *e, const struct event *other,
		 const char *rule);

/* For EXPECT_NOISY(): @e's count is within @slack of another count, which has noise too. */
struct bound near_count(const struct event *e, u64 count, u64 slack);

/* Restarts the overhead accounting and reads @e, for checks of what it counts from now on. */
struct event_result read_mark(struct event *e);

#endif
