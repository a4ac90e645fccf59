// SPDX-License-Identifier: GPL-2.0
/* Arm PMU counters start and stop together, so identical events agree to within a small skew. */
#include <sys/prctl.h>

#include "lib/test.h"
#include "tests/common/elapsed_period.h"

/* Enough that losing one event per round exceeds the allowed skew. */
#define ROUNDS (2ULL * MAX_ARM_SKEW)

#define ARM_SOURCES(X, f) X(f, instructions) X(f, cycles)

FIXTURE(counters)
{
	struct event members[2];
	struct ring ring;
};

FIXTURE_SOURCES(counters, ARM_SOURCES);

FIXTURE_SETUP(counters)
{
	REQUIRE(kernel_counting);
	group_init_source(self->members, 2, variant->source);
	target_need_arm_pmu();
}

FIXTURE_TEARDOWN(counters)
{
}

TEST_F(counters, agree_across_overflows)
{
	struct event *sampler = self->members, *sibling = sampler + 1;
	u64 stops = 1;

	event_init_sampler(sampler, variant->source, 0);
	sampler->attr.sample_period /= 2;
	sampler->attr.exclude_kernel = sibling->attr.exclude_kernel = 0;
	group_open(self->members, 2);
	ring_attach(&self->ring, sampler, 1);
	ASSERT_OK(event_enable(sampler));
	work_until(sampler, ROUNDS * sampler->attr.sample_period);
	ASSERT_OK(event_disable(sampler));
	read_each(self->members, 2);
	/* The cycle counter is separate hardware and may start and stop with some skew. */
	if (variant->source == &source_cycles)
		stops += ROUNDS;
	EXPECT_RESULT(sampler, value, around(sibling->result.value, stops * MAX_ARM_SKEW),
		      "an overflow does not change the count");
}

/* Enabling a flexible event reschedules the other flexible events, but not pinned ones. */
TEST(agree_across_rescheduling)
{
	struct event events[3], *pinned = &events[0], *flexible = &events[1], *toggled = &events[2];

	source_need_events(&source_instructions, 3);
	target_need_arm_pmu();
	for (int i = 0; i < 3; i++) {
		event_init_source(&events[i], &source_instructions);
		events[i].attr.pinned = !i;
		ASSERT_OK(event_open(&events[i]));
	}
	ASSERT_OK(prctl(PR_TASK_PERF_EVENTS_ENABLE, 0, 0, 0, 0));
	for (u64 i = 0; i < ROUNDS; i++) {
		ASSERT_OK(event_disable(toggled));
		ASSERT_OK(event_enable(toggled));
	}
	ASSERT_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0));
	read_each(events, 2);
	EXPECT_RESULT(flexible, value, around(pinned->result.value, MAX_ARM_SKEW),
		      "rescheduling an event does not change its count");
}

TEST_F(counters, count_nothing_with_both_levels_left_out)
{
	struct event *e = self->members;

	e->attr.exclude_user = 1;
	e->attr.disabled = 0;
	ASSERT_OK(event_open(e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, 0, "exclude_user with exclude_kernel counts nothing");
}

TEST(cycles_may_take_any_counter)
{
	unsigned int capacity = source_capacity(&source_instructions);

	target_need_arm_pmu();
	/* Either kind may have a counter of its own, and the watchdog may hold that of cycles. */
	EXPECT_VALUE(source_capacity(&source_cycles), between(capacity - 1, capacity + 1),
		     "cycles can also use the general-purpose counters");
}

/* In frequency mode, successive periods differ. Skid affects both sums equally. */
TEST(sample_has_the_period_that_has_ended)
{
	source_use(&source_cycles);
	target_need_arm_pmu();
	expect_elapsed_periods();
}

TEST_HARNESS_MAIN
