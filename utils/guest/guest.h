/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a plan in QEMU guests. */
#ifndef UTILS_GUEST_GUEST_H
#define UTILS_GUEST_GUEST_H

#include "utils/runner/options.h"
#include "utils/runner/plan.h"

/* After guest_prepare(). Dies if the guest does not start; else begins the report and fills it. */
void guest_execute_plan(struct plan *plan, const struct options *options);

#endif
