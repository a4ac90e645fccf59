// SPDX-License-Identifier: GPL-2.0
/*
 * The tick adjusts the period of each active attr.freq event. Nothing else does while its overflows
 * are more than two ticks apart.
 */
#include "lib/test.h"

FIXTURE(tick)
{
	struct event e;
	struct ring ring;
};

FIXTURE_VARIANT(tick)
{
	bool pinned, cpu_wide, sibling;
};

FIXTURE_VARIANT_ADD(tick, flexible) {};
FIXTURE_VARIANT_ADD(tick, pinned) { .pinned = true };
FIXTURE_VARIANT_ADD(tick, cpu_wide) { .cpu_wide = true };
FIXTURE_VARIANT_ADD(tick, sibling) { .sibling = true };

static void init_freq(struct event *e)
{
	if (!tick_ns())
		case_skip("needs CONFIG_POSIX_TIMERS");
	event_init_sampler(e, &source_page_faults, 0);
	e->attr.freq = 1;
	e->attr.sample_freq = 1;
}

static void pass_two_ticks(void)
{
	work_spin(5 * tick_ns() / 2);
}

/* Otherwise a software event keeps its old period for one more overflow. */
static void reschedule(struct event *e)
{
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_enable(e));
}

FIXTURE_SETUP(tick)
{
	struct event leader, closed;

	if (variant->cpu_wide)
		REQUIRE(cpu_wide);
	init_freq(&self->e);
	closed = self->e;
	event_init_dummy(&leader);
	if (variant->sibling)
		ASSERT_OK(event_open_with_options(&leader, 0, target_cpu(), -1));
	self->e.attr.pinned = variant->pinned;
	ASSERT_OK(event_open_with_options(&self->e, -variant->cpu_wide, target_cpu(), leader.fd));
	ring_attach(&self->ring, &self->e, 1);
	/* The tick skips a context whose nr_freq is 0, so that must survive another's close. */
	closed.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&closed, -variant->cpu_wide, target_cpu(), -1));
	event_close(&closed);
}

FIXTURE_TEARDOWN(tick)
{
}

/* The first two periods are 1. One event in a tick is far above 1 Hz, so the third is longer. */
TEST_F(tick, raises_the_period)
{
	struct bound bound = { .evidence = "the task may have been switched out at each tick" };
	u64 switches = context_switches();
	struct event *e = &self->e;

	ASSERT_OK(event_enable(e));
	work_touch_pages(1);
	pass_two_ticks();
	bound.above = context_switches() - switches > 1;
	reschedule(e);
	work_touch_pages(2);
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
	bound.range = between(2, e->result.value - 1);
	EXPECT_NOISY(e, count_records(&self->ring, PERF_RECORD_SAMPLE), bound,
		     "the tick raises the period of an attr.freq event");
}

/* The period would round down to 0, and the reset makes the count since the last tick negative. */
TEST(keeps_a_period_of_one)
{
	struct ring ring;
	struct event e;

	init_freq(&e);
	e.attr.sample_freq = 8 * SEC / tick_ns();
	if (e.attr.sample_freq > max_sample_rate())
		case_skip("needs a higher kernel.perf_event_max_sample_rate");
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(event_enable(&e));
	work_exact_faults(1);
	pass_two_ticks();
	ASSERT_OK(event_reset(&e));
	pass_two_ticks();
	reschedule(&e);
	work_exact_faults(2);
	ASSERT_OK(event_disable(&e));
	EXPECT_VALUE(count_records(&ring, PERF_RECORD_SAMPLE), 3,
		     "each event is sampled while they are rarer than sample_freq");
}

TEST_HARNESS_MAIN
