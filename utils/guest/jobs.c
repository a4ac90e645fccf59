// SPDX-License-Identifier: GPL-2.0
#include <sched.h>

#include "lib/base/settings.h"
#include "pmu/file.h"
#include "utils/guest/jobs.h"
#include "utils/guest/machine.h"

/* QEMU's own memory, beside the guest's. */
#define QEMU_MB 256
/* A guest gets at least this many parts of a short run, so that it is not left with the slow one. */
#define MIN_PARTS 4

/* The quota is that of a container. */
static u64 host_cores(void)
{
	u64 cores = 1, quota;
	char text[64], *period;
	cpu_set_t allowed;

	if (!sched_getaffinity(0, sizeof(allowed), &allowed))
		cores = CPU_COUNT(&allowed);
	if (pmu_file_read(text, sizeof(text), "/sys/fs/cgroup/cpu.max"))
		return cores;
	quota = strtoull(text, &period, 10);
	return quota ? MIN(cores, quota / MAX(strtoull(period, NULL, 10), 1)) : cores;
}

static u64 host_memory_mb(void)
{
	static const char *const limits[] = { "memory.max", "memory/memory.limit_in_bytes" };
	long kilobytes, limit;
	u64 megabytes;

	if (pmu_file_read_field(&kilobytes, "MemAvailable", "/proc/meminfo"))
		return 0;
	megabytes = kilobytes >> 10;
	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		if (!pmu_file_read_number(&limit, "/sys/fs/cgroup/%s", limits[i]))
			megabytes = MIN(megabytes, (u64)limit >> 20);
	return megabytes;
}

static u64 default_jobs(const struct options *options, size_t cases)
{
	u64 by_memory = host_memory_mb() / (machine_memory_mb(options) + QEMU_MB);
	u64 by_work = howmany(cases * settings.repeat, CASES_PER_BOOT);

	if (options->gdb || options->console || !machine_runs_beside_itself(options))
		return 1;
	return MIN(MIN(host_cores(), by_memory), by_work);
}

static unsigned int least_loaded(const size_t *loads, unsigned int jobs)
{
	unsigned int least = 0;

	for (unsigned int job = 1; job < jobs; job++)
		if (loads[job] < loads[least])
			least = job;
	return least;
}

/*
 * A binary stays in one guest if it can, as it probes the machine when it starts. The guests
 * advance through the plan side by side, so results come steadily.
 */
unsigned int jobs_assign(struct plan *plan, const struct options *options)
{
	size_t pending = 0, part = 0, max_part, *loads;
	unsigned int jobs, job = 0;
	const char *last = NULL;

	for (size_t i = plan->next; i < plan->count; i++)
		pending += !plan->cases[i].excluded;
	jobs = options->jobs ?: default_jobs(options, pending);
	jobs = MAX(MIN(jobs, pending), 1);
	max_part = pending / jobs / MIN_PARTS;
	loads = must(calloc(jobs, sizeof(*loads)));
	for (struct planned_case *c = plan->cases + plan->next; c < plan->cases + plan->count;
	     c++) {
		if (c->excluded)
			continue;
		if (!last || !in_same_binary(c->name, last) || part >= max_part) {
			job = least_loaded(loads, jobs);
			part = 0;
		}
		c->job = job;
		loads[job]++;
		part++;
		last = c->name;
	}
	free(loads);
	return jobs;
}
