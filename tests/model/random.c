// SPDX-License-Identifier: GPL-2.0
/* Random sequences of operations on events and groups give the results that tests/common/model.c predicts. */
#include "tests/common/model_run.h"
#include "lib/test.h"

#define MAX_SOURCES 4
#define LONG_RUN_SEQUENCES 300

FIXTURE(random)
{
	struct model initial;
};

FIXTURE_VARIANT(random)
{
	unsigned int sequences;
	const struct source *sources[MAX_SOURCES];
};

FIXTURE_VARIANT_ADD(random, software) {
	6, { &source_page_faults, &source_page_faults, &source_page_faults, &source_task_clock }
};
FIXTURE_VARIANT_ADD(random, watchpoint) {
	3, { &source_watchpoint, &source_watchpoint, &source_watchpoint, &source_cpu_clock }
};
FIXTURE_VARIANT_ADD(random, hardware) {
	3, { &source_instructions, &source_instructions, &source_instructions, &source_page_faults }
};

FIXTURE_SETUP(random)
{
	const struct source *first = variant->sources[0];

	for (int i = 0; i < MAX_SOURCES; i++)
		source_use(variant->sources[i]);
	if (source_capacity(first) > 1)
		source_need_events(first, 2);
	overhead_disable_auto_restart();
	self->initial.counters = self->initial.watchpoints = source_capacity(first);
	self->initial.has_second_cpu = target_has_other_cpu();
}

FIXTURE_TEARDOWN(random)
{
}

/* Removes ever shorter runs of steps while the mismatch still reproduces. */
static void shrink(struct sequence *sequence, const struct model *initial,
		   struct mismatch *mismatch)
{
	for (size_t width = sequence->count / 2; width; width /= 2) {
		for (size_t at = 0; at + width < sequence->count;) {
			struct sequence shorter = *sequence;
			struct mismatch found;

			shorter.count -= width;
			memmove(&shorter.steps[at], &shorter.steps[at + width],
				(shorter.count - at) * sizeof(struct step));
			if (model_run(&shorter, initial, &found)) {
				at += width;
				continue;
			}
			*sequence = shorter;
			*mismatch = found;
		}
	}
}

static bool expect_no_mismatch(const struct mismatch *mismatch)
{
	const char *result = mismatch->error ? errno_name(mismatch->error) : "success";

	return EXPECT_VALUE(result, "success", "the kernel matches the model in the last step") &&
	       EXPECT_VALUE(mismatch->seen, mismatch->expected,
			    "the kernel matches the model in %s of %s", mismatch->field,
			    mismatch->event.name);
}

static void report_mismatch(u64 seed, const struct sequence *sequence,
			    const struct mismatch *mismatch)
{
	event_report(&mismatch->event);
	printf("#   after these steps:\n");
	for (size_t i = 0; i <= mismatch->step; i++)
		step_report(&sequence->steps[i]);
	printf("#   to replay, put %sSEED=%llu before the command below\n", SETTING_PREFIX, seed);
}

static void run_sequences(const FIXTURE_VARIANT(random) * variant, const struct model *initial)
{
	const char *replay = setting_get("SEED");
	u64 count = settings.long_run ? LONG_RUN_SEQUENCES : variant->sequences;
	u64 first = settings.long_run ? wall_ns() % SEC : 1 + case_record->target * count;

	if (replay) {
		first = parse_count("the seed", replay, INT_MAX);
		count = 1;
	}
	for (u64 seed = first; seed < first + count; seed++) {
		struct sequence sequence;
		struct mismatch mismatch;

		sequence_generate(&sequence, seed, variant->sources, MAX_SOURCES, initial->swaps);
		if (model_run(&sequence, initial, &mismatch))
			mismatch = (struct mismatch) { .field = "", .event.name = "" };
		else
			shrink(&sequence, initial, &mismatch);
		if (!expect_no_mismatch(&mismatch)) {
			report_mismatch(seed, &sequence, &mismatch);
			return;
		}
	}
}

TEST_F(random, without_context_swap)
{
	prevent_context_swap();
	run_sequences(variant, &self->initial);
}

TEST_F(random, with_context_swap)
{
	self->initial.swaps = true;
	run_sequences(variant, &self->initial);
}

TEST_HARNESS_MAIN
