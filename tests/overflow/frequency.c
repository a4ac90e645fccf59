// SPDX-License-Identifier: GPL-2.0
/* In frequency mode the kernel steers the period until samples come at the rate that was asked for. */
#include "lib/test.h"

#define FAULT_SPACING (10 * USEC)
#define SAMPLES 70
#define SETTLED 21
#define LEAST_PERIOD 8
#define SLOW_TICKS 4ULL

static int compare(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

/*
 * Returns about how many events it has made. Faults are spaced out, so that their periods are as
 * small as the kernel's steps.
 */
static u64 work_steadily(const struct source *source)
{
	if (source_is_hardware(source)) {
		/* In pieces far shorter than an interval, as an interrupt may wait for the next. */
		for (int i = 0; i < 32; i++)
			work_events(source, source->per_unit / 256);
		return source->per_unit / 8;
	}
	for (int i = 0; i < 8; i++) {
		work_touch_pages(1);
		work_spin(FAULT_SPACING);
	}
	return 8;
}

/* The times are the event's own, which stand while the task is off its CPU. */
static u64 settled_interval(struct event *e, struct ring *ring, u64 frequency)
{
	u64 intervals[SETTLED], deadline = e->result.running + 4ULL * SAMPLES * SEC / frequency;
	struct event_result last = e->result;
	struct record record;
	int samples = 0;

	while (samples < SAMPLES && e->result.running < deadline) {
		work_steadily(source_of(e));
		ASSERT_OK(event_read(e));
		while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
			struct event_result now = values_of(e, &record.sample.read, 0);

			intervals[samples++ % SETTLED] = now.running - last.running;
			last = now;
		}
	}
	if (!EXPECT_NOISY(e, less(SETTLED, samples), exactly(0),
			  "samples keep coming in frequency mode"))
		case_stop();
	qsort(intervals, SETTLED, sizeof(*intervals), compare);
	return intervals[SETTLED / 2];
}

/* A period is a whole number of events, so the rate must leave many of them between samples. */
static u64 steerable_frequency(const struct source *source)
{
	u64 events, quickest = ~0ULL;

	for (int run = 0; run < LEAST_OF; run++) {
		u64 start = wall_ns();

		events = work_steadily(source);
		quickest = MIN(quickest, wall_ns() - start + 1);
	}
	/* The kernel passes over a tick without events, and so takes their rate for higher. */
	if (tick_ns() && events * tick_ns() < 2 * quickest)
		case_skip("the machine makes too few events in a tick: lower CONFIG_HZ");
	return events * SEC / quickest / LEAST_PERIOD;
}

#define STEERED_SOURCES(X, f) VERBATIM(HARDWARE_SOURCES(X, f) X(f, page_faults))
SOURCE_FIXTURE(steered, STEERED_SOURCES);

TEST_F(steered, settles_at_the_rate)
{
	u64 frequency =
		MIN(max_sample_rate() / 12, source_is_hardware(variant->source) ? 8000 : 3000);
	struct ring ring;
	struct event e;

	/* The period starts at 1, and such a burst can make the kernel lower its rate limit. */
	if (source_is_hardware(variant->source))
		REQUIRE(intrusive);
	event_init_sampler(&e, variant->source, PERF_SAMPLE_READ);
	frequency = MIN(frequency, steerable_frequency(variant->source) / 3);
	e.attr.freq = 1;
	e.attr.sample_freq = frequency;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_enable(&e));
	for (int round = 0; round < 2; round++) {
		u64 wanted = SEC / frequency;

		EXPECT_NEAR(&e, settled_interval(&e, &ring, frequency), wanted,
			    FREQUENCY_SLACK(wanted),
			    "the interval between samples is that of the frequency");
		frequency *= 3;
		if (!round)
			ASSERT_OK(event_set_period(&e, frequency));
	}
}

static void open_steered(struct event *e, struct ring *ring, const struct source *source,
			 u64 frequency)
{
	event_init_sampler(e, source, PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD);
	e->attr.freq = 1;
	e->attr.sample_freq = frequency;
	e->attr.inherit = 1;
	e->attr.disabled = 0;
	ASSERT_OK(event_open_with_options(e, 0, placement_cpu(), -1));
	ring_attach(ring, e, RING_BYTES);
}

static u64 need_tick_ns(void)
{
	if (!tick_ns())
		case_skip("needs CONFIG_POSIX_TIMERS");
	return tick_ns();
}

/* Overflows that are more than two ticks apart no longer steer. */
TEST(slow_rate_is_steered_by_the_tick)
{
	u64 interval = SLOW_TICKS * need_tick_ns(), period = 0, due;
	struct record record;
	struct ring ring;
	struct event e;

	REQUIRE(intrusive);
	open_steered(&e, &ring, &source_cycles, SEC / interval);
	do {
		source_work(&source_cycles, 1);
		ASSERT_OK(event_read(&e));
		while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE))
			period = record.sample.period;
		due = (double)e.result.value * interval / e.result.running;
	} while (e.result.running < 4 * interval ||
		 (distance(period, due) > FREQUENCY_SLACK(due) &&
		  e.result.running < STEERING_TICKS * tick_ns()));
	EXPECT_NEAR(&e, period, due, FREQUENCY_SLACK(due), "the period is that of the frequency");
}

TEST(goes_on_after_a_quiet_tick)
{
	struct event_result mark;
	struct ring ring;
	struct event e;

	open_steered(&e, &ring, &source_page_faults, 1);
	work_spin(3 * need_tick_ns());
	mark = read_mark(&e);
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_GAIN(&e, mark, 1, "the tick starts an event again, whatever it has counted");
}

TEST(child_starts_at_its_parents_period)
{
	unsigned int from_scratch = 0;
	struct record record;
	struct child *child;
	struct ring ring;
	struct event e;

	open_steered(&e, &ring, &source_page_faults, 1);
	prevent_context_swap();
	source_work(&source_page_faults, 1);
	child = child_start();
	child_work(child, &source_page_faults, 1);
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE))
		from_scratch +=
			record.origin.tid == (unsigned int)child->pid && record.sample.period == 1;
	EXPECT_NOISY(&e, from_scratch, exactly(0), "a child does not search for the period anew");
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
	noise_restart();
	ASSERT_OK(event_enable(&e));
	work_until(&e, period * 27 / 4);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	for (; next_record(&ring, &record); samples++) {
		u64 now = values_of(&e, &record.sample.read, 0).value;

		EXPECT_EXACT(record.sample.period, period, "a clock's frequency is a fixed period");
		shortest = samples ? MIN(shortest, now - last) : shortest;
		last = now;
	}
	/* A sample that comes late shortens the next interval, so some interval is no longer. */
	EXPECT_NOISY(&e, shortest, between(0, period + period / 20), "a timer keeps to its period");
	EXPECT_OVERFLOWS(&e, samples, e.result.value, period, "a clock samples at its frequency");
}

TEST(is_limited)
{
	u64 limit = max_sample_rate();
	struct event e;

	event_init_source(&e, &source_page_faults);
	e.attr.freq = 1;
	e.attr.sample_freq = limit + 1;
	EXPECT_ERRNO(event_open(&e), EINVAL, "no frequency is above the limit");
	e.attr.sample_freq = 1;
	ASSERT_OK(event_open(&e));
	EXPECT_ERRNO(event_set_period(&e, limit + 1), EINVAL,
		     "no new frequency is above the limit");

	e.attr.sample_freq = limit;
	/* The kernel may lower the limit at any time. */
	EXPECT_THAT((!event_set_period(&e, limit) && !event_open(&e)) || max_sample_rate() < limit,
		    "a frequency may be the limit");
}

TEST_HARNESS_MAIN
