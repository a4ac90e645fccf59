// SPDX-License-Identifier: GPL-2.0
/* After subtracting the enable and disable overhead, the count equals the work done exactly. */
#include "lib/test.h"

/* The minimum of so many runs has no interrupt in it. */
#define RUNS 5

/* Out of line, so that each measurement has the same instructions around it. */
static __attribute__((noinline)) u64 count_work(struct event *e, u64 amount)
{
	const struct source *source = source_of(e);
	/* The bookkeeping around the loop takes a number of instructions that varies. */
	void (*work)(u64) = source->work == work_counted_loop ? work_loop : source->work;
	u64 before = e->result.value;

	ASSERT_OK(event_enable(e));
	work(amount);
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
	return e->result.value - before;
}

static u64 min_count(struct event *e, u64 amount)
{
	u64 min = ~0ULL;

	for (int run = 0; run < RUNS; run++) {
		u64 count = count_work(e, amount);

		min = MIN(min, count);
	}
	return min;
}

SOURCE_FIXTURE(discrete, DISCRETE_SOURCES);

TEST_F(discrete, slope_is_exact)
{
	const struct source *source = variant->source;
	u64 step = source->per_unit / source->work_per_unit, base;
	struct event e;

	event_init_source(&e, source);
	ASSERT_OK(event_open(&e));
	base = min_count(&e, 1);
	EXPECT_VALUE(base, between(step, step + source_range(source, 0, 0).max),
		     "the minimum workload is counted");
	/* So short that some runs see no interrupt. */
	for (u64 amount = 2; amount <= MAX(32, source->work_per_unit / 16); amount *= 4) {
		u64 expected = base + (amount - 1) * step;

		EXPECT_VALUE(min_count(&e, amount),
			     around(expected, source_jitter(source, expected)),
			     "the count grows by exactly the added work");
	}
}

SOURCE_FIXTURE(any, ALL_SOURCES);

TEST_F(any, count_is_linear)
{
	unsigned int done = 0;
	struct event e;

	event_init_source(&e, variant->source);
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	for (unsigned int units = 0; units <= 2; units++) {
		source_work(variant->source, units);
		done += units;
		ASSERT_OK(event_read(&e));
		EXPECT_NOISY_COUNT(&e, done, "a running event has counted %u units of work", done);
	}
}

/* An SMT sibling can change the pace, so a long run counts only between two short ones that agree. */
TEST(cycles_are_proportional)
{
	u64 percents[RUNS];
	struct event e;
	int steady = 0;

	event_init_source(&e, &source_cycles);
	ASSERT_OK(event_open(&e));
	for (int round = 0; round < 20 * RUNS && steady < RUNS; round++) {
		u64 before = count_work(&e, 200), longer = count_work(&e, 800);

		if (in_range(count_work(&e, 200), around(before, before / 10)))
			percents[steady++] = 100 * longer / MAX(before, 1);
	}
	if (!EXPECT_VALUE(steady, RUNS, "the same work now and then takes the same cycles"))
		return;
	EXPECT_VALUE(median(percents, RUNS), around(400, 100),
		     "four times the work takes four times the cycles");
}

TEST_HARNESS_MAIN
