// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_EVENT_IOC_ENABLE and PERF_EVENT_IOC_DISABLE apply to all inherited events, and a new child
 * inherits the current state.
 */
#include "lib/test.h"

SOURCE_FIXTURE(inherit, ALL_SOURCES);

static void toggle_inherited(const struct source *source, bool swap_contexts)
{
	struct child *forked_disabled, *forked_enabled, *forked_after;
	struct event_result mark;
	struct event e;

	event_init_source(&e, source);
	e.attr.inherit = 1;
	ASSERT_OK(event_open(&e));
	if (!swap_contexts)
		prevent_context_swap();

	forked_disabled = child_start();
	child_work(forked_disabled, source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, ZERO_RESULT, "a disabled event is inherited disabled");

	ASSERT_OK(event_enable(&e));
	forked_enabled = child_start();
	mark = read_mark(&e);
	child_work(forked_disabled, source, 1);
	child_work(forked_enabled, source, 1);
	source_work(source, 1);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, e.result.value - mark.value, count_bound(source_of(&e), 3),
		     "PERF_EVENT_IOC_ENABLE applies to parent, current and later children");

	mark = e.result;
	forked_after = child_start();
	child_work(forked_enabled, source, 1);
	child_finish(forked_disabled);
	child_finish(forked_after);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark,
		      "PERF_EVENT_IOC_DISABLE applies to parent, current and later children");
}

TEST_F(inherit, with_context_swap)
{
	toggle_inherited(variant->source, true);
}

TEST_F(inherit, without_context_swap)
{
	toggle_inherited(variant->source, false);
}

TEST_HARNESS_MAIN
