/* SPDX-License-Identifier: GPL-2.0 */
/* --shell: a guest that runs the user's commands instead of a plan. */
#ifndef UTILS_GUEST_SHELL_H
#define UTILS_GUEST_SHELL_H

#include "utils/runner/options.h"
#include "utils/runner/plan.h"

/* After guest_prepare(). The guest has the binaries of @plan. Returns the exit status. */
int guest_shell(const struct plan *plan, const struct options *options);

#endif
