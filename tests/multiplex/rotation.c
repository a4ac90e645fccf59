// SPDX-License-Identifier: GPL-2.0
/*
 * Multiplexing is round-robin: with one event more than there are counters, each event is inactive
 * for one rotation interval (perf_event_mux_interval_ms) per round.
 */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "pmu/file.h"

#define ROTATIONS 4

FIXTURE(rotation)
{
	struct mux mux;
	unsigned int count;
};

FIXTURE_SOURCES(rotation, INSTRUCTIONS);

FIXTURE_SETUP(rotation)
{
	REQUIRE(multiplex);
	/* With one event too many, exactly one is inactive at any time. */
	self->count = source_capacity(variant->source) + 1;
}

FIXTURE_TEARDOWN(rotation)
{
}

/*
 * Runs until each of the first @rotations events has been inactive once. Returns their total
 * inactive time.
 */
static u64 sum_inactive_time(struct mux *mux, unsigned int rotations)
{
	u64 inactive = 0;

	EXPECT_THAT(mux_work_until_inactive(mux, &mux->events[rotations]),
		    "rotation schedules out event %u", rotations + 1);
	mux_read(mux);
	for (unsigned int i = 0; i < rotations; i++)
		inactive += inactive_ns(&mux->events[i]);
	return inactive;
}

static struct bound inactive_bound(const struct mux *mux, u64 expected_ns, u64 timer_ns)
{
	/* A rotation is seen only after a unit of work, which on a slow CPU outlasts the next one. */
	u64 slack_ns = timer_ns + mux->interval_ns / 4 +
		       saturating_sub(mux->fastest_unit_ns, mux->interval_ns) +
		       mux_slack_ns(mux, expected_ns);

	return (struct bound) {
		.range = around(expected_ns, slack_ns),
		.above = (context_switches() - mux->switches) * mux->interval_ns,
		.evidence = "a task that is switched out misses the rotation",
	};
}

/* The hrtimer is periodic, so its error does not accumulate over rotations. */
static void expect_interval(struct mux *mux, unsigned int rotations)
{
	u64 inactive = sum_inactive_time(mux, rotations), expected = rotations * mux->interval_ns;

	EXPECT_NOISY(NULL, inactive, inactive_bound(mux, expected, timer_resolution_ns()),
		     "events rotate every perf_event_mux_interval_ms");
}

TEST_F(rotation, is_fair)
{
	struct mux *mux = &self->mux;
	struct event *last = &mux->events[self->count - 1];

	mux_open(mux, variant->source, self->count);
	expect_interval(mux, MIN(ROTATIONS, self->count - 2));
	/* The last event started out inactive. A round is over once it is inactive again. */
	EXPECT_THAT(mux_work_until_inactive(mux, last), "rotation schedules out every event");
	mux_read(mux);
	for (struct event *e = mux->events; e < last; e++)
		EXPECT_NOISY(e, inactive_ns(e),
			     inactive_bound(mux, mux->interval_ns,
					    MIN(timer_resolution_ns(), mux->interval_ns / 2)),
			     "each event is inactive for one interval per round");
}

TEST_F(rotation, interval_can_be_set)
{
	const char *file = settable_interval_file();
	/* Well above the default, and long enough without high-resolution timers. */
	u64 ms = 3 * rotation_interval_ns() / MSEC;
	long seen;

	source_need_events(variant->source, 2);
	ASSERT_OK(system_set(file, "%llu", ms));
	ASSERT_OK(pmu_file_read_number(&seen, "%s", file));
	EXPECT_VALUE(seen, ms, "perf_event_mux_interval_ms reads back the new value");
	mux_open(&self->mux, variant->source, self->count);
	expect_interval(&self->mux, 1);
}

TEST_HARNESS_MAIN
