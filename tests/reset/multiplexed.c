// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_RESET clears an event that multiplexing has scheduled out. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

SOURCE_FIXTURE(multiplexed, INSTRUCTIONS);

TEST_F(multiplexed, waiting)
{
	struct event *first;
	struct event_result mark;
	struct mux mux;
	u64 units;

	REQUIRE(multiplex);
	source_need_events(variant->source, MIN(2, source_capacity(variant->source)));
	mux_open(&mux, variant->source, source_capacity(variant->source) + 1);
	first = mux.events;
	mux_work(&mux);
	EXPECT_THAT(mux_work_until_inactive(&mux, first), "rotation schedules out the first event");

	mark = read_mark(first);
	units = mux.units;
	ASSERT_OK(event_reset(first));
	ASSERT_OK(event_read(first));
	EXPECT_NOISY_COUNT(first, 0, "PERF_EVENT_IOC_RESET clears an inactive event");
	EXPECT_RESULT(first, running, between(mark.running, mark.running + overhead_ns()),
		      "PERF_EVENT_IOC_RESET does not clear time_running");

	/* It may have been scheduled too late to count that unit, but not the next. */
	EXPECT_THAT(mux_work_until_run(&mux, first), "rotation schedules the event again");
	mux_work(&mux);
	ASSERT_OK(event_read(first));
	EXPECT_NOISY(
		first, first->result.value,
		source_bound(
			source_of(first),
			between(1,
				source_range(variant->source, 0, MIN(mux.units - units, 2)).max)),
		"counting resumes from 0 after a reset");
}

TEST_HARNESS_MAIN
