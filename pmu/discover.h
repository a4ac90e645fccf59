/* SPDX-License-Identifier: GPL-2.0 */
/* The machine's PMUs, as sysfs describes them. */
#ifndef PMU_DISCOVER_H
#define PMU_DISCOVER_H

#include <linux/perf_event.h>
#include <stddef.h>

#include "pmu/cpus.h"

#ifdef __cplusplus
extern "C" {
#endif

struct pmu {
	/* Its directory in sysfs, of which @name is the last part. */
	char *path;
	const char *name;
	unsigned int type;
	/* Whether it is the processor's own PMU, which counts cycles and instructions. */
	bool core;
	/* It supports only CPU-wide events, on the CPUs of its cpumask. */
	bool uncore;
	/* The online CPUs on which its events open. */
	struct cpu_mask cpus;
};

struct pmu_list {
	/* Sorted by name. */
	struct pmu *pmus;
	size_t count;
	/* How many are core PMUs. A hybrid machine has more than one. */
	size_t cores;
	struct cpu_mask online;
};

/* @sysfs is where sysfs is mounted, usually "/sys". On failure @list is empty. */
int pmu_discover(struct pmu_list *list, const char *sysfs);
void pmu_list_free(struct pmu_list *list);
/* NULL if there is none. */
const struct pmu *pmu_find(const struct pmu_list *list, const char *name);

/* The attr.config that binds a generic hardware or cache event to one core PMU. */
unsigned long long pmu_generic_config(const struct pmu_list *list, const struct pmu *pmu,
				      unsigned long long config);
/* Binds such an event, with an encoding that the PMU's driver accepts on every kernel. */
void pmu_bind_generic(const struct pmu_list *list, const struct pmu *pmu,
		      struct perf_event_attr *attr);
/* The PMU that would count the event. NULL if there is none, or more than one. */
const struct pmu *pmu_of_event(const struct pmu_list *list, const struct perf_event_attr *attr);

#ifdef __cplusplus
}
#endif

#endif
