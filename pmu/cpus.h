/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of CPUs, large enough for any kernel; libc's cpu_set_t ends at 1024. */
#ifndef PMU_CPUS_H
#define PMU_CPUS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CPU_MASK_BITS 8192

/* Laid out as sched_setaffinity(2) expects. */
struct cpu_mask {
	unsigned long words[CPU_MASK_BITS / (8 * sizeof(unsigned long))];
};

/* Parses the kernel's cpulist format, "0-3,8". EINVAL: malformed. ERANGE: too large a number. */
int cpu_mask_parse(struct cpu_mask *mask, const char *list);
void cpu_mask_add(struct cpu_mask *mask, int cpu);
void cpu_mask_intersect(struct cpu_mask *mask, const struct cpu_mask *other);
bool cpu_mask_has(const struct cpu_mask *mask, int cpu);
int cpu_mask_count(const struct cpu_mask *mask);
/* The lowest CPU above @cpu, or -1. Start with -1. */
int cpu_mask_next(const struct cpu_mask *mask, int cpu);

#define for_each_cpu_in(cpu, mask) \
	for (int cpu = cpu_mask_next(mask, -1); cpu >= 0; cpu = cpu_mask_next(mask, cpu))

#ifdef __cplusplus
}
#endif

#endif
