// SPDX-License-Identifier: GPL-2.0
/*
 * time_enabled and time_running stay within bounds taken from the system clocks, and advance only
 * while the event is enabled and its task is running.
 */
#include "lib/test.h"

#define SPIN (300 * USEC)

FIXTURE(bracket)
{
	struct event e;
};

FIXTURE_SOURCES(bracket, ALL_SOURCES);

FIXTURE_SETUP(bracket)
{
	event_init_source(&self->e, variant->source);
	ASSERT_OK(event_open(&self->e));
}

FIXTURE_TEARDOWN(bracket)
{
}

static void expect_times(struct event *e, u64 ns, const char *rule)
{
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, e->result.enabled, time_bound(ns), "%s", rule);
	EXPECT_RESULT(e, running, e->result.enabled,
		      "time_running equals time_enabled without multiplexing");
}

TEST_F(bracket, passes_while_enabled)
{
	work_spin(SPIN);
	for (int window = 1; window <= 2; window++) {
		ASSERT_OK(event_enable(&self->e));
		work_spin(SPIN);
		expect_times(&self->e, (2 * window - 1) * SPIN,
			     "read() updates an active event's time_enabled");
		work_spin(SPIN);
		ASSERT_OK(event_disable(&self->e));
		work_spin(SPIN);
		expect_times(&self->e, 2 * window * SPIN,
			     "time_enabled is the sum of the enabled intervals");
	}
}

TEST_F(bracket, stands_while_asleep)
{
	ASSERT_OK(event_enable(&self->e));
	work_spin(SPIN);
	work_sleep(MSEC);
	work_spin(SPIN);
	expect_times(&self->e, 2 * SPIN, "time_enabled does not advance while the task sleeps");
}

TEST_HARNESS_MAIN
