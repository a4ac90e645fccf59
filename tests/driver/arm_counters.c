// SPDX-License-Identifier: GPL-2.0
/* Arm's counters start and stop together, so two of them that watch the same work agree to the event. */
#include <sys/prctl.h>

#include "lib/test.h"

/* So many that the loss of one event in each stands out. */
#define ROUNDS (2ULL * MOST_ARM_SKEW)
#define STEERED_SAMPLES 40
/* Shorter ones drown in an interrupt's delay. */
#define FIRST_STEADY_PERIOD 10000

#define ARM_SOURCES(X, f) VERBATIM(X(f, instructions) X(f, cycles))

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
	placement_need_arm_pmu();
}

TEST_F(counters, agree_across_overflows)
{
	struct event *sampler = self->members, *twin = sampler + 1;
	u64 stops = 1;

	event_init_sampler(sampler, variant->source, 0);
	sampler->attr.sample_period /= 2;
	sampler->attr.exclude_kernel = twin->attr.exclude_kernel = 0;
	group_open(self->members, 2);
	ring_attach(&self->ring, sampler, 1);
	ASSERT_OK(event_enable(sampler));
	work_until(sampler, ROUNDS * sampler->attr.sample_period);
	ASSERT_OK(event_disable(sampler));
	read_each(self->members, 2);
	/* The cycle counter is a circuit of its own, which may start and stop a little apart. */
	if (variant->source == &source_cycles)
		stops += ROUNDS;
	EXPECT_NEAR(sampler, sampler->result.value, twin->result.value, stops * MOST_ARM_SKEW,
		    "an overflow takes nothing from the count, and adds nothing");
}

/* Enabling a flexible event takes the other flexible ones off their counters, but no pinned one. */
TEST(agree_across_rescheduling)
{
	struct event events[3], *pinned = &events[0], *flexible = &events[1], *toggled = &events[2];

	source_need_events(&source_instructions, 3);
	placement_need_arm_pmu();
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
	EXPECT_NEAR(flexible, flexible->result.value, pinned->result.value, MOST_ARM_SKEW,
		    "a count loses nothing on its way off a counter and back");
}

TEST_F(counters, count_nothing_with_both_levels_left_out)
{
	struct event *e = self->members;

	e->attr.exclude_user = 1;
	e->attr.disabled = 0;
	ASSERT_OK(event_open(e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, 0, "nothing is left to count");
}

TEST(cycles_may_take_any_counter)
{
	unsigned int capacity = source_capacity(&source_instructions);

	placement_need_arm_pmu();
	/* Either kind may have a counter of its own, and the watchdog may hold that of cycles. */
	EXPECT_RANGE(source_capacity(&source_cycles), capacity - 1, capacity + 1,
		     "cycles go to the general counters too");
}

/* While the kernel steers, no two periods are alike. Skid blurs both sums equally. */
TEST(sample_has_the_period_that_has_ended)
{
	u64 compared = 0, from_own = 0, from_last = 0, last_value = 0, last_period = 0;
	struct record record;
	struct ring ring;
	struct event e;

	REQUIRE(intrusive);
	event_init_sampler(&e, &source_cycles, PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ);
	placement_need_arm_pmu();
	e.attr.freq = 1;
	e.attr.sample_freq = max_sample_rate() / 12;
	e.attr.disabled = 0;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	for (int samples = 0, tries = 0; samples < STEERED_SAMPLES && tries < 1000; tries++) {
		work_events(&source_cycles, source_period(&source_cycles));
		for (; next_record_of(&ring, &record, PERF_RECORD_SAMPLE); samples++) {
			u64 value = values_of(&e, &record.sample.read, 0).value;

			if (last_period > FIRST_STEADY_PERIOD) {
				compared++;
				from_own += distance(value - last_value, record.sample.period);
				from_last += distance(value - last_value, last_period);
			}
			last_value = value;
			last_period = record.sample.period;
		}
	}
	EXPECT_NOISY(&e, !compared, exactly(0), "the period grows with the steering");
	EXPECT_NOISY(&e, from_own, between(0, 2 * from_last),
		     "a sample's period is the stretch before it, not the one after");
}

TEST_HARNESS_MAIN
