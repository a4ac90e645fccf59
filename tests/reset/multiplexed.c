// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_RESET clears an event that multiplexing has scheduled out. */
#include "lib/crowd.h"
#include "lib/test.h"

SOURCE_FIXTURE(multiplexed, INSTRUCTIONS);

TEST_F(multiplexed, waiting)
{
	struct event *first;
	struct event_result mark;
	struct crowd crowd;
	u64 units;

	REQUIRE(multiplex);
	crowd_open(&crowd, variant->source, source_capacity(variant->source) + 1);
	first = crowd.events;
	crowd_work(&crowd);
	EXPECT_THAT(crowd_work_until_waiting(&crowd, first),
		    "rotation schedules out the first event");

	mark = read_mark(first);
	units = crowd.units;
	ASSERT_OK(event_reset(first));
	ASSERT_OK(event_read(first));
	EXPECT_COUNT(first, 0, "PERF_EVENT_IOC_RESET clears an inactive event");
	EXPECT_RESULT_IN(first, running, between(mark.running, mark.running + noise_ns()),
			 "PERF_EVENT_IOC_RESET does not clear time_running");

	/* It may have been scheduled too late to count that unit, but not the next. */
	EXPECT_THAT(crowd_work_until_run(&crowd, first), "rotation schedules the event again");
	crowd_work(&crowd);
	ASSERT_OK(event_read(first));
	EXPECT_COUNT_IN(
		first, first->result.value,
		between(1, source_range(variant->source, 0, MIN(crowd.units - units, 2)).most),
		"counting resumes from 0 after a reset");
}

TEST_HARNESS_MAIN
