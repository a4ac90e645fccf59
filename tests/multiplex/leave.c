// SPDX-License-Identifier: GPL-2.0
/*
 * A multiplexed event can be disabled or closed while active or inactive. Multiplexing stops once
 * the remaining events fit on the PMU.
 */
#include "lib/fixture/multiplex.h"
#include "lib/source/trace.h"
#include "lib/test.h"

FIXTURE(leave)
{
	struct mux mux;
};

FIXTURE_VARIANT(leave)
{
	bool waiting, close;
};

FIXTURE_VARIANT_ADD(leave, disable_running) { .waiting = false, .close = false };
FIXTURE_VARIANT_ADD(leave, disable_waiting) { .waiting = true, .close = false };
FIXTURE_VARIANT_ADD(leave, close_running) { .waiting = false, .close = true };
FIXTURE_VARIANT_ADD(leave, close_waiting) { .waiting = true, .close = true };

FIXTURE_SETUP(leave)
{
	REQUIRE(multiplex);
	mux_open(&self->mux, &source_instructions, source_capacity(&source_instructions) + 1);
}

FIXTURE_TEARDOWN(leave)
{
}

TEST_F(leave, ends_the_rotation)
{
	struct mux *mux = &self->mux;
	/* The last event starts out inactive. */
	struct event *last = &mux->events[mux->count - 1];
	struct event *removed = variant->waiting ? last : mux->events, saved;
	u64 inactive;

	mux_work(mux);
	if (variant->close) {
		event_close(removed);
	} else {
		ASSERT_OK(event_disable(removed));
		ASSERT_OK(event_read(removed));
	}
	saved = *removed;
	*removed = *last;
	mux->count--;

	/* A freed counter is reassigned at the next rotation. */
	EXPECT_THAT(mux_work_until_all_run(mux), "all remaining events are scheduled");
	inactive = read_inactive_ns(mux->events, mux->count);
	mux_work_rotations(mux, 1);
	EXPECT_VALUE(read_inactive_ns(mux->events, mux->count), inactive,
		     "multiplexing stops once all events fit");
	if (variant->close)
		return;

	*last = saved;
	ASSERT_OK(event_read(last));
	EXPECT_FROZEN(last, saved.result, "rotation skips a disabled event");
	ASSERT_OK(event_enable(last));
	EXPECT_THAT(mux_work_until_run(mux, last), "rotation schedules a re-enabled event");
}

/* Counts the interrupts of the multiplexing timer in this task. */
static void open_timer_expiries(struct event *e)
{
	u64 handler = kernel_symbol_address("perf_mux_hrtimer_handler");
	char filter[48];

	if (!handler)
		case_skip("needs CONFIG_KALLSYMS, and kptr_restrict=0 or CAP_SYSLOG");
	event_init_source(e, &source_tracepoint);
	e->attr.config = tracepoint_id("timer/hrtimer_expire_entry");
	snprintf(filter, sizeof(filter), "function == %#llx", handler);
	ASSERT_OK(event_open(e));
	ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter));
	ASSERT_OK(event_enable(e));
}

/* A timer that went on would change no count, but interrupt the task for the rest of its life. */
TEST(timer_stops_with_the_rotation)
{
	struct event_result mark;
	struct event expiries;
	struct mux mux;

	REQUIRE(multiplex);
	need_time_for_rcu();
	require_result(source_probe_unshared(&source_instructions));
	open_timer_expiries(&expiries);
	mux_open(&mux, &source_instructions, source_capacity(&source_instructions) + 1);
	EXPECT_THAT(mux_work_until_run(&mux, &mux.events[mux.count - 1]), "events rotate");
	event_close(&mux.events[--mux.count]);
	mux_work_rotations(&mux, 3);
	mark = read_mark(&expiries);
	EXPECT_VALUE(mark.value, at_least(1), "a timer drives the rotation");
	mux_work_rotations(&mux, 3);
	ASSERT_OK(event_read(&expiries));
	EXPECT_RESULT(&expiries, value, mark.value, "the timer stops once all events fit");
}

TEST_HARNESS_MAIN
