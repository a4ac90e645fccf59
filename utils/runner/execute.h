/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a plan's binaries on this kernel, and trusts none of them. */
#ifndef UTILS_RUNNER_EXECUTE_H
#define UTILS_RUNNER_EXECUTE_H

#include "utils/runner/plan.h"

/* Dies if the settings are wrong for this machine; else begins the report and fills it. */
void execute_plan(struct plan *plan, const char *tests_dir);

#endif
