// SPDX-License-Identifier: GPL-2.0
/*
 * Over many periods no overflow is lost or repeated, and the period is exact. These see a loss of
 * 1 overflow in 30, and a period that is 3% too long.
 */
#include "lib/test.h"

#define PERIODS 192
#define LONG_PERIOD 100ULL

static void open_sampler(struct event *e, struct ring *ring, const struct source *source,
			 u64 period)
{
	event_init_sampler(e, source, PERF_SAMPLE_READ);
	e->attr.sample_period = period;
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
}

static unsigned int finish_sampling(struct event *e, struct ring *ring)
{
	bool has_skid = source_is_hardware(source_of(e)) || source_is_clock(source_of(e));
	unsigned int samples = 0;
	struct record record;

	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		samples++;
		/* The kernel makes up for a missed software overflow at the next event. */
		if (!has_skid &&
		    !EXPECT_VALUE(values_of(e, &record.sample.read, 0).value,
				  samples * e->attr.sample_period,
				  "overflow %u comes at the end of its period", samples))
			case_stop();
	}
	return samples;
}

static void expect_overflows(const struct source *source, u64 period, u64 periods)
{
	unsigned int samples;
	struct ring ring;
	struct event e;

	open_sampler(&e, &ring, source, period);
	while (periods--)
		work_until(&e, e.result.value + period);
	samples = finish_sampling(&e, &ring);
	EXPECT_NOISY(&e, samples, overflow_bound(&e, e.result.value, period),
		     "an event overflows once per sample_period");
}

#define COUNTED_SOURCES(X, f) X(f, instructions) X(f, cycles) X(f, page_faults) X(f, watchpoint)
SOURCE_FIXTURE(counted, COUNTED_SOURCES);

TEST_F(counted, none_is_lost)
{
	const struct source *source = variant->source;

	source_need_every_overflow(source);
	expect_overflows(source, source_is_hardware(source) ? source_period(source) : 2, PERIODS);
}

/* An error of 3% in a short period would be rounded away. */
TEST(long_period_is_exact)
{
	expect_overflows(&source_page_faults, LONG_PERIOD, 4);
}

SOURCE_FIXTURE(timer, CLOCK_SOURCES);

/* The hrtimer skips a period only in a stall, so overflow_bound() allows for too much here. */
TEST_F(timer, none_is_lost)
{
	u64 period = source_period(variant->source), spin_ns, late_ns, count;
	unsigned int samples;
	struct ring ring;
	struct event e;

	REQUIRE(kernel_counting);
	if (timer_resolution_ns() > USEC)
		case_skip("needs CONFIG_HIGH_RES_TIMERS");
	open_sampler(&e, &ring, variant->source, period);
	spin_ns = wall_ns();
	work_spin(PERIODS * period);
	spin_ns = wall_ns() - spin_ns;
	samples = finish_sampling(&e, &ring);

	count = e.result.value;
	late_ns = elapsed_ns() - spin_ns + overhead.stalled_ns + clock_drift(count);
	EXPECT_VALUE(samples,
		     between(saturating_sub(count, late_ns) / period,
			     (count + clock_drift(count)) / period),
		     "a clock event overflows once per sample_period");
}

TEST_HARNESS_MAIN
