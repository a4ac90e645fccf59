// SPDX-License-Identifier: GPL-2.0
/* Random sequences of operations on events and groups give the results that tests/common/model.c predicts. */
#include "tests/common/model_program.h"
#include "lib/test.h"

#define MAX_SOURCES 4
#define LONG_RUN_SEQUENCES 300

#define FAULTS { &source_page_faults, &source_page_faults, &source_page_faults, &source_task_clock }
#define WATCHPOINTS \
	{ &source_watchpoint, &source_watchpoint, &source_watchpoint, &source_cpu_clock }
#define HARDWARE \
	{ &source_instructions, &source_instructions, &source_instructions, &source_page_faults }
#define MIXED \
	{ &source_instructions, &source_instructions, &source_task_clock, &source_page_faults }
#define CLOCKS { &source_page_faults, &source_page_faults, &source_cpu_clock, &source_cpu_clock }
#define EXECS (MODEL_LEAVING | MODEL_EXEC)
#define CGROUPS (MODEL_CPU_WIDE | MODEL_CGROUPS)

/* The first source is the one whose counters or slots can run out. */
struct recipe {
	/* Without --long. */
	unsigned int sequences;
	const struct source *sources[MAX_SOURCES];
	unsigned int features;
};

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
	const char *expected =
		mismatch->expected_error ? errno_name(mismatch->expected_error) : "success";

	return EXPECT_VALUE(result, expected, "the kernel matches the model in the last step") &&
	       EXPECT_VALUE(mismatch->seen, mismatch->expected,
			    "the kernel matches the model in %s of %s", mismatch->field,
			    mismatch->event.name);
}

static void report_mismatch(u64 seed, const struct sequence *sequence, const struct model *initial,
			    const struct mismatch *mismatch)
{
	event_report(&mismatch->event);
	printf("#   to replay, put %sSEED=%llu before the rerun command\n", SETTING_PREFIX, seed);
	printf("#   after these steps:\n");
	for (size_t i = 0; i <= mismatch->step; i++)
		step_report(&sequence->steps[i]);
	model_print_program(sequence, initial, mismatch);
}

static void run_sequences(const struct recipe *recipe, unsigned int features)
{
	const char *replay = setting_get("SEED");
	struct model initial = { .features = recipe->features | features };
	u64 count = settings.long_run ? LONG_RUN_SEQUENCES : recipe->sequences;
	u64 first = settings.long_run ? wall_ns() % SEC : 1 + case_record->target * count;

	if (replay) {
		first = parse_count("the seed", replay, INT_MAX);
		count = 1;
	}
	if (!count)
		REQUIRE(long);
	for (int i = 0; i < MAX_SOURCES; i++)
		source_use(recipe->sources[i]);
	model_prepare(&initial, recipe->sources[0]);
	for (u64 seed = first; seed < first + count; seed++) {
		struct sequence sequence;
		struct mismatch mismatch;

		sequence_generate(&sequence, seed, recipe->sources, MAX_SOURCES, initial.features);
		if (model_run(&sequence, &initial, &mismatch))
			mismatch = (struct mismatch) { .field = "", .event.name = "" };
		else
			shrink(&sequence, &initial, &mismatch);
		if (!expect_no_mismatch(&mismatch)) {
			report_mismatch(seed, &sequence, &initial, &mismatch);
			return;
		}
	}
}

/* clang-format off */
#define RECIPE_FIXTURE(name)					\
	FIXTURE(name) {};					\
	FIXTURE_VARIANT(name) { struct recipe recipe; };	\
	FIXTURE_SETUP(name) {}					\
	FIXTURE_TEARDOWN(name) {}				\
	FIXTURE_DATA(name)
#define RECIPE(fixture, name, ...) FIXTURE_VARIANT_ADD(fixture, name) { { __VA_ARGS__ } }
/* clang-format on */

RECIPE_FIXTURE(random);
RECIPE(random, software, 6, FAULTS);
RECIPE(random, watchpoint, 3, WATCHPOINTS);
RECIPE(random, hardware, 3, HARDWARE);
RECIPE(random, mixed_groups, 1, MIXED, MODEL_LEAVING | MODEL_MOVED_GROUPS);
RECIPE(random, overflows, 1, FAULTS, MODEL_OVERFLOWS);

TEST_F(random, without_context_swap)
{
	run_sequences(&variant->recipe, 0);
}

TEST_F(random, with_context_swap)
{
	run_sequences(&variant->recipe, MODEL_SWAPS);
}

RECIPE_FIXTURE(crossed);
RECIPE(crossed, exec_software, 2, FAULTS, EXECS);
RECIPE(crossed, exec_hardware, 1, MIXED, EXECS | MODEL_MOVED_GROUPS);
RECIPE(crossed, child_times_software, 0, FAULTS, EXECS | MODEL_CHILD_TIMES);
RECIPE(crossed, child_times_hardware, 0, MIXED, EXECS | MODEL_CHILD_TIMES);
RECIPE(crossed, cpu_wide_software, 2, CLOCKS, MODEL_CPU_WIDE);
RECIPE(crossed, cpu_wide_hardware, 1, HARDWARE, MODEL_CPU_WIDE);
RECIPE(crossed, cgroups_software, 1, CLOCKS, CGROUPS | MODEL_OVERFLOWS);
RECIPE(crossed, cgroups_hardware, 0, HARDWARE, CGROUPS);
RECIPE(crossed, pinned_errors, 1, HARDWARE, MODEL_ERRORS);
RECIPE(crossed, watchpoint_overflows, 1, WATCHPOINTS, EXECS | MODEL_OVERFLOWS);

TEST_F(crossed, matches_the_model)
{
	run_sequences(&variant->recipe, 0);
}

TEST_HARNESS_MAIN
