// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_RESET zeroes the count, and does not change the times or the event's state. */
#include "lib/test.h"

FIXTURE(single)
{
	struct event e;
};

FIXTURE_SOURCES(single, ALL_SOURCES);

FIXTURE_SETUP(single)
{
	event_init_source(&self->e, variant->source);
	ASSERT_OK(event_open(&self->e));
	ASSERT_OK(event_enable(&self->e));
	source_work(variant->source, 1);
}

FIXTURE_TEARDOWN(single)
{
}

TEST_F(single, running)
{
	for (int round = 0; round < 2; round++) {
		struct event_result before = read_mark(&self->e);

		/* Counts since the last read() are in the counter, not yet in event->count. */
		source_work(variant->source, 1);
		overhead_restart();
		ASSERT_OK(event_reset(&self->e));
		ASSERT_OK(event_read(&self->e));
		EXPECT_NOISY_COUNT(&self->e, 0, "PERF_EVENT_IOC_RESET clears an active event");
		EXPECT_RESULT(&self->e, enabled, at_least(before.enabled + 1),
			      "PERF_EVENT_IOC_RESET does not clear time_enabled");
		EXPECT_RESULT(&self->e, running, self->e.result.enabled,
			      "PERF_EVENT_IOC_RESET does not clear time_running");

		source_work(variant->source, 1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_NOISY_COUNT(&self->e, 1, "counting resumes from 0 after a reset");
	}
}

TEST_F(single, stopped)
{
	struct event_result expected;

	ASSERT_OK(event_disable(&self->e));
	expected = read_mark(&self->e);
	expected.value = 0;
	ASSERT_OK(event_reset(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_FROZEN(&self->e, expected,
		      "PERF_EVENT_IOC_RESET clears the count, but not the times or the state");

	overhead_restart();
	ASSERT_OK(event_enable(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "counting resumes from 0 after a reset");
}

TEST_HARNESS_MAIN
