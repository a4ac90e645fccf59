// SPDX-License-Identifier: GPL-2.0
/*
 * An attr.exclusive event is never active together with the task's other flexible hardware events.
 */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

SOURCE_FIXTURE(exclusive, INSTRUCTIONS);

TEST_F(exclusive, takes_turns_with_the_others)
{
	struct event *exclusive, *other, clock;
	struct event_result mark;
	struct mux mux;

	REQUIRE(multiplex);
	source_need_events(variant->source, 2);
	event_init_source(&clock, &source_task_clock);
	mux_init(&mux, variant->source, 2);
	exclusive = &mux.events[0];
	other = &mux.events[1];
	exclusive->attr.exclusive = 1;
	ASSERT_OK(event_open(exclusive));
	ASSERT_OK(event_open(other));
	ASSERT_OK(event_open(&clock));
	ASSERT_OK(event_enable(&clock));

	mux_work(&mux);
	EXPECT_THAT(mux_work_until_run(&mux, other), "rotation schedules the non-exclusive event");
	EXPECT_THAT(mux_work_until_inactive(&mux, other),
		    "rotation schedules the exclusive event again");
	mux_disable(&mux);
	mux_read(&mux);
	ASSERT_OK(event_read(&clock));
	EXPECT_VALUE(exclusive->result.running + other->result.running,
		     between(other->result.enabled, exclusive->result.enabled),
		     "exactly one of the two events is active at any time");
	EXPECT_NOISY(exclusive, exclusive->result.value + other->result.value, mux_bound(&mux),
		     "the two counts add up to the whole workload");
	EXPECT_RESULT(&clock, running, clock.result.enabled,
		      "an exclusive event does not block a software event");

	mark = read_mark(other);
	ASSERT_OK(event_enable(other));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(other));
	EXPECT_NOISY(other, other->result.value - mark.value, count_bound(source_of(other), 1),
		     "a disabled exclusive event does not block other events");
}

TEST_F(exclusive, runs_beside_a_pinned_event)
{
	struct event events[2], *exclusive = &events[1];

	source_need_events(variant->source, 2);
	for (int i = 0; i < 2; i++) {
		event_init_source(&events[i], variant->source);
		events[i].attr.disabled = 0;
		events[i].attr.pinned = !i;
		events[i].attr.exclusive = i;
	}
	for (int i = 0; i < 2; i++)
		ASSERT_OK(event_open(&events[i]));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(exclusive));
	EXPECT_NOISY_COUNT(
		exclusive, 1,
		"a pinned event, such as a watchdog's, does not starve an exclusive one");
}

TEST_F(exclusive, pinned_group_keeps_all_others_out)
{
	struct event exclusive[2], mixed[2], plain;

	source_need_events(variant->source, 3);
	group_init_source(exclusive, 2, variant->source);
	exclusive->attr.pinned = exclusive->attr.exclusive = 1;
	event_init_source(&plain, variant->source);
	event_init_source(mixed, &source_page_faults);
	mixed[1] = exclusive[1];
	group_open(exclusive, 2);
	group_open(mixed, 2);
	ASSERT_OK(event_open(&plain));
	ASSERT_OK(event_enable(exclusive));
	ASSERT_OK(event_disable(&exclusive[1]));
	ASSERT_OK(event_enable(mixed));
	ASSERT_OK(event_enable(&plain));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(mixed));
	ASSERT_OK(event_read(&plain));
	EXPECT_RESULT(&plain, running, 0, "a group stays exclusive after a sibling is disabled");
	EXPECT_RESULT(mixed, running, 0,
		      "an exclusive group blocks a mixed group with a software leader");
}

TEST_HARNESS_MAIN
