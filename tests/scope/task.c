// SPDX-License-Identifier: GPL-2.0
/*
 * Without attr.inherit, a task event counts only its target: not other threads, children, or the
 * task that opened it.
 */
#include "lib/test.h"

FIXTURE(task)
{
	struct child *thread, *process;
};

FIXTURE_SOURCES(task, ALL_SOURCES);

FIXTURE_SETUP(task)
{
	source_need_events(variant->source, 1);
}

FIXTURE_TEARDOWN(task)
{
}

TEST_F(task, each_counts_its_own)
{
	const struct source *source = variant->source;
	struct event own, thread_event, process_event;

	event_init_source(&own, source);
	thread_event = process_event = own;
	ASSERT_OK(event_open_with_pid(&own, gettid()));
	ASSERT_OK(event_enable(&own));
	self->thread = child_start_thread();
	self->process = child_start();
	ASSERT_OK(event_open_with_pid(&thread_event, self->thread->pid));
	ASSERT_OK(event_open_with_pid(&process_event, self->process->pid));

	overhead_restart();
	ASSERT_OK(event_reset(&own));
	ASSERT_OK(event_enable(&thread_event));
	ASSERT_OK(event_enable(&process_event));
	source_work(source, 1);
	child_work(self->thread, source, 2);
	child_work(self->process, source, 4);
	ASSERT_OK(event_read(&own));
	ASSERT_OK(event_read(&thread_event));
	ASSERT_OK(event_read(&process_event));
	EXPECT_NOISY_COUNT(&own, 1, "an event counts neither a new thread nor a new child");
	EXPECT_NOISY_COUNT(&thread_event, 2, "an event counts its target thread");
	EXPECT_NOISY_COUNT(&process_event, 4, "an event counts its target process");
}

TEST_HARNESS_MAIN
