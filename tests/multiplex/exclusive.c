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

static void open_exclusive(struct event *e, const struct source *source, pid_t pid)
{
	event_init_source(e, source);
	e->attr.exclusive = 1;
	e->attr.disabled = 0;
	ASSERT_OK(event_open_with_options(e, pid, target_cpu(), -1));
}

TEST_F(exclusive, ends_with_its_tasks_time_slice)
{
	struct child *child = child_start();
	struct event exclusive, other;

	event_init_source(&other, variant->source);
	other.attr.disabled = 0;
	open_exclusive(&exclusive, variant->source, 0);
	ASSERT_OK(event_open_with_pid(&other, child->pid));
	child_work(child, variant->source, 2);
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&exclusive));
	ASSERT_OK(event_read(&other));
	EXPECT_NOISY_COUNT(&other, 2, "an exclusive event does not block another task's events");
	EXPECT_NOISY_COUNT(&exclusive, 1, "an exclusive event gets the PMU back with its task");
}

TEST_F(exclusive, of_a_cpu_keeps_a_task_out)
{
	struct event exclusive, own;

	REQUIRE(intrusive);
	source_need_cpu_wide(variant->source);
	require_result(source_probe_unshared(variant->source));
	event_init_source(&own, variant->source);
	own.attr.disabled = 0;
	open_exclusive(&exclusive, variant->source, -1);
	ASSERT_OK(event_open(&own));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&own));
	EXPECT_RESULT(&own, running, 0, "an exclusive CPU-wide event blocks a task's events");

	event_close(&exclusive);
	leave_cpu();
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&own));
	EXPECT_NOISY_COUNT(&own, 1, "closing an exclusive event frees the PMU");
}

TEST_F(exclusive, pinned_event_needs_the_pmu_to_itself)
{
	struct event first, late;

	source_need_events(variant->source, 2);
	for (int first_is_exclusive = 0; first_is_exclusive <= 1; first_is_exclusive++) {
		event_init_source(&first, variant->source);
		first.attr.pinned = 1;
		first.attr.disabled = 0;
		late = first;
		first.attr.exclusive = first_is_exclusive;
		late.attr.exclusive = !first_is_exclusive;
		ASSERT_OK(event_open(&first));
		ASSERT_OK(event_open(&late));
		source_work(variant->source, 1);
		EXPECT_ERRNO(event_read(&late), ENODATA,
			     "of two pinned events, one exclusive, the later goes into error");
		ASSERT_OK(event_read(&first));
		EXPECT_NOISY_COUNT(&first, 1, "the earlier pinned event keeps counting");
		event_close(&late);
		event_close(&first);
	}
}

/* The leader is scheduled in, and out again when a sibling finds no counter. */
TEST_F(exclusive, group_that_does_not_fit_blocks_nothing)
{
	unsigned int size = source_capacity(variant->source);
	struct event *pinned, *leader, *plain;
	struct mux mux;

	REQUIRE(multiplex);
	source_need_events(variant->source, 2);
	mux_init(&mux, variant->source, size + 2);
	pinned = mux.events;
	leader = pinned + 1;
	plain = leader + size;
	pinned->attr.pinned = 1;
	leader->attr.exclusive = leader->attr.disabled = 1;
	ASSERT_OK(event_open(pinned));
	group_open(leader, size);
	ASSERT_OK(event_enable(leader));
	ASSERT_OK(event_open(plain));
	EXPECT_THAT(mux_work_until_run(&mux, plain),
		    "an exclusive group that was not scheduled does not hold the PMU");
}

SOURCE_FIXTURE(software, SOFTWARE_SOURCES);

TEST_F(software, is_never_exclusive)
{
	struct event events[3];

	source_need_events(variant->source, 3);
	for (int i = 0; i < 3; i++) {
		event_init_source(&events[i], variant->source);
		events[i].attr.exclusive = i == 1;
		events[i].attr.disabled = 0;
		ASSERT_OK(event_open(&events[i]));
	}
	source_work(variant->source, 1);
	read_each(events, 3);
	for (int i = 0; i < 3; i++)
		EXPECT_NOISY_COUNT(&events[i], 1,
				   "attr.exclusive has no effect on software events");
}

TEST_HARNESS_MAIN
