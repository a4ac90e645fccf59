// SPDX-License-Identifier: GPL-2.0
#include "pmu/file.h"
#include "tests/common/uncore.h"

#define TEST_UNCORE_UNITS 1

static int last_cpu(const struct pmu *pmu)
{
	struct cpu_mask mask = uncore_cpumask(pmu);
	int last = -1;

	for_each_cpu_in(cpu, &mask)
		last = cpu;
	return last;
}

static void try_event(const struct event_entry *entry, void *context)
{
	const struct pmu *pmu = entry->pmu;
	struct uncore *uncore = context;
	struct named_event *named;
	struct event_error error;
	const char *file;

	if (uncore->pmu || !pmu || !pmu->uncore || !cpu_mask_count(&pmu->cpus))
		return;
	/* A .snapshot event is a gauge. */
	file = strchr(entry->name, '/') + 1;
	if (pmu_file_exists("%s/events/%.*s.snapshot", pmu->path, (int)strlen(file) - 1, file))
		return;
	uncore->cpu = last_cpu(pmu);
	named = case_event(entry->name, NULL);
	/* advertised/pmus fails if none opens. */
	if (!named || named_event_open(named, -1, uncore->cpu, -1, &error))
		return;
	event_close(&named->event);
	uncore->pmu = pmu;
	uncore->e = named->event;
}

void uncore_init_any(struct uncore *uncore)
{
	REQUIRE(cpu_wide);
	target_enter(false);
	uncore->pmu = NULL;
	event_names_visit(case_names(), EVENT_SYSFS, try_event, uncore);
	if (!uncore->pmu)
		case_skip("needs an uncore PMU, or " NEEDS_TEST_PMU);
}

int event_init_test_uncore(struct event *e)
{
	event_init_test_pmu(e, "test_uncore", TEST_UNCORE_UNITS);
	return last_cpu(pmu_find(machine_pmus(), e->name));
}

struct cpu_mask uncore_cpumask(const struct pmu *pmu)
{
	static char text[CPU_MASK_BITS * sizeof("8191")];
	struct cpu_mask mask;

	ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/cpumask", pmu->path));
	ASSERT_OK(cpu_mask_parse(&mask, text));
	return mask;
}
