// SPDX-License-Identifier: GPL-2.0
/*
 * A multiplexed event can be disabled or closed while active or inactive. Multiplexing stops once
 * the remaining events fit on the PMU.
 */
#include "lib/crowd.h"
#include "lib/test.h"

FIXTURE(leave)
{
	struct crowd crowd;
};

FIXTURE_VARIANT(leave)
{
	bool waiting, close;
};

FIXTURE_VARIANT_ADD(leave, disable_running) { .waiting = false, .close = false };
FIXTURE_VARIANT_ADD(leave, disable_waiting) { .waiting = true, .close = false };
FIXTURE_VARIANT_ADD(leave, close_running) { .waiting = false, .close = true };
FIXTURE_VARIANT_ADD(leave, close_waiting) { .waiting = true, .close = true };

FIXTURE_FINISH(leave);

FIXTURE_SETUP(leave)
{
	REQUIRE(multiplex);
	crowd_open(&self->crowd, &source_instructions, source_capacity(&source_instructions) + 1);
}

TEST_F(leave, ends_the_rotation)
{
	struct crowd *crowd = &self->crowd;
	/* The last event starts out inactive. */
	struct event *last = &crowd->events[crowd->count - 1];
	struct event *removed = variant->waiting ? last : crowd->events, saved;
	u64 inactive;

	crowd_work(crowd);
	if (variant->close) {
		event_close(removed);
	} else {
		ASSERT_OK(event_disable(removed));
		ASSERT_OK(event_read(removed));
	}
	saved = *removed;
	*removed = *last;
	crowd->count--;

	/* A freed counter is reassigned at the next rotation. */
	EXPECT_THAT(crowd_work_until_all_run(crowd), "all remaining events are scheduled");
	inactive = read_waits(crowd->events, crowd->count);
	crowd_work_rotations(crowd, 1);
	EXPECT_EXACT(read_waits(crowd->events, crowd->count), inactive,
		     "multiplexing stops once all events fit");
	if (variant->close)
		return;

	*last = saved;
	ASSERT_OK(event_read(last));
	EXPECT_FROZEN(last, saved.result, "rotation skips a disabled event");
	ASSERT_OK(event_enable(last));
	EXPECT_THAT(crowd_work_until_run(crowd, last), "rotation schedules a re-enabled event");
}

TEST_HARNESS_MAIN
