/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Checks that explain themselves. Each EXPECT takes the rule that it checks, as a printf format,
 * and returns whether it held. An ASSERT ends the case. All work in helpers and child tasks too.
 */
#ifndef LIB_EXPECT_H
#define LIB_EXPECT_H

#include "lib/bounds.h"
#include "pmu/event.h"

struct site {
	const char *file;
	int line;
	/* The expression under test. */
	const char *text;
};

#define SITE(text) (&(const struct site) { __FILE__, __LINE__, text })

/* @call returns -1 and sets errno when it fails. Gives its result. */
#define ASSERT_OK(call) expect_success(SITE(#call), (event_take_failed(), (long)(call)))

/* @call fails with exactly this errno. */
#define EXPECT_ERRNO(call, error, ...) expect_errno(SITE(#call), (long)(call), error, __VA_ARGS__)

#define EXPECT_THAT(condition, ...) expect_that(SITE(#condition), condition, __VA_ARGS__)

#define EXPECT_RANGE(value, least, most, ...) \
	expect_range(SITE(#value), NULL, value, (struct range) { least, most }, false, __VA_ARGS__)
#define EXPECT_EXACT(value, expected, ...) \
	expect_range(SITE(#value), NULL, value, exactly(expected), false, __VA_ARGS__)

/* The same for a field of an event's last reading. A failure reports the event. */
#define EXPECT_RESULT_IN(e, field, range, ...) \
	expect_range(SITE(#e ": " #field), e, (e)->result.field, range, false, __VA_ARGS__)
#define EXPECT_RESULT(e, field, expected, ...)                                             \
	expect_range(SITE(#e ": " #field), e, (e)->result.field, exactly(expected), false, \
		     __VA_ARGS__)

/* The event of a source has counted this many units of its work, and at most the noise besides. */
#define EXPECT_COUNT(e, units, ...) \
	EXPECT_COUNT_IN(e, (e)->result.value, source_range(source_of(e), units, units), __VA_ARGS__)
/* The same for a figure derived from the event's counts. */
#define EXPECT_COUNT_IN(e, count, range, ...) \
	expect_range(SITE(#e ": count"), e, count, range, !source_of(e)->exact, __VA_ARGS__)
/* For any other figure that noise can only raise. See LEAST_OF. */
#define EXPECT_NOISY(e, value, range, ...) \
	expect_range(SITE(#value), e, value, range, true, __VA_ARGS__)

static inline struct range exactly(u64 value)
{
	return (struct range) { value, value };
}

static inline struct range between(u64 least, u64 most)
{
	return (struct range) { least, most };
}

/* a - b, but not below zero. */
static inline u64 less(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

static inline u64 distance(u64 a, u64 b)
{
	return MAX(a, b) - MIN(a, b);
}

/* "&self->leader" reads better as "leader". */
const char *site_subject(const char *text);

#define RANGE_TEXT 64
/* "5", "5 to 6" or "at least 5", in RANGE_TEXT bytes. */
void range_describe(char *text, struct range range);

/* Returns @result. */
long expect_success(const struct site *site, long result);
__printf(4, 5) bool expect_errno(const struct site *site, long result, int error, const char *rule,
				 ...);
__printf(3, 4) bool expect_that(const struct site *site, bool holds, const char *rule, ...);
__printf(6, 7) bool expect_range(const struct site *site, const struct event *e, u64 value,
				 struct range range, bool noisy, const char *rule, ...);
/* Counts a check of the kernel's harness. */
void expect_count_check(bool failed);

#endif
