// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"
#include "lib/case/case.h"
#include "lib/case/limits.h"
#include "lib/case/overhead.h"
#include "lib/case/trace.h"
#include "lib/check/expect.h"
#include "lib/check/values.h"
#include "pmu/explain.h"

#define MISMATCH "%s:%d: %s: expected %s, got %s; rule: %s"
/* The supervisor keeps only so many lines of a case. */
#define MAX_ATTRS 10

static bool check(bool holds)
{
	case_record->checks++;
	overhead_add_calls(1);
	return holds;
}

void expect_count_check(bool failed)
{
	if (!check(!failed))
		__atomic_fetch_add(&case_record->failures, 1, __ATOMIC_RELAXED);
}

static void report_event(const struct event *e)
{
	static struct perf_event_attr reported;

	if (!e)
		return;
	event_report(e);
	case_record->has_reported_attr |= case_record->failures == 1;
	if (case_record->failures <= MAX_ATTRS &&
	    memcmp(&reported, &e->attr, sizeof(reported)) != 0)
		event_report_attr(e);
	reported = e->attr;
}

static bool fail(const struct site *site, const struct event *e, const char *expected,
		 const char *got, const char *rule)
{
	case_fail(MISMATCH, site->file, site->line, site_subject(site->text), expected, got, rule);
	report_event(e);
	return false;
}

long assert_ok(const struct site *site, long result)
{
	int error = errno;
	const struct event *e;
	const char *why;

	overhead_add_calls(1);
	if (settings.trace)
		trace_test_call(site->file, site->line, site->text, result);
	if (result != -1)
		return result;
	e = event_take_failed();
	limits_skip_if_cause(error);
	if (e && e->fd < 0)
		why = event_explain_open(e, error);
	else if (e && error == ENODATA)
		why = "end of file: the event is in PERF_EVENT_STATE_ERROR";
	else
		why = strerror(error);
	case_fail("%s:%d: %s: expected success, got %s: %s", site->file, site->line, site->text,
		  errno_name(error), why);
	report_event(e);
	case_stop();
}

bool expect_errno(const struct site *site, long result, int error, const char *rule, ...)
{
	int got = result < 0 ? errno : 0;

	if (settings.trace)
		trace_test_call(site->file, site->line, site->text, result);
	if (check(got == error))
		return true;

	FORMAT_ARGS(text, rule);
	return fail(site, NULL, error ? errno_name(error) : "success",
		    got ? errno_name(got) : "success", text);
}

bool expect_that(const struct site *site, bool holds, const char *rule, ...)
{
	if (check(holds))
		return true;

	FORMAT_ARGS(text, rule);
	return fail(site, NULL, "true", "false", text);
}

bool expect_string(const struct site *site, const struct event *e, const char *got,
		   const char *expected, const char *rule, ...)
{
	if (check(!strcmp(got, expected)))
		return true;

	FORMAT_ARGS(text, rule);
	return fail(site, e, *expected ? expected : "\"\"", *got ? got : "\"\"", text);
}

static bool is_noise(u64 value, struct bound bound)
{
	if (case_record->failures || (case_record->last_attempt && !bound.measured))
		return false;
	return saturating_sub(bound.range.min, value) <= bound.below &&
	       saturating_sub(value, bound.range.max) <= bound.above;
}

static __printf(5, 0) bool check_bound(const struct site *site, const struct event *e, u64 value,
				       struct bound bound, const char *rule, va_list args)
{
	char expected[RANGE_TEXT], got[RANGE_TEXT], text[1024];

	if (!bound.range.min && bound.range.max == ~0ULL) {
		case_record->ignored_check = settings.event;
		overhead_add_calls(1);
		return true;
	}
	if (settings.trace)
		trace_test_value(site->file, site->line, site_subject(site->text), value,
				 bound.range);
	if (value_table)
		values_add(site, rule, args, e, value, bound.range);
	if (check(in_range(value, bound.range)))
		return true;

	vsnprintf(text, sizeof(text), rule, args);
	range_format(expected, bound.range);
	range_format(got, exactly(value));
	if (!is_noise(value, bound))
		return fail(site, e, expected, got, text);
	case_record->is_void = VOID_OUT_OF_BOUNDS;
	printf(VOID_PREFIX MISMATCH "; evidence: %s\n", site->file, site->line,
	       site_subject(site->text), expected, got, text, bound.evidence);
	case_stop();
}

bool expect_range(const struct site *site, const struct event *e, u64 value, struct range range,
		  const char *rule, ...)
{
	va_list args;
	bool holds;

	va_start(args, rule);
	holds = check_bound(site, e, value, (struct bound) { range }, rule, args);
	va_end(args);
	return holds;
}

bool expect_noisy(const struct site *site, const struct event *e, u64 value, struct bound bound,
		  const char *rule, ...)
{
	va_list args;
	bool holds;

	va_start(args, rule);
	holds = check_bound(site, e, value, bound, rule, args);
	va_end(args);
	return holds;
}

/* A task that is stalled on its way into a sleep stays on the CPU while its timer runs. */
struct bound time_bound(u64 ns)
{
	return (struct bound) {
		.range = between(ns, ns + overhead_ns()),
		.above = MIN(overhead.slept_ns, overhead.slept_ns / 2 + overhead.overslept_ns),
		.evidence = "the excess is within half of the sleep and its overrun",
	};
}

struct bound preemption_bound(struct range range, u64 each)
{
	u64 noise = overhead.preemptions * each;

	return (struct bound) { range, noise, noise, "the workload was preempted or stalled",
				true };
}

struct bound stall_bound(struct range range)
{
	return (struct bound) { range, overhead.stalled_ns, overhead.stalled_ns,
				"the workload was stalled", true };
}
