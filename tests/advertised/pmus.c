// SPDX-License-Identifier: GPL-2.0
/*
 * Uncore and other non-core PMUs pass the basic checks of tests/common/counting.h with one of their sysfs
 * events, on the CPUs of their cpumask.
 */
#include "lib/source/named.h"
#include "tests/common/counting.h"
#include "lib/test.h"
#include "pmu/explain.h"
#include "pmu/file.h"

struct search {
	const struct pmu *pmu;
	struct named_event *opened;
	/* errno of the last failed open, or 0. */
	int open_errno;
	struct event failed_event;
	struct event_error error;
};

static bool opens(struct search *search, struct named_event *e, pid_t pid, int cpu)
{
	if (named_event_open(e, pid, cpu, -1, &search->error)) {
		search->open_errno = errno;
		search->failed_event = e->event;
		return false;
	}
	event_close(&e->event);
	search->opened = e;
	return true;
}

/* Such as POWER's vpa_dtl. The rules here are those of counting. */
static bool only_samples(const struct search *search)
{
	struct event e = search->failed_event;

	e.attr.sample_period = SEC;
	if (search->open_errno != EOPNOTSUPP ||
	    event_open_with_cpu(&e, cpu_mask_next(&search->pmu->cpus, -1)))
		return false;
	event_close(&e);
	return true;
}

static void try_event(const struct event_entry *entry, void *context)
{
	struct search *search = context;
	const struct pmu *pmu = search->pmu;
	struct named_event *e;
	const char *file;

	if (entry->pmu != pmu || search->opened)
		return;
	/* A .snapshot event, such as a temperature, is a gauge and not a counter. */
	file = strchr(entry->name, '/') + 1;
	if (pmu_file_exists("%s/events/%.*s.snapshot", pmu->path, (int)strlen(file) - 1, file))
		return;
	e = case_event(entry->name, NULL);
	if (e && (pmu->uncore || !opens(search, e, 0, -1)))
		opens(search, e, -1, cpu_mask_next(&pmu->cpus, -1));
}

static void expect_cpumask(const struct pmu *pmu, struct event *e)
{
	static char text[CPU_MASK_BITS * sizeof("8191")];
	struct cpu_mask listed;

	ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/cpumask", pmu->path));
	ASSERT_OK(cpu_mask_parse(&listed, text));
	EXPECT_VALUE(cpu_mask_count(&pmu->cpus), cpu_mask_count(&listed),
		     "the cpumask of %s lists only online CPUs", pmu->name);
	EXPECT_THAT(event_open(e), "%s has a cpumask, so it rejects per-task events", pmu->name);
	event_close(e);
	for_each_cpu_in(cpu, &pmu->cpus) {
		ASSERT_OK(event_open_with_cpu(e, cpu));
		event_close(e);
		if (settings.long_run || cpu == cpu_mask_next(&pmu->cpus, -1) ||
		    cpu_mask_next(&pmu->cpus, cpu) < 0)
			expect_counting_rules(e);
	}
}

static void expect_rules(const struct named_event *named)
{
	struct event e = named->event;

	if (named->pmu && named->pmu->uncore)
		expect_cpumask(named->pmu, &e);
	else
		expect_counting_rules(&e);
}

/* Such a PMU may advertise events, but counts nothing, and most run only with an AUX area. */
static bool only_traces(const struct pmu *pmu)
{
	static const char *const prefixes[] = { "arm_spe",  "cpum_sf",	 "cs_etm",
						"hisi_ptt", "intel_bts", "intel_pt" };
	long filters;

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (skip_prefix(pmu->name, prefixes[i]))
			return true;
	return !pmu_file_read_number(&filters, "%s/nr_addr_filters", pmu->path) && filters;
}

static bool is_of_kind(const struct pmu *pmu, const char *kind)
{
	if (pmu->core || only_traces(pmu) || !cpu_mask_count(&pmu->cpus))
		return false;
	if (!strcmp(pmu->name, "msr"))
		return !strcmp(kind, "msr");
	if (skip_prefix(pmu->name, "power"))
		return !strcmp(kind, "power");
	return !strcmp(kind, pmu->uncore ? "uncore" : "other");
}

FIXTURE(pmus) {};

FIXTURE_VARIANT(pmus)
{
	const char *kind;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(pmus, uncore) { "uncore" };
FIXTURE_VARIANT_ADD(pmus, msr) { "msr" };
FIXTURE_VARIANT_ADD(pmus, power) { "power" };
FIXTURE_VARIANT_ADD(pmus, other) { "other" };
FIXTURE_VARIANT_ADD(pmus, event) { NULL };
/* clang-format on */

FIXTURE_SETUP(pmus)
{
}

FIXTURE_TEARDOWN(pmus)
{
}

TEST_F(pmus, obey_the_basic_rules)
{
	const struct pmu_list *list = machine_pmus();
	char denied[256] = "";
	bool seen = false;

	if (!variant->kind) {
		expect_rules(option_event());
		return;
	}
	target_enter(false);
	for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++) {
		struct search search = { pmu };

		if (is_of_kind(pmu, variant->kind))
			event_names_visit(case_names(), EVENT_SYSFS, try_event, &search);
		if (!search.opened && only_samples(&search))
			continue;
		if (search.opened)
			expect_rules(search.opened);
		else if (search.open_errno == EACCES || search.open_errno == EPERM)
			snprintf(denied, sizeof(denied), "%s",
				 event_explain_open(&search.failed_event, search.open_errno));
		else if (search.open_errno)
			case_fail("no sysfs event of %s opens: %s", pmu->name,
				  search.error.message);
		seen |= search.opened || search.open_errno;
	}
	if (*denied)
		case_skip("%s", denied);
	if (!seen)
		case_skip("no %s PMU advertises a counting event: enable its driver",
			  variant->kind);
}

TEST_HARNESS_MAIN
