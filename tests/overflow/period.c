// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_PERIOD takes effect immediately, whether the event is enabled or disabled. */
#include "lib/source/trace.h"
#include "lib/test.h"

#define PERIODS 4

FIXTURE(period)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SOURCES(period, OVERFLOW_SOURCES);

FIXTURE_SETUP(period)
{
	source_need_time_to_close(variant->source);
	event_init_sampler(&self->e, variant->source, 0);
	self->e.attr.sample_period = 1ULL << 30;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
}

FIXTURE_TEARDOWN(period)
{
}

static void change_period(struct event *e, struct ring *ring, u64 period, bool running)
{
	struct event_result mark;

	if (running)
		ASSERT_OK(event_enable(e));
	mark = read_mark(e);
	ASSERT_OK(event_set_period(e, period));
	if (!running)
		ASSERT_OK(event_enable(e));
	/* POWER ends the old period with a sample. */
	count_records(ring, PERF_RECORD_SAMPLE);
	work_until(e, mark.value + period * (4 * PERIODS + 3) / 4);
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, count_records(ring, PERF_RECORD_SAMPLE),
		     overflow_bound(e, e->result.value - mark.value, period),
		     "PERF_EVENT_IOC_PERIOD takes effect immediately");
}

TEST_F(period, while_stopped)
{
	change_period(&self->e, &self->ring, source_period(variant->source), false);
	change_period(&self->e, &self->ring, 3 * source_period(variant->source), false);
}

TEST_F(period, while_running)
{
	struct event_result mark;

	change_period(&self->e, &self->ring, source_period(variant->source), true);
	change_period(&self->e, &self->ring, 3 * source_period(variant->source), true);

	mark = read_mark(&self->e);
	ASSERT_OK(event_enable(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_set_period(&self->e, 1ULL << 30));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY(&self->e, self->e.result.value - mark.value,
		     count_bound(source_of(&self->e), 2),
		     "PERF_EVENT_IOC_PERIOD does not change the count");
}

TEST_F(period, has_all_its_bits)
{
	ASSERT_OK(event_set_period(&self->e, (1ULL << 32) + source_period(variant->source)));
	ASSERT_OK(event_enable(&self->e));
	/* POWER ends the old period with a sample. */
	count_records(&self->ring, PERF_RECORD_SAMPLE);
	work_events(variant->source, 2 * source_period(variant->source));
	ASSERT_RECORD(&self->ring, NULL, NONE,
		      "PERF_EVENT_IOC_PERIOD does not truncate to 32 bits");
}

/* Passes whether or not the kernel uses the old period one more time. */
TEST(holds_in_the_end)
{
	const u64 period = 32;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(event_enable(&e));
	ASSERT_OK(event_set_period(&e, period));
	work_exact_faults(period);
	count_records(&ring, PERF_RECORD_SAMPLE);
	work_exact_faults(PERIODS * period);
	EXPECT_VALUE(count_records(&ring, PERF_RECORD_SAMPLE), PERIODS,
		     "an active event eventually uses the new period");
}

static void work_ten_periods(void *e)
{
	work_touch_pages(10 * ((struct event *)e)->attr.sample_period);
}

TEST(later_children_inherit_it)
{
	struct child *child;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	e.attr.sample_period = 1ULL << 30;
	e.attr.inherit = 1;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	ring_attach(&ring, &e, 1);
	prevent_context_swap();
	e.attr.sample_period = 16;
	ASSERT_OK(event_set_period(&e, e.attr.sample_period));
	child = child_start();
	ASSERT_OK(event_enable(&e));
	child_call(child, work_ten_periods, &e);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_VALUE(count_records(&ring, PERF_RECORD_SAMPLE),
		     between(10, e.result.value / e.attr.sample_period),
		     "a child inherits the period set before fork()");
}

TEST(refusals)
{
	struct event e, counting, freq_event;

	event_init_sampler(&e, &source_page_faults, 0);
	counting = freq_event = e;
	counting.attr.sample_period = 0;
	freq_event.attr.freq = 1;
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_open(&counting));
	ASSERT_OK(event_open(&freq_event));
	EXPECT_ERRNO(event_set_period(&counting, 1), EINVAL,
		     "PERF_EVENT_IOC_PERIOD needs a sampling event");
	EXPECT_ERRNO(event_set_period(&e, 0), EINVAL, "a period of 0 is rejected");
	ASSERT_OK(event_set_period(&e, 1));
	ASSERT_OK(event_set_period(&e, INT64_MAX));
	EXPECT_ERRNO(event_set_period(&e, 1ULL << 63), EINVAL,
		     "a period with bit 63 set is rejected");
	EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_PERIOD, 0), EFAULT,
		     "PERF_EVENT_IOC_PERIOD takes a pointer");
	EXPECT_ERRNO(event_set_period(&freq_event, 0), EINVAL, "a frequency of 0 is rejected");
}

TEST_HARNESS_MAIN
