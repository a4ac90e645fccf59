/* SPDX-License-Identifier: GPL-2.0 */
/* The cases of a run, in order, and the run's progress. */
#ifndef UTILS_RUNNER_PLAN_H
#define UTILS_RUNNER_PLAN_H

#include "utils/runner/name.h"

struct planned_case {
	char *name;
	bool excluded;
	/* Which of several guests runs it. */
	unsigned int job;
};

struct plan {
	struct planned_case *cases;
	size_t count;
	/* The first case without a result. */
	size_t next;
	bool announced;
	/* Why the run ends early, or NULL. */
	const char *bail_out;
};

/* The name of the current case, or NULL at the end. Reports the excluded ones on the way. */
const char *plan_current(struct plan *plan);
/* Reports that the current case starts, or is still running. */
void plan_announce(struct plan *plan);
/* Reports its result, one of KSFT_*. */
void plan_report_result(struct plan *plan, int code, const char *reason);
/* Fails it for something that its binary could not report. */
__printf(2, 3) void plan_fail(struct plan *plan, const char *format, ...);

#endif
