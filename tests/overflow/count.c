// SPDX-License-Identifier: GPL-2.0
/*
 * A sampling event overflows once per sample_period, on any counter, and overflows do not affect
 * its count.
 */
#include "tests/common/overflow.h"

/* Enough to detect a period that is 10% too long. */
#define PERIODS 16
#define SKID_SAMPLES 5

OVERFLOW_FIXTURE(count, OVERFLOW_SOURCES);

static void expect_samples(struct event *e, struct ring *ring, const char *rule)
{
	unsigned int samples = 0;
	struct record record;

	for (; next_record_of(ring, &record, PERF_RECORD_SAMPLE); samples++)
		if (e->attr.sample_type & PERF_SAMPLE_PERIOD)
			EXPECT_VALUE(record.sample.period, e->attr.sample_period,
				     "PERF_SAMPLE_PERIOD reports the event's own period");
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, samples, overflow_bound(e, e->result.value, e->attr.sample_period), "%s",
		     rule);
}

TEST_F(count, once_a_period)
{
	const struct source *source = variant->source;
	struct ring ring;
	struct event e;

	source_need_every_overflow(source);
	event_init_sampler(&e, source, 0);
	e.attr.sample_period = source_period(source) + 1;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(event_enable(&e));
	work_until(&e, e.attr.sample_period * (4 * PERIODS + 3) / 4);
	ASSERT_OK(event_disable(&e));
	expect_samples(&e, &ring, "an event overflows once per sample_period");

	ASSERT_OK(event_reset(&e));
	overhead_restart();
	ASSERT_OK(event_enable(&e));
	source_work(source, 2);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 2, "overflows do not affect the count");
}

TEST_F(count, on_every_counter)
{
	const struct source *source = variant->source;
	/* Software events need no counter, so a few are enough. */
	bool is_software = source->type == PERF_TYPE_SOFTWARE || source_is_trace(source);
	unsigned int count = is_software ? 3 : source_capacity(source);
	struct event events[MAX_COUNTERS];
	struct ring rings[MAX_COUNTERS];

	if (!is_software)
		source_need_events(source, count);
	/* Alternate between two periods, so that several overflow in the same interrupt. */
	for (unsigned int i = 0; i < count; i++) {
		event_init_sampler(&events[i], source,
				   source_is_hardware(source) ? PERF_SAMPLE_PERIOD : 0);
		events[i].attr.sample_period *= 1 + i % 2;
		events[i].attr.disabled = !i;
	}
	group_open(events, count);
	for (unsigned int i = 0; i < count; i++)
		ring_attach(&rings[i], &events[i], 1);
	ASSERT_OK(event_enable(events));
	work_until(events, source_period(source) * (4 * PERIODS + 3) / 4);
	ASSERT_OK(event_disable(events));
	for (unsigned int i = 0; i < count; i++)
		expect_samples(&events[i], &rings[i], "each event overflows at its own period");
}

TEST_F(count, never_without_a_full_period)
{
	/* No period, and long periods that would be short if truncated to 31, 32 or 48 bits. */
	const u64 periods[] = { 0, 1ULL << 31, 1ULL << 32, 1ULL << 48, 1ULL << 62 };
	const struct source *source = variant->source;

	for (size_t i = 0; i < ARRAY_SIZE(periods); i++) {
		struct ring ring;
		struct event e;

		event_init_sampler(&e, source, 0);
		e.attr.sample_period = periods[i] ? periods[i] + source_period(source) : 0;
		ASSERT_OK(event_open(&e));
		ring_attach(&ring, &e, 1);
		ASSERT_OK(event_enable(&e));
		source_work(source, 1);
		ASSERT_OK(event_disable(&e));
		ASSERT_OK(event_read(&e));
		EXPECT_NOISY_COUNT(&e, 1, "a long period does not change the count");
		if (e.result.value < 1ULL << 31)
			ASSERT_RECORD(&ring, NULL, NONE, "no overflow before the period elapses");
		ring_unmap(&ring);
		event_close(&e);
	}
}

/* The smallest skid among the next few samples locates the period boundary. */
static u64 min_skid(struct event *e, struct ring *ring)
{
	u64 skid = ~0ULL;
	struct record record;

	count_records(ring, PERF_RECORD_SAMPLE);
	for (int i = 0; i < SKID_SAMPLES; i++) {
		work_until_record(e, ring);
		ASSERT_RECORD(ring, &record, SAMPLE, "the workload generates a sample");
		skid = MIN(skid,
			   values_of(e, &record.sample.read, 0).value % e->attr.sample_period);
	}
	return skid;
}

TEST(periods_do_not_drift)
{
	struct ring ring;
	struct event e;
	u64 initial_skid, skid, slack;

	event_init_sampler(&e, &source_cycles, PERF_SAMPLE_READ);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_enable(&e));
	initial_skid = min_skid(&e, &ring);
	work_until(&e, e.result.value + 2ULL * PERIODS * e.attr.sample_period);
	skid = min_skid(&e, &ring);
	/* A drift would have added up 2 * PERIODS skids, and the least of a few varies far less. */
	slack = MIN(MAX_SKID(e.attr.sample_period) / 4,
		    PERIODS / 2 * (initial_skid + LOOP_INSTRUCTIONS));
	EXPECT_NOISY(&e, skid, preemption_bound(around(initial_skid, slack), e.attr.sample_period),
		     "skid does not accumulate across periods");
}

TEST_HARNESS_MAIN
