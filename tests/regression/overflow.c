// SPDX-License-Identifier: GPL-2.0
/* Regression tests for lost overflows, signals and wakeups. */
#include <poll.h>

#include "lib/fixture/signals.h"
#include "lib/test.h"
#include "tests/common/throttle.h"

/* perf: Fix the POLL_HUP delivery breakage */
TEST(last_overflow_hangs_up)
{
	struct ring ring;
	siginfo_t info = { 0 };
	struct event e;

	event_init_sampler(&e, &source_cycles, 0);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	event_send_signals(&e, gettid());
	ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_REFRESH, 1));
	work_until_record(&e, &ring);
	await_signal(EVENT_SIGNAL, &info);
	EXPECT_VALUE(info.si_code, POLL_HUP, "the last overflow signals POLL_HUP");
}

/* perf/core: Fix broken throttling when max_samples_per_tick=1 */
TEST(one_sample_a_tick)
{
	struct ring ring;
	struct event e;

	open_throttled(&e, &ring, &source_cycles, 1);
	expect_throttling(&e, &ring, 1);
}

static void open_with_watermark(struct event *e, struct ring *ring)
{
	event_init_dummy(e);
	e->attr.comm = 1;
	e->attr.watermark = 1;
	e->attr.wakeup_watermark = 1;
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, 1);
}

/* perf/ring_buffer: Allow the EPOLLRDNORM flag for poll */
TEST(poll_for_normal_data)
{
	struct pollfd pollfd = { .events = POLLRDNORM };
	struct ring ring;
	struct event e;

	open_with_watermark(&e, &ring);
	emit_comm(1);
	pollfd.fd = e.fd;
	ASSERT_OK(poll(&pollfd, 1, 0));
	EXPECT_VALUE(pollfd.revents, POLLRDNORM, "poll() reports POLLRDNORM for a record");
}

/* perf/ring_buffer: Trigger IO signals for watermark_wakeup */
TEST(watermark_signals)
{
	struct ring ring;
	siginfo_t info = { 0 };
	struct event e;

	open_with_watermark(&e, &ring);
	event_send_signals(&e, gettid());
	emit_comm(1);
	await_signal(EVENT_SIGNAL, &info);
	EXPECT_VALUE(info.si_code, POLL_IN, "a wakeup at the watermark sends a signal");
}

/* Not fixed upstream: after a migration, the overflow came at twice the period. */
TEST(overflow_is_on_time_after_a_migration)
{
	struct ring ring;
	struct event e;
	u64 period;

	event_init_sampler(&e, &source_instructions, 0);
	period = e.attr.sample_period *= 4;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(event_enable(&e));
	work_until(&e, period * 7 / 8);
	move_to_cpu(0, target_other_cpu());
	work_until(&e, period * 11 / 8);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, count_records(&ring, PERF_RECORD_SAMPLE),
		     overflow_bound(&e, e.result.value, period),
		     "migration does not delay an overflow");
}

/* perf/core: Fix the same task check in perf_event_set_output */
TEST(hardware_and_software_share_a_ring)
{
	struct event hardware, software;
	struct ring ring;

	event_init_source(&hardware, &source_cycles);
	hardware.attr.comm = 1;
	hardware.attr.disabled = 0;
	event_init_dummy(&software);
	ASSERT_OK(event_open(&hardware));
	ASSERT_OK(event_open(&software));
	ring_attach(&ring, &software, 1);
	ASSERT_OK(event_ioctl(&hardware, PERF_EVENT_IOC_SET_OUTPUT, software.fd));
	emit_comm(1);
	ASSERT_COMMS(&ring, 1, 1, "a task's events on two PMUs can share a ring buffer");
}

TEST_HARNESS_MAIN
