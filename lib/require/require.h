/* SPDX-License-Identifier: GPL-2.0 */
/* What a case needs of the target. A missing feature skips the case; a broken one fails it. */
#ifndef LIB_REQUIRE_REQUIRE_H
#define LIB_REQUIRE_REQUIRE_H

#include "lib/case/case.h"

struct probe_result {
	enum {
		SUPPORTED,
		UNSUPPORTED,
		BROKEN
	} state;
	/* UNSUPPORTED only because another user holds the counters. */
	bool held;
	/* UNSUPPORTED on each CPU of the core PMU. */
	bool is_absent;
	u64 value;
	char text[160];
	/* The calls of the probe, for the report of a BROKEN one. */
	struct case_opens opens;
};

/* @result starts out as SUPPORTED. */
typedef void probe_fn(struct probe_result *result, const void *subject);

struct feature {
	/* As --require spells it. */
	const char *name;
	/* The feature that it depends on. */
	const struct feature *parent;
	probe_fn *probe;
	/* It belongs to a core PMU, so the case runs on each, and probes each CPU that it gets. */
	bool of_core_pmu;
};

/* Follows the function probe_NAME(). lib/harness/options.c lists the features for --require. */
#define DEFINE_FEATURE(id, ...) \
	const struct feature feature_##id = { .name = #id, .probe = probe_##id, __VA_ARGS__ }

/* Ends the case unless the target has the feature. */
#define REQUIRE(name) require(&feature_##name)
void require(const struct feature *feature);
/* Whether the target has it, for a case that can do without. It must depend on perf alone. */
#define HAVE(name) have(&feature_##name)
bool have(const struct feature *feature);
/* As REQUIRE(), for something that --require does not cover. */
void require_result(const struct probe_result *result);
/* Whether --require names @feature, or one that depends on it. */
bool is_required(const struct feature *feature);
/* Skips the case, or fails it if --require names @feature. */
__noreturn void skip_unless_required(const struct feature *feature, const char *reason);

/* Runs @probe once per run of a binary for each @subject and @cpu, inside the first case to ask. */
const struct probe_result *probe_once(probe_fn *probe, const void *subject, int cpu);
__printf(2, 3) void probe_unsupported(struct probe_result *result, const char *format, ...);
/* For a PMU that sysfs does not list. If sysfs is not mounted, that is the reason instead. */
void probe_missing_pmu(struct probe_result *result, const char *reason);
__printf(2, 3) void probe_broken(struct probe_result *result, const char *format, ...);

/* Has the probes that found something broken run again, as the defect may be intermittent. */
void probe_forget_broken(void);

/* Before the first case. */
void require_init(void);
/* Turns the skips for @feature, and for those that it depends on, into failures. */
void require_always(const struct feature *feature);

#endif
