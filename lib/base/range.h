/* SPDX-License-Identifier: GPL-2.0 */
/* Closed ranges of expected values. */
#ifndef LIB_BASE_RANGE_H
#define LIB_BASE_RANGE_H

#include "lib/base/util.h"

struct range {
	u64 min, max;
};

static inline struct range between(u64 min, u64 max)
{
	return (struct range) { min, max };
}

static inline struct range exactly(u64 value)
{
	return between(value, value);
}

static inline struct range at_least(u64 min)
{
	return between(min, ~0ULL);
}

static inline struct range around(u64 value, u64 slack)
{
	return between(saturating_sub(value, slack), value + MIN(slack, ~value));
}

static inline bool in_range(u64 value, struct range range)
{
	return value >= range.min && value <= range.max;
}

#define RANGE_TEXT 64

/* "5", "5 to 6" or "at least 5". */
static inline const char *range_format(char text[RANGE_TEXT], struct range range)
{
	if (range.min == range.max)
		snprintf(text, RANGE_TEXT, "%llu", range.min);
	else if (range.max == ~0ULL)
		snprintf(text, RANGE_TEXT, "at least %llu", range.min);
	else
		snprintf(text, RANGE_TEXT, "%llu to %llu", range.min, range.max);
	return text;
}

#endif
