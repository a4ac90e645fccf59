/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the cases, and selects among them. */
#ifndef UTILS_RUNNER_CATALOG_H
#define UTILS_RUNNER_CATALOG_H

#include "utils/runner/options.h"
#include "utils/runner/plan.h"

/* Asks each @dir/AREA/BINARY for its cases. Dies if one fails to list them. */
void catalog_load(struct plan *plan, const char *dir);
/* The same for binaries of another machine, from the build's list of what their sources declare. */
void catalog_load_declared(struct plan *plan, const char *path);
/* Keeps the cases that match the patterns. Dies on one that matches nothing. */
void catalog_select(struct plan *plan, const struct options *options);

#endif
