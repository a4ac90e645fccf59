// SPDX-License-Identifier: GPL-2.0
/* Software events need no counter, so multiplexing of hardware events does not affect them. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

SOURCE_FIXTURE(software, INSTRUCTIONS);

TEST_F(software, is_never_rotated)
{
	struct event faults, clock, *first;
	unsigned int units = 0;
	struct mux mux;

	REQUIRE(multiplex);
	event_init_source(&faults, &source_page_faults);
	event_init_source(&clock, &source_task_clock);
	mux_open(&mux, variant->source, source_capacity(variant->source) + 1);
	first = mux.events;
	ASSERT_OK(event_open(&faults));
	ASSERT_OK(event_open(&clock));
	ASSERT_OK(event_enable(&faults));
	ASSERT_OK(event_enable(&clock));
	do {
		source_work(&source_page_faults, 1);
		source_work(&source_task_clock, 1);
		units++;
	} while (units * source_task_clock.per_unit < 3 * mux.interval_ns);

	ASSERT_OK(event_read(first));
	ASSERT_OK(event_read(&faults));
	ASSERT_OK(event_read(&clock));
	EXPECT_THAT(inactive_ns(first), "the hardware events rotate");
	EXPECT_RESULT(&faults, running, faults.result.enabled,
		      "a software event is not multiplexed");
	EXPECT_RESULT(&clock, running, clock.result.enabled, "a software event is not multiplexed");
	EXPECT_NOISY_COUNT(&faults, units, "a software event counts the whole workload");
	EXPECT_NOISY_COUNT(&clock, units, "a software event counts the whole workload");
}

TEST_HARNESS_MAIN
