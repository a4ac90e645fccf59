// SPDX-License-Identifier: GPL-2.0
/*
 * Uncore and other non-core PMUs pass the basic checks of tests/common/counting.h with one of their sysfs
 * events that moves, on the CPUs of their cpumask.
 */
#include "lib/source/activity.h"
#include "lib/source/named.h"
#include "tests/common/counting.h"
#include "lib/test.h"
#include "pmu/explain.h"
#include "pmu/file.h"

/* A server has hundreds of PMUs, and an event at 0 takes milliseconds. --pmu tries them all. */
#define MAX_AT_ZERO 2

struct search {
	const struct pmu *pmu;
	/* The last event that has opened, and whether it moves. */
	struct named_event *opened;
	bool moves;
	/* How many events have opened, and stayed at 0. */
	unsigned int at_zero;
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
	search->moves = event_moves(&e->event);
	search->at_zero += !search->moves;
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

	if (entry->pmu != pmu || search->moves || event_is_snapshot(entry) ||
	    search->at_zero == MAX_AT_ZERO)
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

static void expect_basic_rules(const struct named_event *named)
{
	struct event e = named->event;

	if (named->pmu && named->pmu->uncore)
		expect_cpumask(named->pmu, &e);
	else
		expect_counting_rules(&e);
}

static int open_like(struct event *e, const struct named_event *named, int group_fd)
{
	*e = named->event;
	e->attr.disabled = group_fd < 0;
	return event_open_with_options(e, e->pid, e->cpu, group_fd);
}

static void work(void)
{
	for (const struct activity *a = activities; a < activities + ACTIVITIES; a++)
		a->work(a->iterations);
}

/* A driver for a free-running counter must start each event at the counter's current value. */
static void expect_nesting(const struct named_event *named)
{
	struct event outer, inner;

	ASSERT_OK(open_like(&outer, named, -1));
	if (open_like(&inner, named, -1)) {
		EXPECT_THAT(errno == EBUSY || errno == ENOSPC || errno == EINVAL,
			    "a second event is rejected only for lack of a counter");
		event_close(&outer);
		return;
	}
	ASSERT_OK(event_enable(&outer));
	for (int interval = 0; interval < 2; interval++) {
		u64 outer_mark, inner_mark = read_mark(&inner).value;

		work();
		outer_mark = read_mark(&outer).value;
		ASSERT_OK(event_enable(&inner));
		work();
		ASSERT_OK(event_disable(&inner));
		work();
		ASSERT_OK(event_read(&inner));
		ASSERT_OK(event_read(&outer));
		if (outer.result.running != outer.result.enabled)
			break;
		EXPECT_VALUE(
			inner.result.value - inner_mark,
			between(0, outer.result.value - outer_mark),
			"an event counts no more than a like one that was enabled all the while");
	}
	event_close(&inner);
	event_close(&outer);
}

static void expect_group_read(const struct named_event *named)
{
	struct named_event model = *named;
	struct event members[2];
	u64 before;

	model.event.attr.read_format |= PERF_FORMAT_GROUP;
	ASSERT_OK(open_like(members, &model, -1));
	ASSERT_OK(event_enable(members));
	work();
	ASSERT_OK(event_read_group(members, 1));
	before = members->result.value;
	EXPECT_RESULT(members, running, between(1, members->result.enabled),
		      "a read with PERF_FORMAT_GROUP has the times of a running event");
	ASSERT_OK(event_disable(members));
	ASSERT_OK(event_read_group(members, 1));
	EXPECT_RESULT(members, value, between(before, ~0ULL >> 1),
		      "the count of a group read is monotonic");
	/* expect_counting_rules() judges a refusal. */
	if (!open_like(&members[1], named, members->fd)) {
		before = members->result.value;
		ASSERT_OK(event_read_group(members, 2));
		EXPECT_RESULT(members, value, before,
			      "a new sibling leaves the leader's count alone");
		EXPECT_RESULT(&members[1], value, 0, "a sibling that has never run reads 0");
		event_close(&members[1]);
	}
	event_close(members);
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

static void on_each_pmu(const char *kind, void (*expect_rules)(const struct named_event *named))
{
	const struct pmu_list *list = machine_pmus();
	bool seen = false, at_zero = false;
	char denied[256] = "";

	if (!kind) {
		expect_rules(option_event());
		if (!event_moves(&option_event()->event))
			case_skip("the event " STAYS_AT_ZERO);
		return;
	}
	target_enter(false);
	for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++) {
		struct search search = { pmu };

		if (is_of_kind(pmu, kind))
			event_names_visit(case_names(), EVENT_SYSFS, try_event, &search);
		at_zero |= search.at_zero;
		if (search.opened)
			expect_rules(search.opened);
		else if (search.open_errno == EACCES || search.open_errno == EPERM)
			snprintf(denied, sizeof(denied), "%s",
				 event_explain_open(&search.failed_event, search.open_errno));
		else if (search.open_errno && !only_samples(&search))
			case_fail("no sysfs event of %s opens: %s", pmu->name,
				  search.error.message);
		if (search.opened && !search.moves)
			printf("#   %s stays at 0, so its count is unchecked\n",
			       search.opened->event.name);
		seen |= search.moves;
	}
	if (*denied)
		case_skip("%s", denied);
	if (!seen && at_zero)
		case_skip("each event that was tried " STAYS_AT_ZERO);
	if (!seen)
		case_skip("no %s PMU advertises a counting event: enable its driver", kind);
}

TEST_F(pmus, obey_the_basic_rules)
{
	on_each_pmu(variant->kind, expect_basic_rules);
}

TEST_F(pmus, count_only_their_own_intervals)
{
	on_each_pmu(variant->kind, expect_nesting);
}

TEST_F(pmus, are_read_as_a_group)
{
	on_each_pmu(variant->kind, expect_group_read);
}

TEST_HARNESS_MAIN
