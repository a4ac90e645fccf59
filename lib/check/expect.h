/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Checks. Each EXPECT ends with the rule that it checks, as a printf format, and returns whether it
 * held. An ASSERT ends the case. All work in helper functions and child tasks too.
 *
 * Only the EXPECT_NOISY family can void an attempt. Any other check fails the first time.
 */
#ifndef LIB_CHECK_EXPECT_H
#define LIB_CHECK_EXPECT_H

#include "lib/base/range.h"
#include "lib/check/site.h"
#include "lib/check/tolerance.h"
#include "pmu/event.h"

/* @call returns -1 and sets errno when it fails. Evaluates to its result. */
#define ASSERT_OK(call) assert_ok(SITE(#call), (event_take_failed(), (long)(call)))

/* @call fails with exactly this errno, or succeeds if @error is 0. */
#define EXPECT_ERRNO(call, error, ...) expect_errno(SITE(#call), (long)(call), error, __VA_ARGS__)

#define EXPECT_THAT(condition, ...) expect_that(SITE(#condition), condition, __VA_ARGS__)

/* @expected is a number, a struct range or a string. */
#define EXPECT_VALUE(value, expected, ...)               \
	IF_STRING(expected, expect_string, expect_range) \
	(SITE(#value), NULL, value, EXPECTED(expected), __VA_ARGS__)

/* The comma makes an array decay. */
#define IF_TYPE(x, type, yes, no) \
	__builtin_choose_expr(__builtin_types_compatible_p(typeof((void)0, x), type), yes, no)
#define IF_STRING(x, yes, no) IF_TYPE(x, char *, yes, IF_TYPE(x, const char *, yes, no))
#define EXPECTED(x) IF_STRING(x, as_string, IF_TYPE(x, struct range, as_range, exactly))(x)

/* The same for value, enabled or running of @e's last reading. A failure reports the event. */
#define EXPECT_RESULT(e, field, expected, ...) \
	expect_range(SITE(#e ": " #field), e, (e)->result.field, EXPECTED(expected), __VA_ARGS__)

/* The count and both times of @e's last reading equal those of @mark. */
#define EXPECT_FROZEN(e, mark, ...)                                       \
	((void)(EXPECT_RESULT(e, value, (mark).value, __VA_ARGS__) &&     \
		EXPECT_RESULT(e, enabled, (mark).enabled, __VA_ARGS__) && \
		EXPECT_RESULT(e, running, (mark).running, __VA_ARGS__)))
#define ZERO_RESULT ((struct event_result) { 0 })

/* A range, and how far outside it the noise of this attempt can have moved a value. */
struct bound {
	struct range range;
	u64 below, above;
	/* The evidence of that noise, independent of perf. */
	const char *evidence;
	/* The noise was measured in this attempt, and not only possible. */
	bool measured;
};

/*
 * A value that is outside the range by no more than the noise voids the attempt, and the case runs
 * again. It fails if it is further out. If it is outside in each of MAX_ATTEMPTS, it fails too, or
 * skips as too noisy if the noise was measured. @e may be NULL.
 */
#define EXPECT_NOISY(e, value, bound, ...) expect_noisy(SITE(#value), e, value, bound, __VA_ARGS__)

/* A time that covers @ns of work_spin(), and at most the rest of the time that was not sleep. */
struct bound time_bound(u64 ns);

/* @range, and @each on either side of it for every preemption or stall of the workload. */
struct bound preemption_bound(struct range range, u64 each);
/* A time in @range, off by at most the time for which work_spin() was stalled. */
struct bound stall_bound(struct range range);

static inline struct range as_range(struct range range)
{
	return range;
}

static inline const char *as_string(const char *text)
{
	return text;
}

long assert_ok(const struct site *site, long result);
__printf(4, 5) bool expect_errno(const struct site *site, long result, int error, const char *rule,
				 ...);
__printf(3, 4) bool expect_that(const struct site *site, bool holds, const char *rule, ...);
__printf(5, 6) bool expect_string(const struct site *site, const struct event *e, const char *text,
				  const char *expected, const char *rule, ...);
__printf(5, 6) bool expect_range(const struct site *site, const struct event *e, u64 value,
				 struct range range, const char *rule, ...);
__printf(5, 6) bool expect_noisy(const struct site *site, const struct event *e, u64 value,
				 struct bound bound, const char *rule, ...);
/* Counts a check that has printed its own failure. */
void expect_count_check(bool failed);

#endif
