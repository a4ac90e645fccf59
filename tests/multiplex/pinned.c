// SPDX-License-Identifier: GPL-2.0
/* An attr.pinned event is never multiplexed: it gets a counter or enters PERF_EVENT_STATE_ERROR. */
#include "lib/crowd.h"
#include "lib/test.h"

FIXTURE(pinned)
{
	struct crowd crowd;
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

static void expect_always_ran(struct event *e, const struct crowd *crowd, const char *rule)
{
	ASSERT_OK(event_read(e));
	if (EXPECT_RESULT(e, running, e->result.enabled, "%s", rule))
		EXPECT_COUNT_IN(e, e->result.value, crowd_range(crowd), "%s", rule);
}

TEST_F(pinned, is_never_rotated)
{
	source_need_events(variant->source, 2);
	ASSERT_OK(event_open(&self->pinned));
	ASSERT_OK(event_enable(&self->pinned));
	crowd_open(&self->crowd, variant->source, self->counters);
	EXPECT_THAT(crowd_work_until_waiting(&self->crowd, &self->crowd.events[1]),
		    "the flexible events rotate");
	expect_always_ran(&self->pinned, &self->crowd, "a pinned event keeps its counter");
}

TEST_F(pinned, displaces_when_enabled)
{
	crowd_open(&self->crowd, variant->source, self->counters);
	ASSERT_OK(event_open(&self->pinned));
	ASSERT_OK(event_enable(&self->pinned));
	crowd_work(&self->crowd);
	expect_always_ran(&self->pinned, &self->crowd, "a pinned event preempts a flexible event");
}

TEST_F(pinned, displaces_when_opened)
{
	crowd_open(&self->crowd, variant->source, self->counters);
	self->pinned.attr.disabled = 0;
	ASSERT_OK(event_open(&self->pinned));
	crowd_work(&self->crowd);
	expect_always_ran(&self->pinned, &self->crowd, "a pinned event preempts a flexible event");
}

/* This can exceed source_capacity(), as pinned events also preempt other users' events. */
static void pin_every_counter(struct crowd *crowd, const struct source *source)
{
	crowd_init(crowd, source, MOST_COUNTERS);
	for (crowd->count = 0; crowd->count < MOST_COUNTERS; crowd->count++) {
		struct event *e = &crowd->events[crowd->count];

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
	struct crowd *crowd = &self->crowd;
	struct event *late = &self->pinned, sibling = *late;
	u64 words[3];

	pin_every_counter(crowd, variant->source);
	EXPECT_RANGE(crowd->count, self->counters, MOST_COUNTERS - 1,
		     "the PMU fits a limited number of pinned events, no fewer than flexible ones");
	ASSERT_OK(event_open(late));
	event_init_opts(&sibling, PERF_COUNT_SW_TASK_CLOCK, PERF_TYPE_SOFTWARE, "sibling");
	sibling.attr.exclude_kernel = 1;
	ASSERT_OK(event_open_with_group(&sibling, late->fd));
	ASSERT_OK(event_enable(late));
	crowd_work(crowd);
	EXPECT_EXACT(read(late->fd, words, sizeof(words)), 0,
		     "read() returns 0 in the error state");
	ASSERT_OK(event_read(&sibling));
	EXPECT_RESULT(&sibling, value, 0,
		      "a sibling does not count while its leader is in error state");
	for (unsigned int i = 0; i < crowd->count; i++)
		expect_always_ran(&crowd->events[i], crowd,
				  "earlier pinned events keep their counters");

	event_close(crowd->events);
	leave_cpu();
	EXPECT_EXACT(read(late->fd, words, sizeof(words)), 0,
		     "a freed counter does not clear the error state");
	ASSERT_OK(event_disable(late));
	EXPECT_EXACT(read(late->fd, words, sizeof(words)), 0,
		     "PERF_EVENT_IOC_DISABLE does not clear the error state");

	noise_restart();
	ASSERT_OK(event_enable(late));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(late));
	EXPECT_COUNT(late, 1, "PERF_EVENT_IOC_ENABLE clears the error state");
	EXPECT_NOISY(late, late->result.enabled, between(1, noise_elapsed_ns()),
		     "time_enabled does not advance in the error state");
}

static void work_through_a_rotation(void *data)
{
	struct crowd *crowd = data;

	EXPECT_THAT(crowd_work_until_waiting(crowd, &crowd->events[1]), "inherited events rotate");
}

TEST_F(pinned, in_a_child)
{
	struct crowd *crowd = &self->crowd;

	source_need_events(variant->source, 2);
	crowd_init(crowd, variant->source, self->counters + 1);
	for (struct event *e = crowd->events; e < crowd->events + crowd->count; e++) {
		e->attr.inherit = 1;
		e->attr.pinned = e == crowd->events;
		ASSERT_OK(event_open(e));
	}
	prevent_context_swap();
	child_call(child_start(), work_through_a_rotation, crowd);
	ASSERT_OK(event_read(crowd->events));
	EXPECT_EXACT(waited_ns(crowd->events), 0, "an inherited event keeps attr.pinned");
}

TEST_HARNESS_MAIN
