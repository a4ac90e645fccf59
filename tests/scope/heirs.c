// SPDX-License-Identifier: GPL-2.0
/* Every inherited event is counted, for any number of children, clone flags or kind of exit. */
#include <sched.h>

#include "lib/test.h"

#define CHILDREN 12

#define CHEAP_SOURCES(X, f) X(f, page_faults) X(f, watchpoint)

FIXTURE(heirs)
{
	struct event e;
};

FIXTURE_SOURCES(heirs, CHEAP_SOURCES);

FIXTURE_SETUP(heirs)
{
	event_init_source(&self->e, variant->source);
	self->e.attr.inherit = 1;
	prevent_context_swap();
}

FIXTURE_TEARDOWN(heirs)
{
}

static void work_in_each(struct child **children, struct event *e)
{
	for (int i = 0; i < CHILDREN; i++)
		child_work(children[i], source_of(e), 1);
	ASSERT_OK(event_read(e));
}

TEST_F(heirs, of_a_large_family)
{
	struct child *children[CHILDREN];
	struct event *e = &self->e;
	struct event_result mark;

	ASSERT_OK(event_open(e));
	for (int i = 0; i < CHILDREN; i++)
		children[i] = i % 4 ? child_start_thread() : child_start();
	ASSERT_OK(event_enable(e));
	work_in_each(children, e);
	EXPECT_NOISY_COUNT(e, CHILDREN,
			   "PERF_EVENT_IOC_ENABLE and read() cover all inherited events");
	ASSERT_OK(event_disable(e));
	mark = read_mark(e);
	work_in_each(children, e);
	EXPECT_FROZEN(e, mark, "PERF_EVENT_IOC_DISABLE covers all inherited events");
	ASSERT_OK(event_reset(e));
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, 0, "PERF_EVENT_IOC_RESET covers all inherited events");
}

TEST_F(heirs, however_they_end)
{
	struct child *killed, *disabled;
	struct event *e = &self->e;

	ASSERT_OK(event_open(e));
	killed = child_start();
	disabled = child_start();
	ASSERT_OK(event_enable(e));
	child_work(killed, variant->source, 1);
	child_work(disabled, variant->source, 2);
	child_kill(killed);
	ASSERT_OK(event_disable(e));
	child_finish(disabled);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY_COUNT(e, 3, "a child's count is kept if it is killed or exits disabled");
}

static void keep_own_context(void *unused)
{
	prevent_context_swap();
}

TEST_F(heirs, inherit_groups_in_turn)
{
	struct event sibling = self->e;
	struct child *child;

	source_need_events(variant->source, 2);
	sibling.attr.disabled = 0;
	ASSERT_OK(event_open(&self->e));
	ASSERT_OK(event_open_with_group(&sibling, self->e.fd));
	child = child_start();
	child_call(child, keep_own_context, NULL);
	ASSERT_OK(event_enable(&self->e));
	grandchild_work(child, variant->source);
	ASSERT_OK(event_read(&sibling));
	EXPECT_NOISY_COUNT(&sibling, 1, "a grandchild inherits the group's siblings");
}

/* Use a watchpoint: it does not count child startup, whose overhead is not accounted here. */
TEST(whatever_they_share)
{
	static const int flags[] = { 0, CLONE_VM | CLONE_VFORK,
				     CLONE_VM | CLONE_VFORK | CLONE_SIGHAND | CLONE_FILES |
					     CLONE_FS };
	struct event all, threads;

	source_need_events(&source_watchpoint, 2);
	event_init_source(&all, &source_watchpoint);
	all.attr.inherit = 1;
	all.attr.disabled = 0;
	threads = all;
	threads.attr.inherit_thread = 1;
	ASSERT_OK(event_open(&all));
	ASSERT_OK(event_open(&threads));
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		work_in_a_clone(&source_watchpoint, flags[i]);
	ASSERT_OK(event_read(&all));
	ASSERT_OK(event_read(&threads));
	EXPECT_NOISY_COUNT(&all, ARRAY_SIZE(flags),
			   "attr.inherit applies regardless of clone flags");
	EXPECT_NOISY_COUNT(&threads, 0, "inherit_thread applies only to CLONE_THREAD");
}

TEST_HARNESS_MAIN
