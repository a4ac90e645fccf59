// SPDX-License-Identifier: GPL-2.0
/*
 * poll() and epoll wake a reader every attr.wakeup_events samples or attr.wakeup_watermark bytes,
 * and no earlier.
 */
#include <poll.h>
#include <sys/epoll.h>

#include "lib/test.h"

#define ROUNDS 3

TEST(after_so_many_samples)
{
	for (unsigned int samples = 1; samples <= 3; samples += 2) {
		struct ring ring;
		struct event e;

		event_init_sampler(&e, &source_page_faults, 0);
		e.attr.sample_period = 1;
		e.attr.wakeup_events = samples;
		e.attr.comm = 1;
		ASSERT_OK(event_open(&e));
		ring_attach(&ring, &e, 1);
		ASSERT_OK(event_enable(&e));
		for (unsigned int sample = 1; sample <= ROUNDS * samples; sample++) {
			emit_comm(sample);
			EXPECT_VALUE(poll_now(&e), 0,
				     "only samples count, and poll() consumes a wakeup");
			work_exact_faults(1);
			EXPECT_VALUE(poll_now(&e), sample % samples ? 0 : POLLIN,
				     "sample %u wakes only at a multiple of wakeup_events = %u",
				     sample, samples);
		}
		ring_unmap(&ring);
		event_close(&e);
	}
}

/* @watermark is the expected effective value for attr.wakeup_watermark = @requested. */
static void cross_watermark(bool in_bytes, unsigned int requested, u64 watermark, bool backward)
{
	struct ring ring;
	struct event e;

	event_init_dummy(&e);
	e.attr.comm = 1;
	e.attr.watermark = in_bytes;
	e.attr.wakeup_watermark = requested;
	e.attr.write_backward = backward;
	ASSERT_OK(event_open(&e));
	ring_attach_overwriting(&ring, &e, 1);
	for (u64 bytes = COMM_RECORD_SIZE, next = watermark; next <= 2 * watermark;
	     bytes += COMM_RECORD_SIZE) {
		emit_comm(0);
		if (!EXPECT_VALUE(poll_now(&e), bytes > next ? POLLIN : 0,
				  "%llu bytes wake only on crossing a multiple of %llu", bytes,
				  watermark))
			break;
		next += bytes > next ? watermark : 0;
	}
	ring_unmap(&ring);
	event_close(&e);
}

TEST(beyond_the_watermark)
{
	const unsigned int page = getpagesize(), mark = 3 * COMM_RECORD_SIZE;

	cross_watermark(true, mark, mark, false);
	cross_watermark(true, mark - 1, mark - 1, true);
	cross_watermark(true, 4 * page, page, false);
	cross_watermark(true, 0, page / 2, false);
	cross_watermark(false, mark, page / 2, false);
}

static void touch_a_page(void *unused)
{
	work_touch_pages(1);
}

/* A sample without fields is a bare header. */
static void sample_in_a_child(bool in_bytes, unsigned int mark)
{
	u64 step = in_bytes ? mark : mark * sizeof(struct perf_event_header), wakeups = 0;
	struct child *child;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	e.attr.sample_period = 1;
	e.attr.watermark = in_bytes;
	e.attr.wakeup_events = mark;
	e.attr.inherit = 1;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	ring_attach(&ring, &e, 1);
	prevent_context_swap();
	child = child_start();
	for (unsigned int round = 0; round < 2 * mark; round++) {
		u64 before = wakeups;

		ASSERT_OK(event_enable(&e));
		child_call(child, touch_a_page, NULL);
		ASSERT_OK(event_disable(&e));
		wakeups = (ring_head(&ring) - in_bytes) / step;
		if (!EXPECT_VALUE(poll_now(&e), wakeups > before ? POLLIN : 0,
				  "%llu bytes of samples wake only once per %llu", ring_head(&ring),
				  step))
			break;
	}
}

TEST(by_the_samples_of_a_child)
{
	sample_in_a_child(false, 3);
}

TEST(by_the_bytes_of_samples)
{
	sample_in_a_child(true, 20);
}

FIXTURE(sleeper)
{
	struct event target, redirected;
	struct ring ring;
};

FIXTURE_SETUP(sleeper)
{
	target_enter(false);
	event_init_dummy(&self->target);
	self->target.attr.watermark = 1;
	self->target.attr.wakeup_watermark = 1;
	self->target.attr.inherit = 1;
	self->redirected = self->target;
	self->redirected.attr.comm = 1;
	ASSERT_OK(event_open_with_options(&self->target, 0, target_cpu(), -1));
	ASSERT_OK(event_open_with_options(&self->redirected, 0, target_cpu(), -1));
	ring_attach(&self->ring, &self->target, 1);
	ASSERT_OK(event_ioctl(&self->redirected, PERF_EVENT_IOC_SET_OUTPUT, self->target.fd));
}

FIXTURE_TEARDOWN(sleeper)
{
}

static void sleep_in_poll(void *e)
{
	expect_wakeup(e, POLLIN, "a record wakes a reader");
}

static void emit(void *unused)
{
	emit_comm(0);
}

/* A child that migrates from another CPU has not swapped contexts with its parent. */
static void migrate_and_emit(void *unused)
{
	move_to_cpu(0, target_cpu());
	emit(NULL);
}

TEST_F(sleeper, in_poll)
{
	struct child *reader = child_start(), *writer = child_start();

	for (int round = 0; round < 4; round++) {
		poll_now(&self->target);
		child_begin_call(reader, sleep_in_poll,
				 round % 2 ? &self->redirected : &self->target);
		child_await_sleep(reader);
		if (round == 3 && target_has_other_cpu())
			move_to_cpu(writer->pid, target_other_cpu());
		if (round < 2)
			emit(NULL);
		else
			child_call(writer, migrate_and_emit, NULL);
		child_end_call(reader);
	}
}

TEST_F(sleeper, in_epoll)
{
	struct epoll_event ready = { .events = EPOLLIN | EPOLLET };
	int epoll = epoll_create1(0);

	if (epoll < 0 && errno == ENOSYS)
		case_skip("needs CONFIG_EPOLL");
	ASSERT_OK(epoll_ctl(epoll, EPOLL_CTL_ADD, self->target.fd, &ready));
	for (int round = 0; round < ROUNDS; round++) {
		EXPECT_VALUE(epoll_wait(epoll, &ready, 1, 0), 0,
			     "there is no wakeup without a record");
		emit(NULL);
		EXPECT_VALUE(epoll_wait(epoll, &ready, 1, WAKEUP_TIMEOUT_MS), 1,
			     "a record wakes a reader");
		EXPECT_VALUE(ready.events, EPOLLIN, "a record wakes a reader");
	}
}

TEST_HARNESS_MAIN
