// SPDX-License-Identifier: GPL-2.0
/*
 * An attr.exclusive event is never active together with the task's other flexible hardware events.
 */
#include "lib/crowd.h"
#include "lib/test.h"

SOURCE_FIXTURE(exclusive, INSTRUCTIONS);

TEST_F(exclusive, takes_turns_with_the_others)
{
	struct event *exclusive, *other, clock;
	struct event_result mark;
	struct crowd crowd;

	REQUIRE(multiplex);
	source_need_events(variant->source, 2);
	event_init_source(&clock, &source_task_clock);
	crowd_init(&crowd, variant->source, 2);
	exclusive = &crowd.events[0];
	other = &crowd.events[1];
	exclusive->attr.exclusive = 1;
	ASSERT_OK(event_open(exclusive));
	ASSERT_OK(event_open(other));
	ASSERT_OK(event_open(&clock));
	ASSERT_OK(event_enable(&clock));

	crowd_work(&crowd);
	EXPECT_THAT(crowd_work_until_run(&crowd, other),
		    "rotation schedules the non-exclusive event");
	EXPECT_THAT(crowd_work_until_waiting(&crowd, other),
		    "rotation schedules the exclusive event again");
	crowd_disable(&crowd);
	crowd_read(&crowd);
	ASSERT_OK(event_read(&clock));
	EXPECT_RANGE(exclusive->result.running + other->result.running, other->result.enabled,
		     exclusive->result.enabled,
		     "exactly one of the two events is active at any time");
	EXPECT_COUNT_IN(exclusive, exclusive->result.value + other->result.value,
			crowd_range(&crowd), "the two counts add up to the whole workload");
	EXPECT_RESULT(&clock, running, clock.result.enabled,
		      "an exclusive event does not block a software event");

	mark = read_mark(other);
	ASSERT_OK(event_enable(other));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(other));
	EXPECT_GAIN(other, mark, 1, "a disabled exclusive event does not block other events");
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
	noise_restart();
	for (int i = 0; i < 2; i++)
		ASSERT_OK(event_open(&events[i]));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(exclusive));
	EXPECT_COUNT(exclusive, 1,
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
