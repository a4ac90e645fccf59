// SPDX-License-Identifier: GPL-2.0
/*
 * Prints what each event of a PMU follows. One whose meaning is fixed, by the architecture, by
 * perf's ABI or by --counts, must count just that.
 */
#include "lib/source/profile.h"
#include "lib/test.h"

/* Each exact activity is run for this many times its iterations: 200,000 instructions. */
#define CHECK_SCALE 10
#define MAX_NAMES 5

static const struct meaning {
	/* As --counts spells it. */
	const char *name;
	enum quantity quantity;
	const struct source *source;
	/* NULL for any core PMU. */
	const char *pmu;
	const char *events[MAX_NAMES];
} meanings[] = {
	{ "instructions",
	  OF_INSTRUCTIONS,
	  &source_instructions,
	  NULL,
	  { "instructions", "inst_retired" } },
	{ "branches",
	  OF_BRANCHES,
	  &source_branches,
	  NULL,
	  { "branches", "branch-instructions", "br_retired", "pc_write_retired" } },
	{ "cycles", OF_TIME, &source_cycles, NULL, { "cycles", "cpu-cycles", "cpu_cycles" } },
	{ "loads", OF_LOADS, NULL, NULL, { "ld_retired" } },
	{ "stores", OF_STORES, NULL, NULL, { "st_retired" } },
	{ "page faults",
	  OF_FAULTS,
	  &source_page_faults,
	  "software",
	  { "page-faults", "faults", "minor-faults" } },
	{ "time", OF_TIME, &source_task_clock, "software", { "task-clock", "cpu-clock" } },
	{ "time", OF_TIME, NULL, "msr", { "tsc" } },
};

static struct row {
	char *name;
	/* NULL if it does not encode or open; @refusal then says why. */
	struct named_event *named;
	char *refusal;
	const struct meaning *meaning;
	const char *verdict;
} *rows;
static size_t row_count;

static const struct meaning *meaning_of(const char *name, const struct named_event *e)
{
	const char *slash = strchr(name, '/'), *event = slash ? slash + 1 : name;
	size_t length = strcspn(event, "/:");

	for (const struct meaning *m = meanings; m < meanings + ARRAY_SIZE(meanings); m++) {
		if (m->pmu ? !e->pmu || strcmp(m->pmu, e->pmu->name) != 0 : !e->on_core)
			continue;
		if (settings.counts && !strcmp(m->name, settings.counts))
			return m;
		/* A user's terms and modifiers change the meaning. */
		for (int i = 0; i < MAX_NAMES && m->events[i] && !settings.counts; i++)
			if (strlen(m->events[i]) == length && skip_prefix(event, m->events[i]) &&
			    (slash ? !strcmp(event + length, "/") : !event[length]))
				return m;
	}
	return NULL;
}

/* Leaves the event closed. */
static bool opens(struct named_event *e, bool user_only)
{
	struct named_event tried = *e;

	tried.event.name = must(strdup(e->event.name));
	tried.event.attr.exclude_kernel |= user_only;
	tried.event.attr.exclude_hv |= user_only;
	if (case_event_open(&tried, NULL))
		return false;
	event_close(&tried.event);
	*e = tried;
	return true;
}

/* A core event counts user space if it can, as only there is the work known. */
static void add_row(const char *name, bool is_advertised)
{
	struct event_error error;
	struct named_event *e = case_event(name, &error);
	struct row row = { must(strdup(name)), .verdict = "" };

	if (!e) {
		row.refusal = must(strdup(error.message));
	} else if ((e->on_core && !e->levels_given && opens(e, true)) || opens(e, false)) {
		row.named = e;
		if (!e->on_core || e->event.attr.exclude_kernel)
			row.meaning = meaning_of(name, e);
	} else {
		row.refusal = must(strdup(errno_name(errno)));
	}
	if (row.named || is_advertised)
		APPEND(rows, row_count, row);
}

static struct event open_enabled(const struct row *row)
{
	struct event e = row->named->event;

	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, e.pid, e.cpu, -1));
	return e;
}

#define RULE "%s counts %s in the workload '%s'"

/* As in work_counted_loop(), the clock shows what QEMU has counted of the other vCPUs. */
static void account_instructions(u64 own)
{
	u64 all = hardware_count_in(&source_instructions, elapsed_ns());

	overhead.work_loops += own / LOOP_INSTRUCTIONS;
	if (counts_other_cpus())
		overhead.loops += saturating_sub(all, own) / LOOP_INSTRUCTIONS;
}

/* No part of the instructions is overcounted by more than all of them are. */
static void expect_retired(const struct row *row, struct event *e)
{
	for (const struct activity *a = activities; a < activities + ACTIVITIES; a++) {
		u64 iterations = a->iterations * CHECK_SCALE, before, known, all;

		if (!activity_is_exact(a))
			continue;
		known = iterations * a->per_iteration[row->meaning->quantity];
		all = iterations * a->per_iteration[OF_INSTRUCTIONS];
		before = read_mark(e).value;
		a->work(iterations);
		ASSERT_OK(event_read(e));
		account_instructions(all);
		if (!EXPECT_NOISY(e, e->result.value - before,
				  source_bound(&source_instructions,
					       between(known,
						       known + source_instructions.overcount(all))),
				  RULE, row->name, row->meaning->name, a->name))
			return;
	}
}

static void expect_meaning(const struct row *row, struct event *e)
{
	const struct source *source = row->meaning->source;
	u64 before;

	if (row->meaning->quantity <= OF_STORES) {
		expect_retired(row, e);
		return;
	}
	before = read_mark(e).value;
	source_work(source ?: &source_task_clock, 1);
	ASSERT_OK(event_read(e));
	if (source)
		EXPECT_NOISY(e, e->result.value - before, count_bound(source, 1), RULE, row->name,
			     row->meaning->name, source->name);
	else
		EXPECT_VALUE(e->result.value - before, between(1, elapsed_ns() * MAX_CYCLES_PER_NS),
			     "%s ticks, no faster than any CPU clock", row->name);
}

static void judge(struct row *row)
{
	const struct source *source = row->meaning->source;
	unsigned int failures = case_record->failures;
	struct event e;

	/* Not source_use(): a PMU with a broken source needs its table most. */
	if (row->named->on_core)
		source_instructions.prepare(&source_instructions);
	else if (source)
		source_use(source);
	if (source && source_probe(source)->state == BROKEN && !event_moves(&row->named->event)) {
		case_fail(BROKEN_PREFIX "%s", source_probe(source)->text);
		row->verdict = "FAIL";
		return;
	}
	e = open_enabled(row);
	work_loop(1);
	ASSERT_OK(event_read(&e));
	/* Another user may hold the counters. */
	if (e.result.running == e.result.enabled) {
		expect_meaning(row, &e);
		row->verdict = "PASS";
		if (case_record->failures != failures)
			row->verdict = "FAIL";
	}
	event_close(&e);
}

/* Some events occur only in the kernel. */
static bool moves_at_some_level(struct row *row)
{
	struct named_event *e = row->named, *as_named;

	if (event_moves(&e->event))
		return true;
	if (!e->on_core || e->levels_given || !e->event.attr.exclude_kernel)
		return false;
	as_named = must(case_event(row->name, NULL));
	if (!opens(as_named, false) || !event_moves(&as_named->event))
		return false;
	row->named = as_named;
	return true;
}

/* On an emulator time and instructions look alike, and only a core PMU sees instructions. */
static enum quantity expected_quantity(const struct row *row)
{
	if (row->meaning)
		return row->meaning->quantity;
	return row->named->on_core ? QUANTITIES : OF_TIME;
}

#define ROW SURVEY_PREFIX "%-*s | %-20s | %-16s | %-7s"

static void print_head(int width)
{
	printf(ROW, width, "event", "result", "follows", "verdict");
	for (const struct activity *a = activities; a < activities + ACTIVITIES; a++)
		printf(" | %8s", a->name);
	putchar('\n');
}

/* Returns whether the event has moved. */
static bool print_row(struct row *row, int width)
{
	struct profile profile;
	struct event e;

	if (!row->named) {
		printf(ROW "\n", width, row->name, "is refused", row->refusal, row->verdict);
		return false;
	}
	if (!moves_at_some_level(row)) {
		printf(ROW "\n", width, row->name, "stays at 0", "", row->verdict);
		return false;
	}
	e = open_enabled(row);
	profile = event_profile(&e, expected_quantity(row));
	event_close(&e);
	printf(ROW, width, row->name, profile.behaviour, profile.follows, row->verdict);
	for (int i = 0; i < ACTIVITIES; i++) {
		double count = profile.slopes[i].count / activities[i].iterations;

		printf(" | %*.*f", (int)MAX(strlen(activities[i].name), 8), count < 1000 ? 2 : 0,
		       count);
	}
	putchar('\n');
	EXPECT_RESULT(&e, running, between(0, e.result.enabled),
		      "time_running does not exceed time_enabled");
	return true;
}

static bool is_first_cpu(void)
{
	struct cpu_mask cpus = *usable_cpus();

	if (!target_pmu())
		return !case_record->target;
	cpu_mask_intersect(&cpus, &target_pmu()->cpus);
	return target_cpu() == cpu_mask_next(&cpus, -1);
}

/* All verdicts come first, as output wakes the supervisor, and a void attempt ends the case. */
static void survey_rows(void)
{
	bool moved = false;
	size_t width = 0;

	if (!row_count)
		case_skip("no such PMU advertises an event; an uncore one needs --pmu");
	for (struct row *row = rows; row < rows + row_count; row++) {
		width = MAX(width, strlen(row->name));
		if (row->meaning)
			judge(row);
	}
	if (!is_first_cpu() && case_record->checks)
		return;
	print_head(MAX(width, 6));
	for (struct row *row = rows; row < rows + row_count; row++)
		moved |= print_row(row, MAX(width, 6));
	if (target_pmu())
		REQUIRE(hardware);
	if (!moved)
		case_skip("each event is refused or " STAYS_AT_ZERO);
}

static void add_event(const struct event_entry *entry, void *pmu)
{
	if (!entry->pmu || entry->pmu == pmu)
		add_row(entry->name, entry->pmu || entry->kind == EVENT_SOFTWARE);
}

static void add_events(const struct pmu *pmu, unsigned int generic_kinds)
{
	event_names_visit(case_names(), EVENT_SYSFS | generic_kinds, add_event, (void *)pmu);
}

/* REQUIRE(hardware) comes only after the table, unless there is nothing to survey. */
static void enter_core_pmu(void)
{
	target_enter(true);
	if (!target_pmu() || !ARCH_LOOP_IS_EXACT)
		REQUIRE(hardware);
}

static void add_core_events(void)
{
	enter_core_pmu();
	add_events(target_pmu(), EVENT_HARDWARE | EVENT_CACHE);
	if (!row_count)
		REQUIRE(hardware);
}

static void add_software_events(void)
{
	target_enter(false);
	add_events(NULL, EVENT_SOFTWARE);
}

/* A server has hundreds of uncore PMUs. */
static void add_other_events(void)
{
	const struct pmu_list *list = machine_pmus();

	target_enter(false);
	for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++)
		if (!pmu->core && !pmu->uncore)
			add_events(pmu, 0);
}

static void add_chosen_events(void)
{
	const struct pmu *pmu = settings.pmu ? pmu_find(machine_pmus(), settings.pmu) : NULL;

	if (source_is_hardware(&source_event))
		enter_core_pmu();
	else
		target_enter(false);
	/* The workloads belong in the package that is counted. */
	if (pmu && pmu->uncore && cpu_mask_count(&pmu->cpus) &&
	    cpu_mask_has(usable_cpus(), cpu_mask_next(&pmu->cpus, -1)))
		move_to_cpu(0, cpu_mask_next(&pmu->cpus, -1));
	if (settings.event_from_pmu)
		add_events(pmu, 0);
	else
		add_row(settings.event, true);
}

FIXTURE(survey) {};

FIXTURE_VARIANT(survey)
{
	void (*add_events)(void);
};

/* clang-format off */
FIXTURE_VARIANT_ADD(survey, core) { add_core_events };
FIXTURE_VARIANT_ADD(survey, software) { add_software_events };
FIXTURE_VARIANT_ADD(survey, other) { add_other_events };
FIXTURE_VARIANT_ADD(survey, event) { add_chosen_events };
/* clang-format on */

FIXTURE_SETUP(survey)
{
}

FIXTURE_TEARDOWN(survey)
{
}

TEST_F(survey, events_count_what_they_say)
{
	variant->add_events();
	survey_rows();
}

TEST_HARNESS_MAIN
