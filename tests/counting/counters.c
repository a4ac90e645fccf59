// SPDX-License-Identifier: GPL-2.0
/* Identical events count the same work equally, whichever counter or breakpoint slot each gets. */
#include "lib/test.h"

FIXTURE(counters)
{
	struct event events[MAX_COUNTERS];
	unsigned int count;
};

FIXTURE_SOURCES(counters, ALL_SOURCES);

FIXTURE_SETUP(counters)
{
	/* Software events use no counter, so a few are enough. */
	self->count =
		variant->source->type == PERF_TYPE_SOFTWARE ? 4 : source_capacity(variant->source);
	group_init_source(self->events, MAX(self->count, 2), variant->source);
}

FIXTURE_TEARDOWN(counters)
{
}

TEST_F(counters, two_events_agree)
{
	struct event *outer = &self->events[0], *inner = &self->events[1];

	ASSERT_OK(event_open(outer));
	ASSERT_OK(event_enable(outer));
	ASSERT_OK(event_open(inner));
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(inner));
	ASSERT_OK(event_disable(outer));
	read_each(self->events, 2);
	EXPECT_NOISY_COUNT(inner, 1, "each of two events counts all of the work");
	EXPECT_NOISY_COUNT(outer, 1, "each of two events counts all of the work");
	/* Not for the clock events, which use no counter that could run slow or fast. */
	if (!source_is_clock(variant->source))
		EXPECT_RESULT(outer, value,
			      at_least(saturating_sub(
				      inner->result.value,
				      source_jitter(variant->source, inner->result.value))),
			      "an event enabled for longer counts no less");
}

TEST_F(counters, every_counter_counts)
{
	group_open(self->events, self->count);
	ASSERT_OK(event_enable(self->events));
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(self->events));
	read_each(self->events, self->count);
	for (unsigned int i = 0; i < self->count; i++) {
		EXPECT_NOISY_COUNT(&self->events[i], 1, "counter %u of %u counts the work", i + 1,
				   self->count);
		EXPECT_NOISY_SAME(&self->events[i], self->events, "all counters agree");
	}
}

TEST_F(counters, each_is_handed_on_clean)
{
	struct event *events = self->events;

	for (unsigned int i = 0; i < self->count; i++) {
		events[i].attr.disabled = 0;
		ASSERT_OK(event_open(&events[i]));
	}
	source_work(variant->source, 1);
	for (unsigned int i = 0; i < self->count; i += 2) {
		event_close(&events[i]);
		ASSERT_OK(event_open(&events[i]));
	}
	source_work(variant->source, 1);
	read_each(events, self->count);
	for (unsigned int i = 0; i < self->count; i++)
		EXPECT_NOISY_COUNT(&events[i], 1 + i % 2, "%s",
				   i % 2 ? "opening and closing other events keeps the count" :
					   "an event on a reused counter starts from zero");
}

TEST_HARNESS_MAIN
