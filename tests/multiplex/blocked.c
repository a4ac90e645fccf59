// SPDX-License-Identifier: GPL-2.0
/*
 * Rotation does not stall on the first flexible event when that event cannot be scheduled: it is
 * disabled, bound to another CPU, or leads a group that does not fit.
 */
#include "lib/crowd.h"
#include "lib/test.h"

FIXTURE(blocked)
{
	struct crowd crowd;
	unsigned int counters;
};

FIXTURE_VARIANT(blocked)
{
	bool cpu_wide, bound;
};

FIXTURE_VARIANT_ADD(blocked, task) { false, false };
FIXTURE_VARIANT_ADD(blocked, task_on_a_cpu) { false, true };
FIXTURE_VARIANT_ADD(blocked, cpu_wide) { true, true };
FIXTURE_FINISH(blocked);

FIXTURE_SETUP(blocked)
{
	REQUIRE(multiplex);
	if (variant->cpu_wide)
		REQUIRE(intrusive);
	source_need_events(&source_instructions, 2);
	self->counters = source_capacity(&source_instructions);
	crowd_init(&self->crowd, &source_instructions, self->counters + 2);
}

static void open_as(const FIXTURE_VARIANT(blocked) * variant, struct event *e)
{
	ASSERT_OK(event_open_with_options(e, -variant->cpu_wide,
					  variant->bound ? placement_cpu() : -1, -1));
}

TEST_F(blocked, by_a_disabled_event)
{
	struct crowd *crowd = &self->crowd;
	struct event *last = &crowd->events[crowd->count - 1];

	crowd->events->attr.disabled = 1;
	for (struct event *e = crowd->events; e < last; e++)
		open_as(variant, e);
	/* A task's events for this CPU and for cpu == -1 rotate together. */
	ASSERT_OK(event_open_with_options(
		last, -variant->cpu_wide,
		variant->bound && !variant->cpu_wide ? -1 : placement_cpu(), -1));
	crowd_work_rotations(crowd, 1);
	crowd_work(crowd);
	ASSERT_OK(event_read(last));
	/* On a busy machine, the task may have been scheduled out at each rotation. */
	EXPECT_NOISY(last, !last->result.running, exactly(0), "rotation skips a disabled event");
}

/* perf/core: Fix tree based event rotation */
TEST_F(blocked, by_an_event_of_another_cpu)
{
	struct crowd *crowd = &self->crowd;

	ASSERT_OK(event_open_with_options(crowd->events, -variant->cpu_wide, placement_other_cpu(),
					  -1));
	for (unsigned int i = 1; i < crowd->count; i++)
		open_as(variant, &crowd->events[i]);
	EXPECT_THAT(crowd_work_until_run(crowd, &crowd->events[crowd->count - 1]),
		    "rotation schedules the last event");
}

/* perf/core: Fix corner case in perf_rotate_context() */
TEST_F(blocked, by_a_group_that_cannot_fit)
{
	struct event *pinned = self->crowd.events, *leader = pinned + 1,
		     *last = leader + self->counters;

	pinned->attr.pinned = 1;
	leader->attr.disabled = 1;
	open_as(variant, pinned);
	open_as(variant, leader);
	/* POWER has fewer counters for CPU-wide events, and rejects the extra siblings. */
	for (struct event *e = leader + 1; e < last; e++)
		event_open_with_options(e, leader->pid, leader->cpu, leader->fd);
	open_as(variant, last);
	ASSERT_OK(event_enable(leader));
	/* After the context switch, no flexible event is active. */
	leave_cpu();
	EXPECT_THAT(crowd_work_until_run(&self->crowd, last),
		    "rotation gets past a group that does not fit");
	ASSERT_OK(event_read(leader));
	EXPECT_RESULT(leader, running, 0, "a group is never partially scheduled");
}

TEST_HARNESS_MAIN
