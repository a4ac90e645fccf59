// SPDX-License-Identifier: GPL-2.0
#include <sched.h>

#include "lib/base/settings.h"
#include "lib/case/case.h"
#include "lib/case/overhead.h"
#include "lib/check/expect.h"
#include "lib/require/neighbour.h"
#include "lib/require/target.h"
#include "pmu/file.h"

static struct pmu_list pmus;
static struct cpu_mask usable;
static const struct pmu *current_pmu;
static unsigned int later_cpus_of_pmu;
bool target_is_emulated;

/* Under KVM, QEMU's virt machine has the host's PMU, which counts mispredicted branches. */
static bool is_emulated_arm_pmu(const struct pmu *pmu)
{
	return pmu->core && !pmu_file_exists("%s/events/br_mis_pred", pmu->path) &&
	       pmu_file_exists("%s/firmware/devicetree/base/fw-cfg@9020000", settings.sysfs);
}

static __noreturn void reject_pmu(void)
{
	char names[800] = " none";
	size_t length = 0;

	for (int core = 1; core >= 0; core--)
		for (size_t i = 0; i < pmus.count && length < sizeof(names); i++)
			if (pmus.pmus[i].core == core)
				length += snprintf(names + length, sizeof(names) - length, " %s",
						   pmus.pmus[i].name);
	die("'%s' is not a core PMU, nor any other; this machine has:%s", settings.pmu, names);
}

void target_init(void)
{
	pmu_list_free(&pmus);
	/* A kernel without perf events has no PMUs to list, and its cases skip. */
	if (pmu_discover(&pmus, settings.sysfs) && errno != ENOENT)
		die("cannot read the PMUs in %s: %s", settings.sysfs, strerror(errno));
	if (sched_getaffinity(0, sizeof(usable), (cpu_set_t *)&usable))
		die("cannot read the affinity mask: %s", strerror(errno));
	target_is_emulated = settings.guest;
	for (size_t i = 0; i < pmus.count; i++)
		target_is_emulated |= is_emulated_arm_pmu(&pmus.pmus[i]);
	if (settings.pmu && !pmu_find(&pmus, settings.pmu))
		reject_pmu();
}

const struct pmu_list *machine_pmus(void)
{
	return &pmus;
}

const struct cpu_mask *usable_cpus(void)
{
	return &usable;
}

void move_to_cpu(pid_t task, int cpu)
{
	struct cpu_mask mask = { 0 };

	cpu_mask_add(&mask, cpu);
	overhead_add_calls(1);
	ASSERT_OK(sched_setaffinity(task, sizeof(mask), (cpu_set_t *)&mask));
}

static struct cpu_mask cpus_of(const struct pmu *pmu)
{
	struct cpu_mask mask = usable;

	if (pmu)
		cpu_mask_intersect(&mask, &pmu->cpus);
	return mask;
}

/* Counts one more target, and moves to it if it is this attempt's. */
static void offer(const struct pmu *pmu, int cpu, unsigned int *count)
{
	later_cpus_of_pmu += pmu && pmu == current_pmu;
	if ((*count)++ != case_record->target)
		return;
	current_pmu = pmu;
	if (pmu)
		case_record->pmu = pmu->name;
	case_record->cpu = cpu;
	move_to_cpu(0, cpu);
	neighbour_start();
}

static unsigned int offer_core_pmus(void)
{
	const struct pmu *only = settings.pmu ? pmu_find(&pmus, settings.pmu) : NULL;
	unsigned int count = 0;

	for (const struct pmu *pmu = pmus.pmus; pmu < pmus.pmus + pmus.count; pmu++) {
		struct cpu_mask cpus = cpus_of(pmu);

		if (!pmu->core || (only && only->core && only != pmu))
			continue;
		for_each_cpu_in(cpu, &cpus)
			if (settings.long_run || cpu == cpu_mask_next(&cpus, -1) ||
			    cpu_mask_next(&cpus, cpu) < 0)
				offer(pmu, cpu, &count);
	}
	return count;
}

/* The name picks the CPU: the cases spread over all of them, and a rerun gets the same one. */
static unsigned int offer_any_cpu(void)
{
	unsigned int count = 0, pick = 0, index = 0;

	for (const char *c = case_name; *c; c++)
		pick += *c;
	pick %= cpu_mask_count(&usable);
	for_each_cpu_in(cpu, &usable)
		if (settings.long_run || index++ == pick)
			offer(NULL, cpu, &count);
	return count;
}

void target_enter(bool on_core_pmu)
{
	if (on_core_pmu && !current_pmu)
		case_record->targets = offer_core_pmus();
	else if (!on_core_pmu && case_record->cpu < 0)
		case_record->targets = offer_any_cpu();
}

int target_cpu(void)
{
	return case_record->cpu;
}

const struct pmu *target_pmu(void)
{
	return current_pmu;
}

void target_skip_pmu(const char *reason)
{
	case_record->skipped_targets = later_cpus_of_pmu;
	case_skip("%s", reason);
}

void target_need_arm_pmu(void)
{
	if (!skip_prefix(target_pmu()->name, "armv") ||
	    !pmu_file_exists("%s/format/rdpmc", target_pmu()->path))
		target_skip_pmu("needs Arm's PMUv3");
}

void target_need_x86_pmu(void)
{
	if (!pmu_file_exists("%s/rdpmc", target_pmu()->path))
		target_skip_pmu("needs Intel's or AMD's PMU");
}

int target_next_cpu(void)
{
	struct cpu_mask cpus = cpus_of(current_pmu);
	int next = cpu_mask_next(&cpus, target_cpu());

	overhead_add_calls(20);
	if (cpu_mask_count(&cpus) < 2)
		return -1;
	return next >= 0 ? next : cpu_mask_next(&cpus, -1);
}
