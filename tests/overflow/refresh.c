// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_EVENT_IOC_REFRESH enables an event for a number of overflows (event_limit). The last
 * overflow signals POLL_HUP and disables the event.
 */
#include "lib/fixture/signals.h"
#include "lib/source/trace.h"
#include "lib/test.h"

FIXTURE(refresh)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SOURCES(refresh, OVERFLOW_SOURCES);

FIXTURE_SETUP(refresh)
{
	source_need_time_to_close(variant->source);
	/* Linux 6.16 and 6.17 can deadlock when an hrtimer event reaches its event_limit. */
	if (source_is_clock(variant->source))
		REQUIRE(intrusive);
	event_init_sampler(&self->e, variant->source, 0);
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
	event_send_signals(&self->e, gettid());
}

FIXTURE_TEARDOWN(refresh)
{
}

static int refresh(struct event *e, int overflows)
{
	return event_ioctl(e, PERF_EVENT_IOC_REFRESH, overflows);
}

static void expect_event_limit(struct event *e, struct ring *ring, unsigned int overflows)
{
	siginfo_t info = { .si_code = POLL_IN };
	struct event_result mark;

	while (info.si_code == POLL_IN && overflows && work_until_record(e, ring) &&
	       await_signal(EVENT_SIGNAL, &info))
		overflows -= count_records(ring, PERF_RECORD_SAMPLE);
	/* Overflows can arrive faster than their signals are dequeued. */
	while (info.si_code == POLL_IN && !overflows && await_signal(EVENT_SIGNAL, &info))
		;
	EXPECT_VALUE(info.si_code, POLL_HUP,
		     "the last overflow signals POLL_HUP, the others POLL_IN");
	EXPECT_VALUE(overflows, 0, "the event overflows event_limit times");

	leave_cpu();
	mark = read_mark(e);
	work_events(source_of(e), 2 * e->attr.sample_period);
	ASSERT_OK(event_read(e));
	EXPECT_FROZEN(e, mark, "the last overflow disables the event");
	ASSERT_RECORD(ring, NULL, NONE, "the last overflow disables the event");
	EXPECT_THAT(!take_signal(EVENT_SIGNAL, &info), "POLL_HUP is the last signal");
}

TEST_F(refresh, grants_so_many_overflows)
{
	ASSERT_OK(refresh(&self->e, 3));
	expect_event_limit(&self->e, &self->ring, 3);
}

TEST_F(refresh, grants_again)
{
	ASSERT_OK(refresh(&self->e, 1));
	expect_event_limit(&self->e, &self->ring, 1);
	ASSERT_OK(refresh(&self->e, 2));
	if (!EXPECT_THAT(work_until_record(&self->e, &self->ring),
			 "REFRESH restarts an event that reached its event_limit"))
		return;
	expect_event_limit(&self->e, &self->ring, 2);

	/* PERF_EVENT_IOC_ENABLE sets no limit. */
	ASSERT_OK(event_enable(&self->e));
	for (int i = 0; i < 3; i++) {
		EXPECT_THAT(work_until_record(&self->e, &self->ring),
			    "an expired event_limit no longer applies");
		count_records(&self->ring, PERF_RECORD_SAMPLE);
	}
}

TEST(grants_add_up)
{
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	e.attr.sample_period = 64;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	event_send_signals(&e, gettid());
	ASSERT_OK(refresh(&e, 2));
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(refresh(&e, 1));
	expect_event_limit(&e, &ring, 3);
}

TEST(last_overflow_stops_the_group)
{
	struct event members[2];
	struct event_result mark;
	siginfo_t info;

	group_init_source(members, 2, &source_page_faults);
	members->attr.sample_period = 4;
	group_open(members, 2);
	event_send_signals(members, gettid());
	ASSERT_OK(refresh(members, 1));
	work_touch_pages(4);
	EXPECT_THAT(await_signal(EVENT_SIGNAL, &info),
		    "an event without a ring buffer signals too");
	leave_cpu();
	mark = read_mark(&members[1]);
	work_touch_pages(4);
	ASSERT_OK(event_read(&members[1]));
	EXPECT_FROZEN(&members[1], mark, "a leader's last overflow stops its siblings");
}

TEST(last_overflow_of_a_sibling_spares_the_group)
{
	struct event members[2], *sibling = &members[1];
	struct ring ring;

	group_init_source(members, 2, &source_page_faults);
	sibling->attr.sample_period = 16;
	group_open(members, 2);
	ring_attach(&ring, sibling, 1);
	event_send_signals(sibling, gettid());
	ASSERT_OK(refresh(sibling, 1));
	ASSERT_OK(event_enable(members));
	expect_event_limit(sibling, &ring, 1);
	overhead_restart();
	ASSERT_OK(event_reset(members));
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_read(members));
	EXPECT_NOISY_COUNT(members, 1, "a sibling's last overflow does not stop the leader");
}

/* perf_event_open(2) leaves this undefined, but programs rely on it. */
TEST(grant_of_nothing_sets_no_limit)
{
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(refresh(&e, 0));
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "PERF_EVENT_IOC_REFRESH with 0 enables without a limit");
}

TEST(refusals)
{
	struct event counting, inherited;

	event_init_source(&counting, &source_page_faults);
	event_init_sampler(&inherited, &source_page_faults, 0);
	inherited.attr.inherit = 1;
	ASSERT_OK(event_open(&counting));
	ASSERT_OK(event_open(&inherited));
	EXPECT_ERRNO(refresh(&counting, 1), EINVAL,
		     "PERF_EVENT_IOC_REFRESH needs a sampling event");
	EXPECT_ERRNO(refresh(&inherited, 1), EINVAL, "PERF_EVENT_IOC_REFRESH rejects attr.inherit");
	work_touch_pages(1);
	ASSERT_OK(event_read(&counting));
	ASSERT_OK(event_read(&inherited));
	EXPECT_FROZEN(&counting, ZERO_RESULT, "a failed REFRESH does not enable the event");
	EXPECT_FROZEN(&inherited, ZERO_RESULT, "a failed REFRESH does not enable the event");
}

TEST_HARNESS_MAIN
