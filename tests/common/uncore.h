/* SPDX-License-Identifier: GPL-2.0 */
/* An event of whichever uncore PMU the machine has. */
#ifndef TESTS_COMMON_UNCORE_H
#define TESTS_COMMON_UNCORE_H

#include "tests/common/test_pmu.h"

struct uncore {
	const struct pmu *pmu;
	/* Disabled, and not open. */
	struct event e;
	/* The last CPU of the cpumask. */
	int cpu;
};

/* Takes the first counting event in sysfs that opens, or skips the case. */
void uncore_init_any(struct uncore *uncore);
/* An event of test_uncore that counts test_pmu_count(). Returns the CPU to open it on. */
int event_init_test_uncore(struct event *e);
/* The cpumask as it is now: hotplug changes it for good. It may list offline CPUs. */
struct cpu_mask uncore_cpumask(const struct pmu *pmu);

#endif
