// SPDX-License-Identifier: GPL-2.0
/* More events than counters share them, no counter idles, and scaling gives the true count. */
#include "lib/cgroup.h"
#include "lib/crowd.h"
#include "lib/test.h"

#define SPIN (100 * USEC)

SOURCE_FIXTURE(share, RETIRED_SOURCES);

static void expect_scaled(const struct crowd *crowd, const struct event *e)
{
	u64 truth = crowd->units * crowd->source->per_unit, lost = crowd_disturbance_ns(crowd),
	    scaled;

	if (!EXPECT_RESULT_IN(e, running, between(1, e->result.enabled - 1),
			      "each event runs for a part of its time"))
		return;
	ASSERT_OK(event_scale(&e->result, &scaled));
	/* At worst, all of the time without work fell into this event's turns, or none of it. */
	EXPECT_NEAR(e, scaled, truth,
		    (double)truth * lost / e->result.running + source_jitter(crowd->source, truth),
		    "the scaled count is the true count");
}

TEST_F(share, counters_are_shared_out)
{
	u64 running = 0, counted = 0;
	struct event *outer, *inner;
	unsigned int counters;
	struct crowd crowd;
	struct range each;

	REQUIRE(multiplex);
	/* POWER has one counter for branches. */
	source_need_events(variant->source, 2);
	counters = source_capacity(variant->source);
	crowd_open(&crowd, variant->source, counters + 2);
	outer = crowd.events;
	inner = outer + crowd.count - 1;
	crowd_work(&crowd);
	/* The events give up their counters in order, so this is the last one to do so. */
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
	each = crowd_range(&crowd);
	EXPECT_COUNT_IN(outer, counted, between(counters * each.least, counters * each.most),
			"each of %u counters counts all of the work", counters);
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
		    "the last of a CPU's events gets a counter");
	EXPECT_THAT(crowd_work_until_waiting(&crowd, &crowd.events[1]), "the rotation goes on");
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
	for (int naps = 0; naps < OVERFLOW_PATIENCE && !waited_ns(&crowd.events[1]); naps++) {
		work_sleep(3 * crowd.interval_ns);
		ASSERT_OK(event_read(&crowd.events[1]));
	}
	EXPECT_THAT(waited_ns(&crowd.events[1]), "an idle CPU's events rotate");
}

/* Nothing reads the events meanwhile, so the rotation alone has to keep their times. */
static void share_a_cpu(const struct source *source, int cgroup_fd)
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
			      "time goes on after a rotation"))
		return;
	crowd_disable(&crowd);
	crowd_read(&crowd);
	switches = context_switches() - switches;
	for (unsigned int i = 0; i < crowd.count; i++) {
		const struct event *e = &crowd.events[i];
		u64 due = (double)source->per_unit * e->result.running / crowd.quickest_unit_ns;
		u64 idle = (double)source->per_unit * crowd_disturbance_ns(&crowd) /
			   crowd.quickest_unit_ns;
		/* Other tasks add their work to a CPU's count, but take none away. */
		u64 own = switches && cgroup_fd < 0 ? MIN(e->result.value, due) : e->result.value;

		EXPECT_RESULT_IN(e, running, between(0, e->result.enabled),
				 "no event runs for longer than it is enabled");
		/* The pace takes one unit without a switch. */
		if (switches < crowd.units)
			EXPECT_NEAR(e, own, due, idle + due / CYCLES_PER_SKEWED_CYCLE,
				    "an event is credited with the time in which it counted");
	}
}

TEST_F(share, times_of_a_cpus_events)
{
	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	share_a_cpu(variant->source, -1);
}

TEST_F(share, times_of_a_cgroups_events)
{
	struct cgroup cgroup;

	REQUIRE(multiplex);
	cgroup_make(&cgroup, NULL, "own");
	cgroup_enter(&cgroup, 0);
	share_a_cpu(variant->source, cgroup.fd);
}

TEST_F(share, goes_on_after_a_fork)
{
	struct crowd crowd;

	REQUIRE(multiplex);
	crowd_open(&crowd, variant->source, source_capacity(variant->source) + 1);
	child_finish(child_start());
	EXPECT_THAT(crowd_work_until_waiting(&crowd, crowd.events) &&
			    crowd_work_until_run(&crowd, crowd.events),
		    "a fork does not end the rotation");
}

TEST_HARNESS_MAIN
