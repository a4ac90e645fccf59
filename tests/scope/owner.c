// SPDX-License-Identifier: GPL-2.0
/* An event keeps working after its owner, the thread that opened it, exits. */
#include <sys/prctl.h>

#include "lib/test.h"

SOURCE_FIXTURE(owner, DISCRETE_SOURCES);

static void open_for_the_main_thread(void *e)
{
	ASSERT_OK(event_open_with_pid(e, getpid()));
}

TEST_F(owner, may_end_first)
{
	struct child *thread = child_start_thread();
	struct event_result mark;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.disabled = 0;
	child_call(thread, open_for_the_main_thread, &e);
	child_finish(thread);
	ASSERT_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0));
	mark = read_mark(&e);
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, e.result.value - mark.value, count_bound(source_of(&e), 1),
		     "an event keeps counting after its owner exits");
	event_close(&e);
}

TEST_F(owner, is_not_needed_to_inherit)
{
	struct child *thread = child_start_thread(), *child;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.inherit = 1;
	child_call(thread, open_for_the_main_thread, &e);
	child_finish(thread);
	prevent_context_swap();
	child = child_start_thread();
	ASSERT_OK(event_enable(&e));
	child_work(child, variant->source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "an event is inherited after its owner exits");
}

TEST_HARNESS_MAIN
