// SPDX-License-Identifier: GPL-2.0
/* After its task exits, an event keeps its final count and times, and poll() reports POLLHUP. */
#include <poll.h>

#include "lib/test.h"

SOURCE_FIXTURE(ended, ALL_SOURCES);

TEST_F(ended, keeps_its_reading)
{
	struct event members[2], *sibling = &members[1];
	struct event_result mark;
	struct child *child;

	group_init_source(members, 2, variant->source);
	child = child_start();
	for (int i = 0; i < 2; i++) {
		members[i].attr.read_format |= i ? 0 : PERF_FORMAT_GROUP;
		ASSERT_OK(event_open_with_options(&members[i], child->pid, -1, members->fd));
	}
	ASSERT_OK(event_enable(members));
	child_work(child, variant->source, 2);
	child_finish(child);
	ASSERT_OK(event_read_group(members, 2));
	EXPECT_NOISY_COUNT(members, 2, "an event keeps its count after its task exits");
	EXPECT_NOISY_SAME(sibling, members, "a group can be read after its task exits");

	mark = read_mark(sibling);
	ASSERT_OK(event_disable_group(members));
	ASSERT_OK(event_enable_group(members));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(sibling));
	EXPECT_FROZEN(sibling, mark, "an event cannot be restarted after its task exits");
}

static void await_hangup(void *e)
{
	expect_wakeup(e, POLLHUP, "the last task's exit wakes poll()");
}

static void open_on_child(struct event *e, struct ring *ring, const struct child *child)
{
	event_init_dummy(e);
	e->attr.inherit = 1;
	ASSERT_OK(event_open_with_options(e, child->pid, target_cpu(), -1));
	EXPECT_VALUE(poll_now(e), POLLHUP, "an event without a ring buffer reports POLLHUP");
	ring_attach(ring, e, 1);
	EXPECT_VALUE(poll_now(e), 0, "no POLLHUP while the task is alive");
}

static void finish_with_a_reader(struct child *child, struct event *e)
{
	struct child *reader = child_start();

	child_begin_call(reader, await_hangup, e);
	child_await_sleep(reader);
	child_finish(child);
	child_end_call(reader);
}

TEST(hangs_up)
{
	struct child *child;
	struct ring ring;
	struct event e;

	target_enter(false);
	child = child_start();
	open_on_child(&e, &ring, child);
	finish_with_a_reader(child, &e);
	EXPECT_VALUE(poll_now(&e), POLLHUP, "POLLHUP is persistent");
}

static struct child *grandchild;

static void start_grandchild(void *unused)
{
	grandchild = child_start_thread();
}

TEST(hangs_up_after_the_last_heir)
{
	struct child *thread;
	struct ring ring;
	struct event e;

	target_enter(false);
	thread = child_start_thread();
	open_on_child(&e, &ring, thread);
	child_call(thread, start_grandchild, NULL);
	child_finish(thread);
	EXPECT_VALUE(poll_now(&e), 0, "no POLLHUP while an inherited event exists");
	finish_with_a_reader(grandchild, &e);
}

#define IOCTL_SOURCES(X, f) X(f, instructions) X(f, page_faults) X(f, cpu_clock)
SOURCE_FIXTURE(exited, IOCTL_SOURCES);

/* A tool cannot know that the task is still alive when it makes its call. */
TEST_F(exited, takes_each_ioctl)
{
	struct child *child = child_start();
	struct event_result mark;
	struct event e;

	event_init_sampler(&e, variant->source, 0);
	e.attr.sample_period = 1ULL << 30;
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	ASSERT_OK(event_enable(&e));
	child_work(child, variant->source, 1);
	child_finish(child);
	mark = read_mark(&e);

	EXPECT_ERRNO(event_set_period(&e, 1ULL << 29), 0, "PERF_EVENT_IOC_PERIOD works after exit");
	EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_REFRESH, 1), 0,
		     "PERF_EVENT_IOC_REFRESH works after exit");
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "no ioctl restarts an event after its task exits");

	mark.value = 0;
	ASSERT_OK(event_reset(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "PERF_EVENT_IOC_RESET clears only the count after exit");
}

TEST_HARNESS_MAIN
