// SPDX-License-Identifier: GPL-2.0
/*
 * Rotation does not stall on the first flexible event when that event cannot be scheduled: it is
 * disabled, bound to another CPU, or leads a group that does not fit.
 */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

FIXTURE(blocked)
{
	struct mux mux;
	unsigned int counters;
};

FIXTURE_VARIANT(blocked)
{
	bool cpu_wide, bound;
};

FIXTURE_VARIANT_ADD(blocked, task) { false, false };
FIXTURE_VARIANT_ADD(blocked, task_on_a_cpu) { false, true };
FIXTURE_VARIANT_ADD(blocked, cpu_wide) { true, true };

FIXTURE_SETUP(blocked)
{
	REQUIRE(multiplex);
	if (variant->cpu_wide)
		REQUIRE(intrusive);
	source_need_events(&source_instructions, 2);
	/* Another user's flexible events would rotate with these. */
	if (variant->cpu_wide)
		require_result(source_probe_unshared(&source_instructions));
	self->counters = source_capacity(&source_instructions);
	mux_init(&self->mux, &source_instructions, self->counters + 2);
}

FIXTURE_TEARDOWN(blocked)
{
}

static void open_as(const FIXTURE_VARIANT(blocked) * variant, struct event *e)
{
	ASSERT_OK(event_open_with_options(e, -variant->cpu_wide, variant->bound ? target_cpu() : -1,
					  -1));
}

TEST_F(blocked, by_a_disabled_event)
{
	struct mux *mux = &self->mux;
	struct event *last = &mux->events[mux->count - 1];
	struct bound bound = { at_least(1), .evidence = "the task was preempted" };
	u64 switches = context_switches();

	mux->events->attr.disabled = 1;
	for (struct event *e = mux->events; e < last; e++)
		open_as(variant, e);
	/* POWER has fewer counters for CPU-wide events. Only @last is to wait for one. */
	mux_work(mux);
	ASSERT_OK(event_read(last - 1));
	if (variant->cpu_wide && inactive_ns(last - 1))
		event_close(last - 1);
	/* A task's events for this CPU and for cpu == -1 rotate together. */
	ASSERT_OK(event_open_with_options(last, -variant->cpu_wide,
					  variant->bound && !variant->cpu_wide ? -1 : target_cpu(),
					  -1));
	mux_work_rotations(mux, 1);
	mux_work(mux);
	ASSERT_OK(event_read(last));
	/* The task may have been scheduled out at each rotation. */
	bound.below = context_switches() - switches;
	EXPECT_NOISY(last, last->result.running, bound, "rotation skips a disabled event");
}

/* perf/core: Fix tree based event rotation */
TEST_F(blocked, by_an_event_of_another_cpu)
{
	struct mux *mux = &self->mux;

	ASSERT_OK(event_open_with_options(mux->events, -variant->cpu_wide, target_other_cpu(), -1));
	for (unsigned int i = 1; i < mux->count; i++)
		open_as(variant, &mux->events[i]);
	EXPECT_THAT(mux_work_until_run(mux, &mux->events[mux->count - 1]),
		    "rotation schedules the last event");
}

/* perf/core: Fix corner case in perf_rotate_context() */
TEST_F(blocked, by_a_group_that_cannot_fit)
{
	struct event *pinned = self->mux.events, *leader = pinned + 1,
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
	EXPECT_THAT(mux_work_until_run(&self->mux, last),
		    "rotation gets past a group that does not fit");
	ASSERT_OK(event_read(leader));
	EXPECT_RESULT(leader, running, 0, "a group is never partially scheduled");
}

TEST_HARNESS_MAIN
