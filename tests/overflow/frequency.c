// SPDX-License-Identifier: GPL-2.0
/* With attr.freq, the kernel adjusts the period until samples arrive at attr.sample_freq. */
#include "tests/common/overflow.h"

#define EVENT_SPACING (10 * USEC)
#define SAMPLES 70
#define MEDIAN_WINDOW 21
#define MIN_PERIOD 8
#define BURST_UNITS 4
#define SLOW_TICKS 4ULL
/* The periods that are checked once they have come near their target. */
#define NEAR_SAMPLES 6

/*
 * Returns the approximate number of events generated. Software events are spaced out to keep their periods
 * as small as the kernel's adjustment steps.
 */
static u64 work_steadily(const struct source *source)
{
	if (source_is_hardware(source)) {
		/* A PMI may wait for the next system call, so make those far more often. */
		for (int i = 0; i < 32; i++) {
			work_loop(source->work_per_unit / 256);
			getppid();
		}
		return source->per_unit / 8;
	}
	for (int i = 0; i < 8; i++) {
		source->work(1);
		work_spin(EVENT_SPACING);
	}
	return 8;
}

/* Intervals are in time_running, which does not advance while the task is scheduled out. */
static void expect_interval(struct event *e, struct ring *ring, u64 expected)
{
	u64 intervals[MEDIAN_WINDOW], deadline = e->result.running + 4ULL * SAMPLES * expected;
	u64 runs = 0, total_ns = 0, min_ns = ~0ULL, lost_ns, interval;
	struct bound bound = { .evidence = "the workload's speed varied" };
	struct event_result last = e->result;
	struct record record;
	int samples = 0;

	for (; samples < SAMPLES && e->result.running < deadline; runs++) {
		u64 ns = wall_ns();

		work_steadily(source_of(e));
		ns = wall_ns() - ns;
		total_ns += ns;
		min_ns = MIN(min_ns, ns);
		ASSERT_OK(event_read(e));
		while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
			struct event_result now = values_of(e, &record.sample.read, 0);

			intervals[samples++ % MEDIAN_WINDOW] = now.running - last.running;
			last = now;
		}
	}
	lost_ns = total_ns - runs * min_ns;
	bound.range = at_least(MEDIAN_WINDOW);
	bound.below = lost_ns / expected / 4;
	if (!EXPECT_NOISY(e, samples, bound, "an attr.freq event keeps sampling"))
		case_stop();
	interval = median(intervals, MEDIAN_WINDOW);
	bound.range = around(expected, FREQUENCY_SLACK(expected));
	if (lost_ns > total_ns / 4 && !in_range(interval, bound.range))
		case_too_noisy("the workload lost %llu of %llu ns", lost_ns, total_ns);
	/* The median moves only if half of the intervals do. */
	bound.below = bound.above = lost_ns / (MEDIAN_WINDOW / 2);
	EXPECT_NOISY(e, interval, bound, "the sample interval converges to 1 / sample_freq");
}

/* The period is an integer, so the rate must leave many events between samples. */
static u64 max_usable_frequency(const struct source *source)
{
	u64 events, min_ns = ~0ULL;

	for (int run = 0; run < 5; run++) {
		u64 start = wall_ns();

		events = work_steadily(source);
		min_ns = MIN(min_ns, wall_ns() - start + 1);
	}
	/* The kernel ignores a tick without events, and so overestimates the event rate. */
	if (tick_ns() && events * tick_ns() < 2 * min_ns)
		case_skip("too few events per tick on this machine: lower CONFIG_HZ");
	return events * SEC / min_ns / MIN_PERIOD;
}

#define TRAPPING_SOURCES(X, f) X(f, watchpoint) TRACE_SOURCES(X, f)
#define ADJUSTED_SOURCES(X, f) HARDWARE_SOURCES(X, f) X(f, page_faults) TRAPPING_SOURCES(X, f)
OVERFLOW_FIXTURE(steered, ADJUSTED_SOURCES);

TEST_F(steered, settles_at_the_rate)
{
	u64 frequency =
		MIN(max_sample_rate() / 12, source_is_hardware(variant->source) ? 8000 : 3000);
	struct ring ring;
	struct event e;

	/* The period starts at 1, and that burst can lower perf_event_max_sample_rate. */
	if (source_is_hardware(variant->source))
		REQUIRE(intrusive);
	else if (variant->source != &source_page_faults)
		REQUIRE(long);
	event_init_sampler(&e, variant->source, PERF_SAMPLE_READ);
	frequency = MIN(frequency, max_usable_frequency(variant->source) / 3);
	e.attr.freq = 1;
	e.attr.sample_freq = frequency;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_enable(&e));
	for (int round = 0; round < 2; round++) {
		expect_interval(&e, &ring, SEC / frequency);
		frequency *= 3;
		if (!round)
			ASSERT_OK(event_set_period(&e, frequency));
	}
}

static void open_freq_event(struct event *e, struct ring *ring, const struct source *source,
			    u64 frequency)
{
	event_init_sampler(e, source, PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD);
	e->attr.freq = 1;
	e->attr.sample_freq = frequency;
	e->attr.inherit = 1;
	e->attr.disabled = 0;
	ASSERT_OK(event_open_with_options(e, 0, target_cpu(), -1));
	ring_attach(ring, e, RING_BYTES);
}

static u64 need_tick_ns(void)
{
	if (!tick_ns())
		case_skip("needs CONFIG_POSIX_TIMERS");
	return tick_ns();
}

/* Overflows more than two ticks apart do not adjust the period; only the tick does. */
TEST(slow_rate_is_steered_by_the_tick)
{
	u64 interval = SLOW_TICKS * need_tick_ns(), period = 0, expected;
	struct record record;
	struct ring ring;
	struct event e;

	REQUIRE(intrusive);
	open_freq_event(&e, &ring, &source_cycles, SEC / interval);
	do {
		source_work(&source_cycles, 1);
		ASSERT_OK(event_read(&e));
		while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE))
			period = record.sample.period;
		expected = (double)e.result.value * interval / e.result.running;
	} while (e.result.running < 4 * interval ||
		 (abs_diff(period, expected) > FREQUENCY_SLACK(expected) &&
		  e.result.running < PERIOD_ADJUST_TICKS * tick_ns()));
	EXPECT_VALUE(period, around(expected, FREQUENCY_SLACK(expected)),
		     "the tick adjusts the period to match sample_freq");
}

/*
 * The period grows from 1 towards what the event's rate calls for. Each step is a weighted mean of
 * the period and a measured rate, so it cannot pass the highest rate that the samples show.
 */
static void expect_no_overshoot(void)
{
	u64 first = 0, longest = 0, last_time = 0, target = 0;
	double rate;
	struct record record;
	struct ring ring;
	struct event e;
	int samples = 0, near = 0;

	event_init_sampler(&e, &source_instructions, PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD);
	e.attr.freq = 1;
	e.attr.sample_freq = MIN(max_sample_rate() / 12, 1000);
	/* The tick measures a rate too, which is at most the loop's. */
	source_work(&source_instructions, 1);
	rate = loop_rate;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_enable(&e));
	do {
		work_steadily(&source_instructions);
		for (; next_record_of(&ring, &record, PERF_RECORD_SAMPLE); samples++) {
			u64 ns = record.origin.time - last_time;

			rate = MAX(rate, (double)record.sample.period / MAX(ns, 1));
			target = rate * SEC / e.attr.sample_freq;
			first = first ?: record.sample.period;
			longest = MAX(longest, record.sample.period);
			near += longest > target / 4;
			last_time = record.origin.time;
		}
		ASSERT_OK(event_read(&e));
	} while (near < NEAR_SAMPLES && e.result.running < SAMPLES * SEC / e.attr.sample_freq);
	EXPECT_VALUE(samples, at_least(2), "an attr.freq event keeps sampling");
	/* Intel's driver guesses the first period, which is too long for a slow CPU. */
	EXPECT_VALUE(longest, between(2, MAX(first, target + FREQUENCY_SLACK(target))),
		     "the period does not grow past what sample_freq calls for");
	ring_unmap(&ring);
	event_close(&e);
}

/* A tick that comes while the period grows can hide an overshoot. */
TEST(period_does_not_overshoot)
{
	REQUIRE(intrusive);
	for (int round = 0; round < 3 && !case_record->failures; round++)
		expect_no_overshoot();
}

static void work_after_quiet_ticks(const struct source *source)
{
	struct event_result mark;
	struct ring ring;
	struct event e;

	open_freq_event(&e, &ring, source, 1);
	work_spin(3 * need_tick_ns());
	mark = read_mark(&e);
	source_work(source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, e.result.value - mark.value, count_bound(source_of(&e), 1),
		     "the tick restarts an event even if it counted nothing");
}

TEST(goes_on_after_a_quiet_tick)
{
	work_after_quiet_ticks(&source_page_faults);
}

OVERFLOW_FIXTURE(trapping, TRAPPING_SOURCES);

TEST_F(trapping, goes_on_after_a_quiet_tick)
{
	work_after_quiet_ticks(variant->source);
}

TEST_F(trapping, raises_its_period)
{
	const struct source *source = variant->source;
	u64 samples = 0, period = 0;
	struct record record;
	struct ring ring;
	struct event e;

	open_freq_event(&e, &ring, source, 1);
	source_work(source, BURST_UNITS);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, BURST_UNITS, "attr.freq does not change the count");
	for (; next_record_of(&ring, &record, PERF_RECORD_SAMPLE); samples++)
		period = period ?: record.sample.period;
	EXPECT_VALUE(period, 1, "an attr.freq event starts with a period of 1");
	EXPECT_VALUE(samples, between(1, e.result.value / 2),
		     "overflows above sample_freq raise the period");
}

TEST(child_starts_at_its_parents_period)
{
	unsigned int period_1_samples = 0;
	struct record record;
	struct child *child;
	struct ring ring;
	struct event e;

	open_freq_event(&e, &ring, &source_page_faults, 1);
	prevent_context_swap();
	source_work(&source_page_faults, 1);
	child = child_start();
	child_work(child, &source_page_faults, 1);
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE))
		period_1_samples +=
			record.origin.tid == (unsigned int)child->pid && record.sample.period == 1;
	EXPECT_VALUE(period_1_samples, 0, "an inherited event starts with its parent's period");
}

SOURCE_FIXTURE(timed, CLOCK_SOURCES);

TEST_F(timed, needs_no_steering)
{
	u64 period = source_period(variant->source), samples = 0, last = 0, shortest = ~0ULL;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, variant->source, PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ);
	e.attr.freq = 1;
	e.attr.sample_freq = SEC / period;
	period = SEC / e.attr.sample_freq;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_enable(&e));
	work_until(&e, period * 27 / 4);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	for (; next_record_of(&ring, &record, PERF_RECORD_SAMPLE); samples++) {
		u64 now = values_of(&e, &record.sample.read, 0).value;

		EXPECT_VALUE(record.sample.period, period,
			     "a clock converts sample_freq to a fixed period");
		shortest = samples ? MIN(shortest, now - last) : shortest;
		last = now;
	}
	/* A late sample shortens the next interval, so the shortest is at most one period. */
	if (samples > 1)
		EXPECT_NOISY(
			&e, shortest,
			((struct bound) { between(0, period + period / 20), .above = overhead_ns(),
					  .evidence = "the workload lost that much time" }),
			"the hrtimer fires every period");
	EXPECT_NOISY(&e, samples, overflow_bound(&e, e.result.value, period),
		     "a clock event samples at sample_freq");
}

TEST(is_limited)
{
	u64 limit = max_sample_rate();
	struct event e;

	event_init_source(&e, &source_page_faults);
	e.attr.freq = 1;
	e.attr.sample_freq = limit + 1;
	EXPECT_ERRNO(event_open(&e), EINVAL,
		     "sample_freq is limited to perf_event_max_sample_rate");
	e.attr.sample_freq = 1;
	ASSERT_OK(event_open(&e));
	EXPECT_ERRNO(event_set_period(&e, limit + 1), EINVAL,
		     "PERF_EVENT_IOC_PERIOD enforces perf_event_max_sample_rate");

	e.attr.sample_freq = limit;
	/* The kernel may lower the limit at any time. */
	EXPECT_THAT((!event_set_period(&e, limit) && !event_open(&e)) || max_sample_rate() < limit,
		    "sample_freq may equal perf_event_max_sample_rate");
}

TEST_HARNESS_MAIN
