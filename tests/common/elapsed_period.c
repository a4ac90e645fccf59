// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/elapsed_period.h"

#define FREQ_SAMPLES 40
/* Interrupt latency dominates shorter periods. */
#define MIN_STABLE_PERIOD 10000

void expect_elapsed_periods(void)
{
	u64 compared = 0, error_vs_own = 0, error_vs_last = 0, last_value = 0, last_period = 0;
	struct record record;
	struct ring ring;
	struct event e;

	REQUIRE(intrusive);
	event_init_sampler(&e, &source_cycles, PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ);
	e.attr.freq = 1;
	e.attr.sample_freq = max_sample_rate() / 12;
	e.attr.disabled = 0;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	for (int samples = 0, tries = 0; samples < FREQ_SAMPLES && tries < 1000; tries++) {
		work_events(&source_cycles, source_period(&source_cycles));
		for (; next_record_of(&ring, &record, PERF_RECORD_SAMPLE); samples++) {
			u64 value = values_of(&e, &record.sample.read, 0).value;

			if (last_period > MIN_STABLE_PERIOD) {
				compared++;
				error_vs_own += abs_diff(value - last_value, record.sample.period);
				error_vs_last += abs_diff(value - last_value, last_period);
			}
			last_value = value;
			last_period = record.sample.period;
		}
	}
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, compared, preemption_bound(at_least(1), 1),
		     "frequency mode increases the period");
	EXPECT_NOISY(&e, error_vs_own,
		     preemption_bound(between(0, 2 * error_vs_last), e.result.value),
		     "PERF_SAMPLE_PERIOD is the elapsed period, not the next one");
}
