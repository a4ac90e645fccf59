// SPDX-License-Identifier: GPL-2.0
/*
 * Multiplexing is round-robin: with one event more than there are counters, each event is inactive
 * for one rotation interval (perf_event_mux_interval_ms) per round.
 */
#include "lib/crowd.h"
#include "lib/test.h"
#include "pmu/file.h"

#define ROTATIONS 4

FIXTURE(rotation)
{
	struct crowd crowd;
	unsigned int count;
	char interval_file[PATH_MAX];
};

FIXTURE_SOURCES(rotation, INSTRUCTIONS);

FIXTURE_SETUP(rotation)
{
	REQUIRE(multiplex);
	/* With one event too many, exactly one is inactive at any time. */
	self->count = source_capacity(variant->source) + 1;
	snprintf(self->interval_file, sizeof(self->interval_file), "%s/perf_event_mux_interval_ms",
		 placement_pmu()->path);
}

/*
 * Runs until each of the first @rotations events has been inactive once. Returns their total
 * inactive time.
 */
static u64 sum_inactive_time(struct crowd *crowd, unsigned int rotations)
{
	u64 inactive = 0;

	EXPECT_THAT(crowd_work_until_waiting(crowd, &crowd->events[rotations]),
		    "rotation schedules out event %u", rotations + 1);
	crowd_read(crowd);
	for (unsigned int i = 0; i < rotations; i++)
		inactive += waited_ns(&crowd->events[i]);
	return inactive;
}

/* The hrtimer is periodic, so its error does not accumulate over rotations. */
static void expect_interval(struct crowd *crowd, unsigned int rotations)
{
	u64 inactive = sum_inactive_time(crowd, rotations);

	EXPECT_NEAR(crowd->events, inactive, rotations * crowd->interval_ns,
		    timer_resolution_ns() + crowd->interval_ns / 4 + crowd_disturbance_ns(crowd),
		    "events rotate every perf_event_mux_interval_ms");
}

TEST_F(rotation, is_fair)
{
	struct crowd *crowd = &self->crowd;
	struct event *last = &crowd->events[self->count - 1];

	crowd_open(crowd, variant->source, self->count);
	expect_interval(crowd, MIN(ROTATIONS, self->count - 2));
	/* The last event started out inactive. A round is over once it is inactive again. */
	EXPECT_THAT(crowd_work_until_waiting(crowd, last), "rotation schedules out every event");
	crowd_read(crowd);
	for (struct event *e = crowd->events; e < last; e++)
		EXPECT_NEAR(e, waited_ns(e), crowd->interval_ns,
			    MIN(timer_resolution_ns(), crowd->interval_ns / 2) +
				    crowd->interval_ns / 4 + crowd_disturbance_ns(crowd),
			    "each event is inactive for one interval per round");
}

TEST_F(rotation, interval_can_be_set)
{
	/* Well above the default, and long enough without high-resolution timers. */
	u64 ms = 3 * rotation_interval_ns() / MSEC;
	long seen;

	source_need_events(variant->source, 2);
	ASSERT_OK(system_set(self->interval_file, "%llu", ms));
	ASSERT_OK(pmu_file_read_number(&seen, "%s", self->interval_file));
	EXPECT_EXACT(seen, ms, "perf_event_mux_interval_ms reads back the new value");
	crowd_open(&self->crowd, variant->source, self->count);
	expect_interval(&self->crowd, 1);
}

TEST_HARNESS_MAIN
