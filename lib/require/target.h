/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The CPU and core PMU that a case runs on. The supervisor runs it once for each target, so no test
 * loops over them: a hardware case gets the first and last CPU of each core PMU, any other case one
 * CPU. With --long, both get every CPU.
 */
#ifndef LIB_REQUIRE_TARGET_H
#define LIB_REQUIRE_TARGET_H

#include "lib/base/util.h"
#include "pmu/discover.h"

/* Before the first case. Dies if the settings name a PMU that does not exist. */
void target_init(void);

/* The PMU is QEMU's, whether --vm or the user has started it. */
extern bool target_is_emulated;

const struct pmu_list *machine_pmus(void);
/* The online CPUs in the affinity mask that the binary started with. */
const struct cpu_mask *usable_cpus(void);

/* Pins the case, and so its future children. source_use() does this. */
void target_enter(bool on_core_pmu);
int target_cpu(void);
/* NULL unless the case is on a core PMU. */
const struct pmu *target_pmu(void);
/* Skips the case on each CPU of that PMU, without a run on the others. */
__noreturn void target_skip_pmu(const char *reason);
/* These skip the case unless that is Arm's architected PMU, or x86's. */
void target_need_arm_pmu(void);
void target_need_x86_pmu(void);
/* Another usable CPU of the same PMU, or -1. */
int target_next_cpu(void);

static inline bool target_has_other_cpu(void)
{
	return target_next_cpu() >= 0;
}

/* Task 0 is the caller, which has migrated when this returns. */
void move_to_cpu(pid_t task, int cpu);

#endif
