/* SPDX-License-Identifier: GPL-2.0 */
/* What the case's core PMU advertises in sysfs. */
#ifndef TESTS_COMMON_CAPS_H
#define TESTS_COMMON_CAPS_H

/* The value of a file in the PMU's caps directory, or 0. Comes after source_use(). */
long pmu_capability(const char *name);
/* These skip the case without the feature. The second returns the depth of the stack. */
void need_pebs(void);
long need_lbr(void);

#endif
