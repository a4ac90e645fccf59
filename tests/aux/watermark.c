// SPDX-License-Identifier: GPL-2.0
/* The reader is woken up at each multiple of aux_watermark, by default half the AUX area. */
#include <poll.h>

#include "lib/test.h"
#include "tests/common/tracer.h"

static void expect_wakeups_every(struct tracer *tracer, size_t bytes)
{
	for (u64 mark = bytes; mark < 2 * tracer->size; mark += bytes) {
		tracer_work(tracer, bytes - 1);
		EXPECT_VALUE(tracer_stop(tracer), mark - 1, "the trace is one byte short");
		EXPECT_VALUE(poll_now(&tracer->e), 0, "no wakeup comes below the watermark");
		aux_set_tail(tracer, mark - 1);
		ASSERT_OK(event_enable(&tracer->e));
		tracer_work(tracer, 1);
		EXPECT_VALUE(aux_head(tracer), mark, "the driver is told where the watermark is");
		if (!EXPECT_VALUE(poll_now(&tracer->e), POLLIN, "a wakeup comes at the watermark"))
			break;
	}
}

TEST(is_half_the_area_by_default)
{
	struct tracer tracer;

	tracer_init_known(&tracer);
	tracer_start(&tracer, false);
	expect_wakeups_every(&tracer, tracer.size / 2);
}

TEST(is_exact)
{
	struct tracer tracer;

	tracer_init_known(&tracer);
	tracer.e.attr.aux_watermark = getpagesize() - 100;
	tracer_start(&tracer, false);
	expect_wakeups_every(&tracer, tracer.e.attr.aux_watermark);
}

static void await_data(void *tracer)
{
	expect_wakeup(&((struct tracer *)tracer)->e, POLLIN, "the watermark ends a poll()");
}

TEST(wakes_a_sleeping_reader)
{
	struct child *reader;
	struct tracer tracer;

	tracer_init_any(&tracer);
	tracer.e.attr.aux_watermark = getpagesize();
	ASSERT_OK(event_open(&tracer.e));
	tracer_map(&tracer, false);
	reader = child_start_thread();
	child_begin_call(reader, await_data, &tracer);
	child_await_sleep(reader);
	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, tracer.e.attr.aux_watermark);
	tracer_stop(&tracer);
	child_end_call(reader);
}

TEST_HARNESS_MAIN
