// SPDX-License-Identifier: GPL-2.0
/*
 * With more events than counters, multiplexing keeps every counter in use, and scaling by
 * time_enabled / time_running gives the true count.
 */
#include "lib/cgroup.h"
#include "lib/crowd.h"
#include "lib/test.h"

#define SPIN (100 * USEC)

SOURCE_FIXTURE(share, RETIRED_SOURCES);

static void expect_scaled(const struct crowd *crowd, const struct event *e)
{
	u64 expected = crowd->units * crowd->source->per_unit, lost = crowd_disturbance_ns(crowd),
	    scaled;

	if (!EXPECT_RESULT_IN(e, running, between(1, e->result.enabled - 1),
			      "a multiplexed event has 0 < time_running < time_enabled"))
		return;
	ASSERT_OK(event_scale(&e->result, &scaled));
	/* Worst case: this event was active for all of the non-workload time, or for none. */
	EXPECT_NEAR(e, scaled, expected,
		    (double)expected * lost / e->result.running +
			    source_jitter(crowd->source, expected),
		    "the scaled count matches the workload");
}

TEST_F(share, counters_are_shared_out)
{
	u64 running = 0, counted = 0;
	struct event *outer, *inner;
	unsigned int counters;
	struct crowd crowd;
	struct range per_counter;

	REQUIRE(multiplex);
	/* POWER has one counter for branches. */
	source_need_events(variant->source, 2);
	counters = source_capacity(variant->source);
	crowd_open(&crowd, variant->source, counters + 2);
	outer = crowd.events;
	inner = outer + crowd.count - 1;
	crowd_work(&crowd);
	/* Events are scheduled out in order, so this one is the last. */
	crowd_work_until_waiting(&crowd, &crowd.events[counters - 1]);
	crowd_work(&crowd);
	crowd_disable(&crowd);
	crowd_read(&crowd);

	for (struct event *e = outer; e <= inner; e++) {
		expect_scaled(&crowd, e);
		running += e->result.running;
		counted += e->result.value;
	}
	EXPECT_RANGE(running, counters * inner->result.enabled, counters * outer->result.enabled,
		     "%u counters are always in use", counters);
	per_counter = crowd_range(&crowd);
	EXPECT_COUNT_IN(outer, counted,
			between(counters * per_counter.least, counters * per_counter.most),
			"each of %u counters counts the whole workload", counters);
}

TEST_F(share, cpu_wide_events_rotate)
{
	struct crowd crowd;

	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	crowd_init(&crowd, variant->source, source_capacity(variant->source) + 1);
	for (unsigned int i = 0; i < crowd.count; i++)
		ASSERT_OK(event_open_with_cpu(&crowd.events[i], placement_cpu()));
	EXPECT_THAT(crowd_work_until_run(&crowd, &crowd.events[crowd.count - 1]),
		    "rotation schedules the last CPU-wide event");
	EXPECT_THAT(crowd_work_until_waiting(&crowd, &crowd.events[1]),
		    "CPU-wide events keep rotating");
}

/* perf: Use hrtimers for event multiplexing */
TEST_F(share, goes_on_while_the_cpu_idles)
{
	struct crowd crowd;

	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	source_need_events(variant->source, 2);
	crowd_init(&crowd, variant->source, source_capacity(variant->source) + 1);
	for (unsigned int i = 0; i < crowd.count; i++)
		ASSERT_OK(event_open_with_cpu(&crowd.events[i], placement_cpu()));
	for (int tries = 0; tries < OVERFLOW_PATIENCE && !waited_ns(&crowd.events[1]); tries++) {
		work_sleep(3 * crowd.interval_ns);
		ASSERT_OK(event_read(&crowd.events[1]));
	}
	EXPECT_THAT(waited_ns(&crowd.events[1]), "events rotate on an idle CPU");
}

/* No read() updates the times meanwhile, so rotation itself must update them. */
static void check_multiplexed_times(const struct source *source, int cgroup_fd)
{
	struct event_result mark;
	struct crowd crowd;
	u64 switches;

	crowd_init(&crowd, source, source_capacity(source) + 1);
	switches = context_switches();
	for (unsigned int i = 0; i < crowd.count; i++)
		ASSERT_OK(event_open_with_flags(&crowd.events[i], cgroup_fd, placement_cpu(), -1,
						cgroup_fd < 0 ? 0 : PERF_FLAG_PID_CGROUP));
	crowd_work_rotations(&crowd, 3);
	mark = read_mark(crowd.events);
	work_spin(SPIN);
	ASSERT_OK(event_read(crowd.events));
	if (!EXPECT_RESULT_IN(crowd.events, enabled, between(mark.enabled + SPIN, ~0ULL),
			      "time_enabled advances after a rotation"))
		return;
	crowd_disable(&crowd);
	crowd_read(&crowd);
	switches = context_switches() - switches;
	for (unsigned int i = 0; i < crowd.count; i++) {
		const struct event *e = &crowd.events[i];
		u64 expected =
			(double)source->per_unit * e->result.running / crowd.quickest_unit_ns;
		u64 idle = (double)source->per_unit * crowd_disturbance_ns(&crowd) /
			   crowd.quickest_unit_ns;
		/* Other tasks can only increase a CPU-wide count. */
		u64 own = switches && cgroup_fd < 0 ? MIN(e->result.value, expected) :
						      e->result.value;

		EXPECT_RESULT_IN(e, running, between(0, e->result.enabled),
				 "time_running does not exceed time_enabled");
		/* The reference rate needs one workload unit without a context switch. */
		if (switches < crowd.units)
			EXPECT_NEAR(e, own, expected, idle + expected / CYCLES_PER_SKEWED_CYCLE,
				    "time_running matches the time spent counting");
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

	REQUIRE(multiplex);
	cgroup_make(&cgroup, NULL, "own");
	cgroup_enter(&cgroup, 0);
	check_multiplexed_times(variant->source, cgroup.fd);
}

TEST_F(share, goes_on_after_a_fork)
{
	struct crowd crowd;

	REQUIRE(multiplex);
	crowd_open(&crowd, variant->source, source_capacity(variant->source) + 1);
	child_finish(child_start());
	EXPECT_THAT(crowd_work_until_waiting(&crowd, crowd.events) &&
			    crowd_work_until_run(&crowd, crowd.events),
		    "rotation continues after fork()");
}

TEST_HARNESS_MAIN
