/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of Intel's topdown metrics share. */
#ifndef TESTS_COMMON_INTEL_TOPDOWN_H
#define TESTS_COMMON_INTEL_TOPDOWN_H

#include "lib/check/expect.h"

#define METRICS 4
/* PERF_METRICS has 8 bits for each share. */
#define METRIC_STEPS 255

/* Disabled slots, and the enabled METRICS of the first level, retiring first. All are user-only. */
void init_topdown(struct event *members);
/* Checks the last reads of such a group. */
void expect_metrics_sum(const struct event *slots);
/* What another measurement of the slots for each cycle may give. */
struct range same_width(u64 width);

#endif
