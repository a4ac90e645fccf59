/* SPDX-License-Identifier: GPL-2.0 */
/* What every counting event obeys, whatever it counts and whether for a task or a CPU. */
#ifndef TESTS_COMMON_COUNTING_H
#define TESTS_COMMON_COUNTING_H

#include "pmu/event.h"

/* Enable, disable, reset and grouping. @model is disabled, and has opened with its pid and CPU. */
void expect_counting_rules(const struct event *model);

#endif
