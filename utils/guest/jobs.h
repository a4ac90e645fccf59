/* SPDX-License-Identifier: GPL-2.0 */
/* Shares a run out among guests. This is settled before they boot, so each stays deterministic. */
#ifndef UTILS_GUEST_JOBS_H
#define UTILS_GUEST_JOBS_H

#include "utils/runner/options.h"
#include "utils/runner/plan.h"

/* A boot costs about as much as this many cases. */
#define CASES_PER_BOOT 100

/* Sets the job of each pending case, and returns the number of jobs. The first case has job 0. */
unsigned int jobs_assign(struct plan *plan, const struct options *options);

#endif
