// SPDX-License-Identifier: GPL-2.0
/*
 * With more events than counters, multiplexing keeps every counter in use, and scaling by
 * time_enabled / time_running gives the true count.
 */
#include "lib/fixture/cgroup.h"
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

#define SPIN (100 * USEC)
#define PIECES 16

SOURCE_FIXTURE(share, RETIRED_SOURCES);

static void expect_scaled(const struct mux *mux, const struct event *e)
{
	u64 expected = mux->units * mux->source->per_unit, lost, scaled;

	if (!EXPECT_RESULT(e, running, between(1, e->result.enabled - 1),
			   "a multiplexed event has 0 < time_running < time_enabled"))
		return;
	lost = mux_slack_ns(mux, e->result.running / 2);
	ASSERT_OK(event_scale(&e->result, &scaled));
	/* Worst case: this event was active for all of the non-workload time, or for none. */
	EXPECT_VALUE(scaled,
		     around(expected, (double)expected * lost / e->result.running +
					      source_jitter(mux->source, expected)),
		     "the scaled count matches the workload");
}

TEST_F(share, counters_are_shared_out)
{
	u64 running = 0, counted = 0;
	struct event *outer, *inner;
	unsigned int counters;
	struct mux mux;
	struct range per_counter;

	REQUIRE(multiplex);
	/* POWER has one counter for branches. */
	source_need_events(variant->source, 2);
	counters = source_capacity(variant->source);
	mux_open(&mux, variant->source, counters + 2);
	outer = mux.events;
	inner = outer + mux.count - 1;
	mux_work(&mux);
	/* Events are scheduled out in order, so this one is the last. */
	EXPECT_THAT(mux_work_until_inactive(&mux, &mux.events[counters - 1]),
		    "rotation schedules out every event");
	mux_work(&mux);
	mux_disable(&mux);
	mux_read(&mux);

	for (struct event *e = outer; e <= inner; e++) {
		running += e->result.running;
		counted += e->result.value;
	}
	EXPECT_VALUE(running,
		     between(counters * inner->result.enabled, counters * outer->result.enabled),
		     "%u counters are always in use", counters);
	per_counter = mux_range(&mux);
	EXPECT_NOISY(outer, counted,
		     source_bound(source_of(outer),
				  between(counters * per_counter.min, counters * per_counter.max)),
		     "each of %u counters counts the whole workload", counters);
	/* Last, since a time_running that is too small would pass for noise here. */
	for (struct event *e = outer; e <= inner; e++)
		expect_scaled(&mux, e);
}

TEST_F(share, cpu_wide_events_rotate)
{
	struct mux mux;

	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	mux_init(&mux, variant->source, source_capacity(variant->source) + 1);
	for (unsigned int i = 0; i < mux.count; i++)
		ASSERT_OK(event_open_with_cpu(&mux.events[i], target_cpu()));
	EXPECT_THAT(mux_work_until_run(&mux, &mux.events[mux.count - 1]),
		    "rotation schedules the last CPU-wide event");
	EXPECT_THAT(mux_work_until_inactive(&mux, &mux.events[1]), "CPU-wide events keep rotating");
}

/* perf: Use hrtimers for event multiplexing */
TEST_F(share, goes_on_while_the_cpu_idles)
{
	struct mux mux;

	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	source_need_events(variant->source, 2);
	mux_init(&mux, variant->source, source_capacity(variant->source) + 1);
	for (unsigned int i = 0; i < mux.count; i++)
		ASSERT_OK(event_open_with_cpu(&mux.events[i], target_cpu()));
	for (int tries = 0; tries < MAX_OVERFLOW_TRIES && !inactive_ns(&mux.events[1]); tries++) {
		work_sleep(3 * mux.interval_ns);
		ASSERT_OK(event_read(&mux.events[1]));
	}
	EXPECT_THAT(inactive_ns(&mux.events[1]), "events rotate on an idle CPU");
}

/*
 * As mux_work_rotations(). An event is active for parts of units, and a CPU's speed can change within
 * one, so the fastest piece of a unit stands for the whole.
 */
static void work_in_pieces(struct mux *mux, unsigned int rotations)
{
	u64 start = wall_ns(), end;

	do {
		for (int i = 0; i < PIECES; i++, start = end) {
			work_loop(mux->source->work_per_unit / PIECES);
			end = wall_ns();
			mux->fastest_unit_ns = MIN(mux->fastest_unit_ns, PIECES * (end - start));
		}
	} while (++mux->units * mux->fastest_unit_ns < rotations * mux->interval_ns);
}

/* No read() updates the times meanwhile, so rotation itself must update them. */
static void check_multiplexed_times(const struct source *source, int cgroup_fd)
{
	struct event_result mark;
	struct mux mux;
	u64 switches, lost_ns;

	source_need_events(source, MIN(2, source_capacity(source)));
	mux_init(&mux, source, source_capacity(source) + 1);
	for (unsigned int i = 0; i < mux.count; i++)
		ASSERT_OK(event_open_with_flags(&mux.events[i], cgroup_fd, target_cpu(), -1,
						cgroup_fd < 0 ? 0 : PERF_FLAG_PID_CGROUP));
	work_in_pieces(&mux, 3);
	mark = read_mark(mux.events);
	work_spin(SPIN);
	ASSERT_OK(event_read(mux.events));
	if (!EXPECT_RESULT(mux.events, enabled, at_least(mark.enabled + SPIN),
			   "time_enabled advances after a rotation"))
		return;
	mux_disable(&mux);
	mux_read(&mux);
	switches = context_switches() - mux.switches;
	lost_ns = mux_slack_ns(&mux, 3 * mux.interval_ns);
	for (unsigned int i = 0; i < mux.count; i++) {
		const struct event *e = &mux.events[i];
		u64 expected = (double)source->per_unit * e->result.running / mux.fastest_unit_ns;
		u64 idle = (double)source->per_unit * lost_ns / mux.fastest_unit_ns;
		/* Other tasks can only increase a CPU-wide count. */
		u64 own = switches && cgroup_fd < 0 ? MIN(e->result.value, expected) :
						      e->result.value;
		struct range range = around(expected, idle + expected / CYCLES_PER_SKEWED_CYCLE);

		/* Reading the clock takes little time, but many branches. */
		range.max +=
			source == &source_branches ? mux.units * PIECES * CALL_BRANCHES / 2 : 0;
		EXPECT_RESULT(e, running, between(0, e->result.enabled),
			      "time_running does not exceed time_enabled");
		EXPECT_VALUE(own, range, "time_running matches the time spent counting");
	}
}

TEST_F(share, times_of_a_cpus_events)
{
	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	check_multiplexed_times(variant->source, -1);
}

TEST_F(share, times_of_a_cgroups_events)
{
	struct cgroup cgroup;
	struct event first;

	REQUIRE(multiplex);
	cgroup_make(&cgroup, NULL, "own");
	/* Entering then starts the cgroup's clock. scope/cgroup checks the other order. */
	event_init_dummy(&first);
	first.attr.disabled = 0;
	ASSERT_OK(event_open_in_cgroup(&first, &cgroup, target_cpu(), -1));
	cgroup_enter(&cgroup, 0);
	check_multiplexed_times(variant->source, cgroup.fd);
}

TEST_F(share, goes_on_after_a_fork)
{
	struct mux mux;

	REQUIRE(multiplex);
	mux_open(&mux, variant->source, source_capacity(variant->source) + 1);
	child_finish(child_start());
	EXPECT_THAT(mux_work_until_inactive(&mux, mux.events) &&
			    mux_work_until_run(&mux, mux.events),
		    "rotation continues after fork()");
}

TEST_HARNESS_MAIN
