// SPDX-License-Identifier: GPL-2.0
/* With attr.inherit, an event counts all later descendants of its task, including exited ones. */
#include "lib/test.h"

FIXTURE(family)
{
	struct event e;
	struct child *earlier_child;
};

FIXTURE_SOURCES(family, ALL_SOURCES);

FIXTURE_SETUP(family)
{
	event_init_source(&self->e, variant->source);
	self->e.attr.inherit = 1;
	self->earlier_child = child_start();
}

FIXTURE_TEARDOWN(family)
{
}

static void count_descendants(struct event *e, struct child *earlier_child, bool swap_contexts)
{
	const struct source *source = source_of(e);
	struct child *child, *thread;
	struct event_result mark;

	ASSERT_OK(event_open(e));
	if (!swap_contexts)
		prevent_context_swap();
	child = child_start();
	thread = child_start_thread();
	ASSERT_OK(event_enable(e));
	child_work(child, source, 1);
	source_work(source, 1);
	child_work(thread, source, 1);
	child_work(earlier_child, source, 2);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY_COUNT(e, 3, "only processes and threads created after the open inherit");

	mark = read_mark(e);
	grandchild_work(child, source);
	child_finish(child);
	child_work(thread, source, 1);
	child_finish(thread);
	source_work(source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, e->result.value - mark.value, count_bound(source_of(e), 3),
		     "a grandchild is counted, and exit preserves the total");
	EXPECT_RESULT(e, running, e->result.enabled,
		      "the total time_running equals the total time_enabled");
}

TEST_F(family, with_context_swap)
{
	count_descendants(&self->e, self->earlier_child, true);
}

TEST_F(family, without_context_swap)
{
	count_descendants(&self->e, self->earlier_child, false);
}

TEST_F(family, threads_only)
{
	struct child *child, *thread;

	self->e.attr.inherit_thread = 1;
	ASSERT_OK(event_open(&self->e));
	child = child_start();
	thread = child_start_thread();
	ASSERT_OK(event_enable(&self->e));
	child_work(child, variant->source, 2);
	child_work(thread, variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "inherit_thread counts new threads, but not new processes");
}

TEST_F(family, across_exec)
{
	struct event_result mark;
	struct child *child;

	self->e.attr.disabled = 0;
	ASSERT_OK(event_open(&self->e));
	child = child_start();
	child_exec(child);
	child_work(child, variant->source, 1);
	mark = read_mark(&self->e);
	child_work(child, variant->source, 2);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY(&self->e, self->e.result.value - mark.value,
		     count_bound(source_of(&self->e), 2),
		     "an inherited event keeps counting after exec");
}

TEST_HARNESS_MAIN
