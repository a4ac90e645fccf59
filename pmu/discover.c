// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pmu/discover.h"
#include "pmu/file.h"
#include "pmu/internal.h"

static int read_cpus(struct cpu_mask *mask, const char *dir, const char *file)
{
	/* The longest list has two CPUs out of every three. */
	char list[(CPU_MASK_BITS / 3 + 1) * sizeof("8190-8191")];

	if (pmu_file_read(list, sizeof(list), "%s/%s", dir, file))
		return -1;
	return cpu_mask_parse(mask, list);
}

/*
 * A core PMU that serves only some CPUs (Arm, Intel hybrid) lists them in "cpus". Otherwise
 * it is known by name. An uncore PMU lists in "cpumask" the CPUs to open its events on.
 */
static int describe(struct pmu *pmu, const struct cpu_mask *online)
{
	bool lists_cpus = pmu_file_exists("%s/cpus", pmu->path);
	long type;

	if (pmu_file_read_number(&type, "%s/type", pmu->path))
		return -1;
	pmu->type = type;
	pmu->name = strrchr(pmu->path, '/') + 1;
	pmu->core = lists_cpus || !strcmp(pmu->name, "cpu") || !strcmp(pmu->name, "cpum_cf");
	pmu->uncore = !pmu->core && pmu_file_exists("%s/cpumask", pmu->path);
	if (!lists_cpus && !pmu->uncore)
		pmu->cpus = *online;
	else if (read_cpus(&pmu->cpus, pmu->path, lists_cpus ? "cpus" : "cpumask"))
		return -1;
	cpu_mask_intersect(&pmu->cpus, online);
	return 0;
}

static int add_pmu(struct pmu_list *list, const char *devices, const char *name)
{
	struct pmu *pmu = &list->pmus[list->count];

	if (asprintf(&pmu->path, "%s/%s", devices, name) < 0)
		return -1;
	list->count++;
	if (describe(pmu, &list->online))
		return -1;
	list->cores += pmu->core;
	return 0;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

int pmu_discover(struct pmu_list *list, const char *sysfs)
{
	struct dirent **entries;
	char devices[PATH_MAX];
	int count, error;

	memset(list, 0, sizeof(*list));
	if (read_cpus(&list->online, sysfs, "devices/system/cpu/online"))
		return -1;
	snprintf(devices, sizeof(devices), "%s/bus/event_source/devices", sysfs);
	count = scandir(devices, &entries, is_visible, alphasort);
	if (count < 0)
		return -1;

	list->pmus = calloc(count + 1, sizeof(*list->pmus));
	list->count = 0;
	error = list->pmus ? 0 : ENOMEM;
	for (int i = 0; i < count; i++) {
		if (!error && add_pmu(list, devices, entries[i]->d_name))
			error = errno;
		free(entries[i]);
	}
	free(entries);
	if (!error)
		return 0;
	pmu_list_free(list);
	return fail_with(error);
}

void pmu_list_free(struct pmu_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->pmus[i].path);
	free(list->pmus);
	memset(list, 0, sizeof(*list));
}

const struct pmu *pmu_find(const struct pmu_list *list, const char *name)
{
	for (size_t i = 0; i < list->count; i++)
		if (!strcmp(list->pmus[i].name, name))
			return &list->pmus[i];
	return NULL;
}

unsigned long long pmu_generic_config(const struct pmu_list *list, const struct pmu *pmu,
				      unsigned long long config)
{
	if (list->cores < 2)
		return config;
	return config | (unsigned long long)pmu->type << PERF_PMU_TYPE_SHIFT;
}

/* The code that an Arm or Apple PMU lists for a generic hardware event, or -1. */
static long long arm_code(const struct pmu *pmu, unsigned long long config)
{
	static const struct {
		const char *pmu_prefix;
		unsigned int config;
		const char *name;
	} names[] = {
		{ "", PERF_COUNT_HW_CPU_CYCLES, "cpu_cycles" },
		{ "", PERF_COUNT_HW_INSTRUCTIONS, "inst_retired" },
		{ "", PERF_COUNT_HW_CACHE_REFERENCES, "l1d_cache" },
		{ "", PERF_COUNT_HW_CACHE_MISSES, "l1d_cache_refill" },
		{ "", PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "br_retired" },
		{ "", PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "pc_write_retired" },
		{ "", PERF_COUNT_HW_BRANCH_MISSES, "br_mis_pred" },
		{ "", PERF_COUNT_HW_BUS_CYCLES, "bus_cycles" },
		{ "", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, "stall_frontend" },
		{ "", PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "stall_backend" },
		/* Intel has these names too. */
		{ "apple", PERF_COUNT_HW_CPU_CYCLES, "cycles" },
		{ "apple", PERF_COUNT_HW_INSTRUCTIONS, "instructions" },
	};
	const char prefix[] = "event=";
	char terms[64];

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (names[i].config == config &&
		    !strncmp(pmu->name, names[i].pmu_prefix, strlen(names[i].pmu_prefix)) &&
		    !pmu_file_read_event(terms, sizeof(terms), "%s/events/%s", pmu->path,
					 names[i].name) &&
		    !strncmp(terms, prefix, strlen(prefix)))
			return strtoll(terms + strlen(prefix), NULL, 0);
	return -1;
}

void pmu_bind_generic(const struct pmu_list *list, const struct pmu *pmu,
		      struct perf_event_attr *attr)
{
	long long code = -1;

	/* Before Linux 6.6, Arm's driver does not support the extended type in attr.config. */
	if (list->cores > 1 && attr->type == PERF_TYPE_HARDWARE)
		code = arm_code(pmu, attr->config);
	if (code >= 0) {
		attr->type = pmu->type;
		attr->config = code;
	} else {
		attr->config = pmu_generic_config(list, pmu, attr->config);
	}
}

const struct pmu *pmu_of_event(const struct pmu_list *list, const struct perf_event_attr *attr)
{
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	unsigned int type = generic ? attr->config >> PERF_PMU_TYPE_SHIFT : attr->type;
	bool any_core = generic ? !type : type == PERF_TYPE_RAW;

	for (size_t i = 0; i < list->count; i++)
		if (list->pmus[i].type == type ||
		    (any_core && list->cores == 1 && list->pmus[i].core))
			return &list->pmus[i];
	return NULL;
}
