// SPDX-License-Identifier: GPL-2.0
/* An attr.pinned event is never multiplexed: it gets a counter or enters PERF_EVENT_STATE_ERROR. */
#include <poll.h>

#include "lib/fixture/multiplex.h"
#include "lib/fixture/newer.h"
#include "lib/fixture/signals.h"
#include "lib/test.h"

FIXTURE(pinned)
{
	struct mux mux;
	struct event pinned;
	unsigned int counters;
};

FIXTURE_SOURCES(pinned, INSTRUCTIONS);

FIXTURE_SETUP(pinned)
{
	REQUIRE(multiplex);
	self->counters = source_capacity(variant->source);
	event_init_source(&self->pinned, variant->source);
	self->pinned.attr.pinned = 1;
}

FIXTURE_TEARDOWN(pinned)
{
}

static void expect_always_ran(struct event *e, const struct mux *mux, const char *rule)
{
	ASSERT_OK(event_read(e));
	if (EXPECT_RESULT(e, running, e->result.enabled, "%s", rule))
		EXPECT_NOISY(e, e->result.value, mux_bound(mux), "%s", rule);
}

TEST_F(pinned, is_never_rotated)
{
	source_need_events(variant->source, 2);
	ASSERT_OK(event_open(&self->pinned));
	ASSERT_OK(event_enable(&self->pinned));
	mux_open(&self->mux, variant->source, self->counters);
	EXPECT_THAT(mux_work_until_inactive(&self->mux, &self->mux.events[1]),
		    "the flexible events rotate");
	expect_always_ran(&self->pinned, &self->mux, "a pinned event keeps its counter");
}

TEST_F(pinned, displaces_when_enabled)
{
	mux_open(&self->mux, variant->source, self->counters);
	ASSERT_OK(event_open(&self->pinned));
	ASSERT_OK(event_enable(&self->pinned));
	mux_work(&self->mux);
	expect_always_ran(&self->pinned, &self->mux, "a pinned event preempts a flexible event");
}

TEST_F(pinned, displaces_when_opened)
{
	mux_open(&self->mux, variant->source, self->counters);
	self->pinned.attr.disabled = 0;
	ASSERT_OK(event_open(&self->pinned));
	mux_work(&self->mux);
	expect_always_ran(&self->pinned, &self->mux, "a pinned event preempts a flexible event");
}

/* This can exceed source_capacity(), as pinned events also preempt other users' events. */
static void pin_every_counter(struct mux *mux, const struct source *source)
{
	mux_init(mux, source, MAX_COUNTERS);
	for (mux->count = 0; mux->count < MAX_COUNTERS; mux->count++) {
		struct event *e = &mux->events[mux->count];

		e->attr.pinned = 1;
		ASSERT_OK(event_open(e));
		if (event_read(e)) {
			event_close(e);
			break;
		}
	}
}

TEST_F(pinned, without_a_counter)
{
	struct mux *mux = &self->mux;
	struct event *late = &self->pinned, sibling = *late;
	u64 words[3];

	source_need_events(variant->source, self->counters);
	pin_every_counter(mux, variant->source);
	EXPECT_VALUE(mux->count, between(self->counters, MAX_COUNTERS - 1),
		     "the PMU fits a limited number of pinned events, no fewer than flexible ones");
	ASSERT_OK(event_open(late));
	event_init_opts(&sibling, PERF_COUNT_SW_TASK_CLOCK, PERF_TYPE_SOFTWARE, "sibling");
	sibling.attr.exclude_kernel = 1;
	ASSERT_OK(event_open_with_group(&sibling, late->fd));
	ASSERT_OK(event_enable(late));
	mux_work(mux);
	EXPECT_VALUE(read(late->fd, words, sizeof(words)), 0,
		     "read() returns 0 in the error state");
	ASSERT_OK(event_read(&sibling));
	EXPECT_RESULT(&sibling, value, 0,
		      "a sibling does not count while its leader is in error state");
	for (unsigned int i = 0; i < mux->count; i++)
		expect_always_ran(&mux->events[i], mux,
				  "earlier pinned events keep their counters");

	event_close(mux->events);
	leave_cpu();
	EXPECT_VALUE(read(late->fd, words, sizeof(words)), 0,
		     "a freed counter does not clear the error state");
	ASSERT_OK(event_disable(late));
	EXPECT_VALUE(read(late->fd, words, sizeof(words)), 0,
		     "PERF_EVENT_IOC_DISABLE does not clear the error state");

	overhead_restart();
	ASSERT_OK(event_enable(late));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(late));
	EXPECT_NOISY_COUNT(late, 1, "PERF_EVENT_IOC_ENABLE clears the error state");
	EXPECT_RESULT(late, enabled, between(1, elapsed_ns()),
		      "time_enabled does not advance in the error state");
}

static void expect_error_wakeup(void *e)
{
	expect_wakeup(e, POLLERR, "the error state wakes up poll()");
}

TEST_F(pinned, error_is_told)
{
	struct event *late = &self->pinned;
	struct child *sleeper;
	struct ring ring;
	siginfo_t info;

	source_need_events(variant->source, self->counters);
	pin_every_counter(&self->mux, variant->source);
	ASSERT_OK(event_open(late));
	ring_attach(&ring, late, 1);
	EXPECT_VALUE(poll_now(late), 0, "a disabled pinned event is not in the error state");
	ASSERT_OK(event_enable(late));
	if (!poll_now(late))
		kernel_lacks("POLLERR for a pinned event", ATTR_SIZE_CONFIG4);
	EXPECT_VALUE(poll_now(late), POLLERR, "poll() gives POLLERR as long as the error lasts");

	ASSERT_OK(event_disable(self->mux.events));
	ASSERT_OK(event_enable(late));
	EXPECT_VALUE(poll_now(late), 0, "PERF_EVENT_IOC_ENABLE ends POLLERR");
	ASSERT_OK(event_disable(late));
	ASSERT_OK(event_enable(self->mux.events));
	sleeper = child_start();
	child_begin_call(sleeper, expect_error_wakeup, late);
	child_await_sleep(sleeper);
	event_send_signals(late, gettid());
	ASSERT_OK(event_enable(late));
	child_end_call(sleeper);
	if (EXPECT_THAT(await_signal(EVENT_SIGNAL, &info), "the error state sends a signal"))
		EXPECT_VALUE(info.si_code, POLL_ERR, "the error state signals POLL_ERR");
}

static void work_through_a_rotation(void *data)
{
	struct mux *mux = data;

	EXPECT_THAT(mux_work_until_inactive(mux, &mux->events[1]), "inherited events rotate");
}

TEST_F(pinned, in_a_child)
{
	struct mux *mux = &self->mux;

	source_need_events(variant->source, 2);
	mux_init(mux, variant->source, self->counters + 1);
	for (struct event *e = mux->events; e < mux->events + mux->count; e++) {
		e->attr.inherit = 1;
		e->attr.pinned = e == mux->events;
		ASSERT_OK(event_open(e));
	}
	prevent_context_swap();
	child_call(child_start(), work_through_a_rotation, mux);
	ASSERT_OK(event_read(mux->events));
	EXPECT_VALUE(inactive_ns(mux->events), 0, "an inherited event keeps attr.pinned");
}

/* The other pinned events are not inherited, so the child has free counters. */
TEST_F(pinned, error_is_inherited_as_disabled)
{
	struct event *late = &self->pinned;
	struct child *child;

	source_need_events(variant->source, self->counters);
	pin_every_counter(&self->mux, variant->source);
	late->attr.inherit = 1;
	late->attr.disabled = 0;
	ASSERT_OK(event_open(late));
	EXPECT_ERRNO(event_read(late), ENODATA, "a pinned event without a counter goes into error");
	child = child_start();
	child_work(child, variant->source, 2);

	mux_disable(&self->mux);
	overhead_restart();
	ASSERT_OK(event_enable(late));
	child_work(child, variant->source, 1);
	ASSERT_OK(event_read(late));
	EXPECT_NOISY_COUNT(late, 1, "an event in error is inherited disabled, and can be enabled");
}

/* The events that are bound to the other CPU are older, so they come first there. */
TEST_F(pinned, error_after_a_migration_keeps_the_count)
{
	struct event *e = &self->pinned, sibling;
	struct mux *mux = &self->mux;
	int other = target_other_cpu();
	struct event_result mark;

	source_need_events(variant->source, self->counters);
	mux_init(mux, variant->source, MAX_COUNTERS);
	for (unsigned int i = 0; i < mux->count; i++) {
		mux->events[i].attr.pinned = 1;
		ASSERT_OK(event_open_with_options(&mux->events[i], 0, other, -1));
	}
	event_init_source(&sibling, &source_task_clock);
	sibling.attr.disabled = 0;
	ASSERT_OK(event_open(e));
	ASSERT_OK(event_open_with_group(&sibling, e->fd));
	overhead_restart();
	ASSERT_OK(event_enable(e));
	source_work(variant->source, 1);

	move_to_cpu(0, other);
	move_to_cpu(0, target_cpu());
	EXPECT_ERRNO(event_read(e), ENODATA, "the error state outlasts the CPU that caused it");
	ASSERT_OK(event_read(&sibling));
	mark = sibling.result;
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&sibling));
	EXPECT_FROZEN(&sibling, mark, "a sibling's times stop while its leader is in error");

	ASSERT_OK(event_enable(e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY_COUNT(e, 2, "an event keeps its count through the error state");
}

TEST_HARNESS_MAIN
