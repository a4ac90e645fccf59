// SPDX-License-Identifier: GPL-2.0
/* With O_ASYNC, each overflow signals the file descriptor's owner, with POLL_IN and si_fd. */
#include <fcntl.h>

#include "lib/fixture/signals.h"
#include "tests/common/overflow.h"

#define PERIODS 3

OVERFLOW_FIXTURE(signal, OVERFLOW_SOURCES);

static void expect_signal(void *event)
{
	const struct event *e = event;
	siginfo_t info;

	if (!EXPECT_THAT(await_signal(EVENT_SIGNAL, &info), "an overflow sends a signal"))
		case_stop();
	EXPECT_VALUE(info.si_code, POLL_IN, "an overflow signals POLL_IN");
	EXPECT_VALUE(info.si_fd, e->fd, "si_fd is the event's file descriptor");
}

static void expect_no_signal(void *rule)
{
	siginfo_t info;

	EXPECT_THAT(!take_signal(EVENT_SIGNAL, &info), "%s", (char *)rule);
}

TEST_F(signal, for_each_overflow)
{
	unsigned int samples = 0, signals = 0;
	struct ring ring;
	siginfo_t info;
	struct event e;

	event_init_sampler(&e, variant->source, 0);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	event_send_signals(&e, gettid());
	ASSERT_OK(event_enable(&e));
	for (; signals < PERIODS; signals++) {
		work_until_record(&e, &ring);
		samples += count_records(&ring, PERF_RECORD_SAMPLE);
		expect_signal(&e);
	}
	ASSERT_OK(event_disable(&e));
	while (take_signal(EVENT_SIGNAL, &info))
		signals++;
	samples += count_records(&ring, PERF_RECORD_SAMPLE);
	EXPECT_VALUE(signals, between(PERIODS, samples), "only an overflow sends a signal");

	ASSERT_OK(fcntl(e.fd, F_SETFL, 0));
	while (take_signal(EVENT_SIGNAL, &info))
		;
	ASSERT_OK(event_enable(&e));
	work_until_record(&e, &ring);
	expect_no_signal("without O_ASYNC there is no signal");
}

static void work_one_period(void *e)
{
	work_touch_pages(((struct event *)e)->attr.sample_period);
}

static void open_inherited(struct event *e)
{
	event_init_sampler(e, &source_page_faults, 0);
	e->attr.sample_period = 64;
	e->attr.inherit = 1;
	ASSERT_OK(event_open(e));
	prevent_context_swap();
	event_send_signals(e, gettid());
}

TEST(goes_to_the_owner)
{
	struct child *thread;
	struct event e;

	open_inherited(&e);
	thread = child_start_thread();
	ASSERT_OK(event_enable(&e));
	child_call(thread, work_one_period, &e);
	expect_signal(&e);
	child_call(thread, expect_no_signal,
		   "the signal goes to the owner, not the overflowing task");

	event_send_signals(&e, thread->pid);
	work_one_period(&e);
	child_call(thread, expect_signal, &e);
	expect_no_signal("the previous owner gets no signal");
}

TEST(once_for_a_child_that_wakes_the_reader)
{
	struct child *child;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	e.attr.sample_period = 64;
	e.attr.inherit = e.attr.wakeup_events = 1;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	ring_attach(&ring, &e, 1);
	prevent_context_swap();
	event_send_signals(&e, gettid());
	child = child_start();
	ASSERT_OK(event_enable(&e));
	child_call(child, work_one_period, &e);
	ASSERT_OK(event_disable(&e));
	EXPECT_VALUE(count_records(&ring, PERF_RECORD_SAMPLE), 1, "one period is one overflow");
	expect_signal(&e);
	expect_no_signal("an inherited event's overflow sends one signal");
}

TEST(is_sigio_by_default)
{
	sigset_t blocked;
	siginfo_t info;
	struct event e;

	open_inherited(&e);
	sigfillset(&blocked);
	ASSERT_OK(sigprocmask(SIG_BLOCK, &blocked, NULL));
	ASSERT_OK(fcntl(e.fd, F_SETSIG, 0));
	ASSERT_OK(event_enable(&e));
	work_one_period(&e);
	EXPECT_THAT(await_signal(SIGIO, &info), "without F_SETSIG the signal is SIGIO");
}

TEST(is_not_repeated_at_the_tasks_end)
{
	struct child *child;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	e.attr.sample_period = 64;
	child = child_start();
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	event_send_signals(&e, gettid());
	ASSERT_OK(event_enable(&e));
	child_call(child, work_one_period, &e);
	expect_signal(&e);
	child_finish(child);
	expect_no_signal("only an overflow sends a signal");
}

TEST_HARNESS_MAIN
