/* SPDX-License-Identifier: GPL-2.0 */
/* The features that need no source. */
#ifndef LIB_REQUIRE_FEATURES_H
#define LIB_REQUIRE_FEATURES_H

#include "lib/require/require.h"

extern const struct feature feature_perf, feature_cpu_wide, feature_kernel_counting;
extern const struct feature feature_registers, feature_interrupted_registers;
extern const struct feature feature_smp, feature_intrusive, feature_long;

/* A second CPU, of the same PMU. Skips the case if there is none. */
int target_other_cpu(void);

#endif
