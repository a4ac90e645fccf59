/* SPDX-License-Identifier: GPL-2.0 */
/* A source is an event, a workload that generates a known number of it, and the error it may have. */
#ifndef LIB_SOURCE_SOURCE_H
#define LIB_SOURCE_SOURCE_H

#include "lib/check/expect.h"
#include "lib/require/require.h"
#include "lib/source/workload.h"

/* The end of a reason to skip. */
#define STAYS_AT_ZERO "stays at 0 in the suite's workloads, so no rule can be judged on it"

struct source {
	const char *name;
	unsigned int type;
	u64 config;
	const struct feature *needs;
	/* Fills in the attributes that are not constant. Optional. */
	void (*describe)(const struct source *source, struct event *e);
	/* Runs once in a case, before any event of the source counts. Optional. */
	void (*prepare)(const struct source *source);
	/* What a core PMU may call the event in sysfs. */
	const char *sysfs_names[3];

	/* A unit of work is work(@work_per_unit), and generates at least @per_unit events. */
	void (*work)(u64 amount);
	u64 work_per_unit, per_unit;
	/* What the case's overhead may add to @count. NULL for a source that counts exactly. */
	u64 (*overcount)(u64 count);
	/* How far two events may differ that count the same work. NULL for not at all. */
	u64 (*jitter)(u64 count);
	/* Adds the noise that may raise a count further. NULL if there is none. */
	void (*add_noise)(const struct source *source, struct bound *bound);
};

static inline bool source_is_hardware(const struct source *source)
{
	return source->needs->of_core_pmu;
}

static inline bool source_is_clock(const struct source *source)
{
	return source->work == work_spin;
}

/* Makes @e an event of @source: disabled, and for user space only. Tests use event_init_source(). */
void source_describe(const struct source *source, struct event *e);
/* A unit is less than a millisecond of work, and far more than the overhead of a test. */
void source_work(const struct source *source, unsigned int units);

/* What an event may read that has counted between @min and @max units of work. */
struct range source_range(const struct source *source, u64 min, u64 max);
u64 source_jitter(const struct source *source, u64 count);
/* For EXPECT_NOISY(): @range, or the range for @units, with the source's noise. */
struct bound source_bound(const struct source *source, struct range range);
struct bound count_bound(const struct source *source, u64 units);

#endif
