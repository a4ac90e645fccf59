// SPDX-License-Identifier: GPL-2.0
#include "tests/common/model_step.h"

static const struct {
	const char *name;
	unsigned int weight;
} kinds[] = {
	[STEP_OPEN] = { "open", 8 },
	[STEP_JOIN] = { "open", 14 },
	[STEP_ENABLE] = { "enable", 14 },
	[STEP_DISABLE] = { "disable", 9 },
	[STEP_RESET] = { "reset", 5 },
	[STEP_READ] = { "read", 22 },
	[STEP_CLOSE] = { "close", 4 },
	[STEP_WORK] = { "work", 10 },
	[STEP_CHILD_WORK] = { "work in the child", 6 },
	[STEP_SLEEP] = { "sleep", 3 },
	[STEP_MIGRATE] = { "migrate", 2 },
	[STEP_FORK] = { "fork", 2 },
	[STEP_EXIT] = { "exit the child", 1 },
};

static enum step_kind random_kind(unsigned short *state)
{
	unsigned int total = 0, ticket, kind = 0;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		total += kinds[i].weight;
	for (ticket = seeded_below(state, total); ticket >= kinds[kind].weight; kind++)
		ticket -= kinds[kind].weight;
	return kind;
}

void sequence_generate(struct sequence *sequence, u64 seed, const struct source *const *sources,
		       size_t source_count, bool all_inherit)
{
	unsigned short state[3] = { seed, seed >> 16, seed >> 32 };

	sequence->count = 0;
	while (sequence->count < SEQUENCE_STEPS) {
		struct step *step = &sequence->steps[sequence->count++];

		step->kind = sequence->count < SLOTS / 2 ? STEP_OPEN : random_kind(state);
		step->slot = seeded_below(state, SLOTS);
		step->group = !seeded_below(state, 3);
		step->source = sources[seeded_below(state, source_count)];
		step->leader = seeded_below(state, SLOTS);
		step->disabled = !seeded_below(state, 3);
		step->pinned = !seeded_below(state, 5);
		step->inherit = seeded_below(state, 2) || all_inherit;
		step->bound = !seeded_below(state, 5);
	}
	for (int slot = 0; slot < SLOTS; slot++)
		sequence->steps[sequence->count++] =
			(struct step) { .kind = STEP_READ, .slot = slot };
}

void step_report(const struct step *step)
{
	bool opens = step->kind == STEP_OPEN, joins = step->kind == STEP_JOIN;

	printf("#     %s", kinds[step->kind].name);
	if (step->kind <= STEP_CLOSE)
		printf(" e%d", step->slot);
	if (opens || joins)
		printf(": %s%s%s", step->source->name, step->disabled ? ", disabled" : "",
		       step->group ? ", group format unless inherited" : "");
	else if (step->kind <= STEP_RESET && step->group)
		printf(" with its group");
	if (opens)
		printf("%s%s%s", step->pinned ? ", pinned" : "", step->inherit ? ", inherit" : "",
		       step->bound ? ", bound to the first CPU" : "");
	if (joins)
		printf(", in the group of e%d", step->leader);
	printf("\n");
}
