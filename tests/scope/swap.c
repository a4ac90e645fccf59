// SPDX-License-Identifier: GPL-2.0
/*
 * A context switch swaps the perf contexts of related tasks only while context_equiv() holds. An
 * event added after fork stays with its task.
 */
#include <sched.h>

#include "lib/test.h"

SOURCE_FIXTURE(swap, DISCRETE_SOURCES);

static void open_inherited(const struct source *source)
{
	struct event inherited;

	source_need_events(source, 2);
	event_init_source(&inherited, source);
	inherited.attr.disabled = 0;
	inherited.attr.inherit = 1;
	ASSERT_OK(event_open(&inherited));
}

/* One task gets an extra event; then all three alternate on one CPU. */
static void add_event_to_one_task(const struct source *source, int owner)
{
	struct child *children[2];
	struct event e;

	open_inherited(source);
	for (int i = 0; i < 2; i++)
		children[i] = child_start();
	event_init_source(&e, source);
	ASSERT_OK(event_open_with_pid(&e, owner < 0 ? 0 : children[owner]->pid));
	overhead_restart();
	ASSERT_OK(event_enable(&e));
	for (int round = 0; round < 2; round++) {
		for (int i = 0; i < 2; i++)
			child_work(children[i], source, owner == i ? 1 : 2);
		source_work(source, owner < 0 ? 1 : 2);
	}
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 2, "an event opened after fork stays with its task");
}

TEST_F(swap, parent_gets_more)
{
	add_event_to_one_task(variant->source, -1);
}

TEST_F(swap, child_gets_more)
{
	add_event_to_one_task(variant->source, 1);
}

struct job {
	const struct source *source;
	unsigned int units;
};

static void work_and_yield(void *data)
{
	const struct job *job = data;

	for (int round = 0; round < 3; round++) {
		source_work(job->source, job->units);
		sched_yield();
	}
}

TEST_F(swap, younger_child_gets_more)
{
	struct job job[] = { { variant->source, 1 }, { variant->source, 0 } };
	struct child *children[2];
	struct event e;

	open_inherited(variant->source);
	children[0] = child_start();
	event_init_source(&e, variant->source);
	e.attr.inherit = 1;
	ASSERT_OK(event_open(&e));
	children[1] = child_start();
	overhead_restart();
	ASSERT_OK(event_enable(&e));
	for (int i = 2; i--;)
		child_begin_call(children[i], work_and_yield, &job[i]);
	for (int i = 0; i < 2; i++)
		child_end_call(children[i]);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 0,
			   "an event opened between two forks does not count the first child");
}

TEST_F(swap, close_takes_the_childs_copy)
{
	unsigned int slots = source_capacity(variant->source);
	struct event events[MAX_COUNTERS];
	struct child *thread;

	slots = MIN(slots, variant->source->type == PERF_TYPE_SOFTWARE ? 2 : slots);
	source_need_events(variant->source, slots);
	for (unsigned int i = 0; i < slots; i++) {
		event_init_source(&events[i], variant->source);
		events[i].attr.disabled = 0;
		events[i].attr.inherit = 1;
		events[i].attr.pinned = 1;
		ASSERT_OK(event_open(&events[i]));
	}
	thread = child_start_thread();
	child_work(thread, variant->source, 0);
	event_close(events);
	events->attr.inherit = 0;
	overhead_restart();
	ASSERT_OK(event_open_with_pid(events, thread->pid));
	child_work(thread, variant->source, 1);
	source_work(variant->source, 1);
	ASSERT_OK(event_read(events));
	EXPECT_NOISY_COUNT(events, 1, "close() frees the counters of inherited events");
}

/* The child lacks @e, so its context is no clone, though it has inherited another event. */
static void leave_one_event_behind(struct event *e)
{
	const struct source *source = source_of(e);
	struct child *child;

	open_inherited(source);
	ASSERT_OK(event_open(e));
	child = child_start();
	overhead_restart();
	ASSERT_OK(event_enable(e));
	for (int round = 0; round < 2; round++) {
		child_work(child, source, 2);
		source_work(source, 1);
	}
	ASSERT_OK(event_read(e));
	EXPECT_NOISY_COUNT(e, 2, "an event that was not inherited stays with its task");
}

TEST_F(swap, process_lacks_an_event_for_threads)
{
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.inherit = e.attr.inherit_thread = 1;
	leave_one_event_behind(&e);
}

TEST_F(swap, child_lacks_a_pinned_event)
{
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.pinned = 1;
	leave_one_event_behind(&e);
}

static void start_thread(void *thread)
{
	*(struct child **)thread = child_start_thread();
}

/* A grandchild's context is a clone of the generation that its parent inherited. */
TEST_F(swap, grandchild_lacks_a_later_event)
{
	struct child *child, *grandchild;
	struct event e;

	open_inherited(variant->source);
	child = child_start_thread();
	event_init_source(&e, variant->source);
	e.attr.inherit = 1;
	ASSERT_OK(event_open(&e));
	child_call(child, start_thread, &grandchild);

	overhead_restart();
	ASSERT_OK(event_enable(&e));
	for (int round = 0; round < 2; round++) {
		child_work(grandchild, variant->source, 2);
		source_work(variant->source, 1);
	}
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 2,
			   "an event opened after fork does not count that child's children");
}

TEST_HARNESS_MAIN
