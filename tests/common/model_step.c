// SPDX-License-Identifier: GPL-2.0
#include "lib/require/target.h"
#include "lib/source/use.h"
#include "tests/common/model_step.h"

/* Periods around one step's work. With shorter ones, a fork's page faults could fill the ring. */
#define MIN_PERIOD 3
#define PERIODS 8

static const struct {
	const char *name;
	unsigned int weight;
	/* With any of these features, it weighs this much more. */
	unsigned int features, extra;
} kinds[] = {
	[STEP_OPEN] = { "open", 8 },
	[STEP_JOIN] = { "open", 14 },
	[STEP_ENABLE] = { "enable", 14 },
	[STEP_DISABLE] = { "disable", 9 },
	[STEP_RESET] = { "reset", 5 },
	[STEP_READ] = { "read", 22 },
	[STEP_CLOSE] = { "close", 4 },
	[STEP_WORK] = { "work", 10, MODEL_OVERFLOWS, 10 },
	[STEP_CHILD_WORK] = { "work in the child", 6, MODEL_LEAVING, 6 },
	[STEP_SLEEP] = { "sleep", 3 },
	[STEP_MIGRATE] = { "migrate", 2 },
	[STEP_FORK] = { "fork", 2, MODEL_LEAVING, 6 },
	[STEP_EXIT] = { "exit the child", 1, MODEL_LEAVING, 3 },
	[STEP_EXEC] = { "exec in the child", 0, MODEL_EXEC, 4 },
	[STEP_ROTATE] = { "spin through a rotation", 0, MODEL_LEAVING, 2 },
	[STEP_CGROUP] = { "change the cgroup", 0, MODEL_CGROUPS, 4 },
};

static unsigned int weight_of(enum step_kind kind, unsigned int features)
{
	return kinds[kind].weight + (kinds[kind].features & features ? kinds[kind].extra : 0);
}

static enum step_kind random_kind(unsigned short *state, unsigned int features)
{
	unsigned int total = 0, ticket, kind = 0;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		total += weight_of(i, features);
	for (ticket = seeded_below(state, total); ticket >= weight_of(kind, features); kind++)
		ticket -= weight_of(kind, features);
	return kind;
}

/* A feature that is off draws no number, so a new one does not change the others' sequences. */
static void add_features(struct step *step, unsigned short *state, unsigned int features)
{
	if (features & MODEL_EXEC) {
		step->on_exec = seeded_below(state, EXEC_REMOVES + 1);
		step->inherit |= seeded_below(state, 2);
	}
	if (features & MODEL_CPU_WIDE && !seeded_below(state, 3))
		step->scope = SCOPE_CPU;
	if (features & MODEL_CGROUPS && seeded_below(state, 2))
		step->scope = SCOPE_CGROUP;
	if (features & MODEL_ERRORS)
		step->pinned |= seeded_below(state, 2);
	if (features & MODEL_OVERFLOWS) {
		step->period = MIN_PERIOD + seeded_below(state, PERIODS);
		step->bound |= step->inherit && seeded_below(state, 2);
	}
}

void sequence_generate(struct sequence *sequence, u64 seed, const struct source *const *sources,
		       size_t source_count, unsigned int features)
{
	unsigned short state[3] = { seed, seed >> 16, seed >> 32 };

	sequence->count = 0;
	while (sequence->count < SEQUENCE_STEPS) {
		struct step *step = &sequence->steps[sequence->count++];

		*step = (struct step) { STEP_OPEN };
		if (sequence->count >= SLOTS / 2)
			step->kind = random_kind(state, features);
		step->slot = seeded_below(state, SLOTS);
		step->group = !seeded_below(state, 3);
		step->source = sources[seeded_below(state, source_count)];
		step->leader = seeded_below(state, SLOTS);
		step->disabled = !seeded_below(state, 3);
		step->pinned = !seeded_below(state, 5);
		step->inherit = seeded_below(state, 2) || features & MODEL_SWAPS;
		step->bound = !seeded_below(state, 5);
		add_features(step, state, features);
	}
	for (int slot = 0; slot < SLOTS; slot++)
		sequence->steps[sequence->count++] =
			(struct step) { .kind = STEP_READ, .slot = slot };
}

void step_describe(const struct step *step, struct event *e)
{
	event_init_source(e, step->source);
	e->attr.disabled = step->disabled;
	e->attr.pinned = step->pinned;
	e->attr.inherit = step->inherit;
	e->attr.enable_on_exec = step->on_exec == EXEC_ENABLES;
	e->attr.remove_on_exec = step->on_exec == EXEC_REMOVES;
	e->attr.sample_period = step->period;
	e->attr.wakeup_events = !!step->period;
	if (step->group)
		e->attr.read_format |= PERF_FORMAT_GROUP;
	e->cpu = step->bound || step->scope != SCOPE_TASK ? target_cpu() : -1;
}

static void report_attributes(const struct step *step)
{
	static const char *const scopes[] = { "", ", CPU-wide", ", for the cgroup" };
	static const char *const on_exec[] = { "", ", enable_on_exec", ", remove_on_exec" };

	printf(": %s%s%s%s%s%s%s%s", step->source->name, scopes[step->scope],
	       step->disabled ? ", disabled" : "", step->group ? ", group format" : "",
	       step->pinned ? ", pinned" : "", step->inherit ? ", inherit" : "",
	       on_exec[step->on_exec], step->bound ? ", bound to the first CPU" : "");
	if (step->period)
		printf(", period %u", step->period);
	if (step->kind == STEP_JOIN)
		printf(", in the group of e%d", step->leader);
}

void step_report(const struct step *step)
{
	printf("#     %s", kinds[step->kind].name);
	if (step->kind <= STEP_CLOSE)
		printf(" e%d", step->slot);
	if (step_opens(step))
		report_attributes(step);
	else if (step->kind <= STEP_RESET && step->group)
		printf(" with its group");
	printf("\n");
}
