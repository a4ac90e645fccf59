// SPDX-License-Identifier: GPL-2.0
/*
 * PR_TASK_PERF_EVENTS_ENABLE and PR_TASK_PERF_EVENTS_DISABLE apply to the events that the caller
 * owns (opened), whichever task they monitor.
 */
#include <sys/prctl.h>

#include "lib/test.h"

enum {
	OWN,
	ON_CHILD,
	EVENTS
};

SOURCE_FIXTURE(prctl, ALL_SOURCES);

static void enable_all(void *unused)
{
	ASSERT_OK(prctl(PR_TASK_PERF_EVENTS_ENABLE, 0, 0, 0, 0));
}

static void disable_all(void *unused)
{
	ASSERT_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0));
}

TEST_F(prctl, follows_the_owner)
{
	struct child *child = child_start();
	struct event_result frozen[EVENTS];
	struct event events[EVENTS];

	for (int i = 0; i < EVENTS; i++) {
		event_init_source(&events[i], variant->source);
		ASSERT_OK(event_open_with_pid(&events[i], i == ON_CHILD ? child->pid : 0));
	}
	child_call(child, enable_all, NULL);
	read_each(events, EVENTS);
	EXPECT_FROZEN(&events[ON_CHILD], ZERO_RESULT,
		      "prctl does not enable an event that another task owns");

	overhead_restart();
	enable_all(NULL);
	child_call(child, disable_all, NULL);
	source_work(variant->source, 1);
	child_work(child, variant->source, 2);
	disable_all(NULL);
	read_each(events, EVENTS);
	EXPECT_NOISY_COUNT(&events[OWN], 1, "prctl enables the caller's event on itself");
	EXPECT_NOISY_COUNT(&events[ON_CHILD], 2,
			   "prctl enables the caller's event on another task");

	for (int i = 0; i < EVENTS; i++)
		frozen[i] = events[i].result;
	child_work(child, variant->source, 1);
	read_each(events, EVENTS);
	for (int i = 0; i < EVENTS; i++)
		EXPECT_FROZEN(&events[i], frozen[i], "prctl disables each of the caller's events");
}

TEST_F(prctl, reaches_the_heirs)
{
	struct event_result mark;
	struct child *child;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.inherit = 1;
	ASSERT_OK(event_open(&e));
	prevent_context_swap();
	child = child_start();
	overhead_restart();
	enable_all(NULL);
	child_work(child, variant->source, 1);
	disable_all(NULL);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "prctl enables inherited events");
	mark = e.result;
	child_work(child, variant->source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "prctl disables inherited events");
}

TEST_F(prctl, reaches_each_member)
{
	struct event members[2], *sibling = &members[1];
	struct event_result mark;

	group_init_source(members, 2, variant->source);
	sibling->attr.disabled = 1;
	group_open(members, 2);
	overhead_restart();
	enable_all(NULL);
	leave_cpu();
	source_work(variant->source, 1);
	disable_all(NULL);
	ASSERT_OK(event_read(sibling));
	EXPECT_NOISY_COUNT(sibling, 1, "prctl enables a sibling");
	mark = sibling->result;
	ASSERT_OK(event_enable(members));
	ASSERT_OK(event_read(sibling));
	EXPECT_FROZEN(sibling, mark, "prctl disables siblings, not only the leader");
}

TEST_HARNESS_MAIN
