// SPDX-License-Identifier: GPL-2.0
/* A full AUX area truncates the trace and disables the event, until user space enables it again. */
#include <poll.h>

#include "lib/test.h"
#include "tests/common/tracer.h"

#define BYTES 1000

TEST(keeps_unread_data)
{
	struct tracer tracer;
	unsigned char *copy;
	u64 unread;

	tracer_init_any(&tracer);
	tracer_start(&tracer, false);
	tracer_work(&tracer, BYTES);
	unread = MIN(tracer_stop(&tracer), tracer.size);
	copy = memcpy(must(malloc(tracer.size)), tracer.area, unread);
	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, 2 * tracer.size);
	EXPECT_VALUE(tracer_stop(&tracer), between(tracer.size / 2, tracer.size),
		     "aux_head stays within aux_size of aux_tail");
	EXPECT_THAT(!memcmp(copy, tracer.area, unread), "unread data is not overwritten");
	free(copy);
}

static void expect_disabled(struct tracer *tracer, const char *rule)
{
	struct event_result mark = read_mark(&tracer->e);

	work_spin(10 * USEC);
	ASSERT_OK(event_read(&tracer->e));
	EXPECT_FROZEN(&tracer->e, mark, "%s", rule);
}

/* Returns how much fits. One byte stays free, as in any of the kernel's circular buffers. */
static u64 overfill(struct tracer *tracer)
{
	tracer_init_known(tracer);
	/* No wakeup comes from the watermark. */
	tracer->e.attr.aux_watermark = 2 * AUX_PAGES * getpagesize();
	tracer_start(tracer, false);
	tracer_work(tracer, tracer->size + BYTES);
	return tracer->size - 1;
}

TEST(truncates_and_disables)
{
	struct tracer tracer;
	u64 fits = overfill(&tracer);

	EXPECT_VALUE(aux_head(&tracer), fits, "the trace fills the AUX area");
	expect_trace_at(&tracer, 0, fits, 0, "truncation keeps the oldest data");
	expect_aux_record(&tracer, (struct aux_record) { 0, fits, PERF_AUX_FLAG_TRUNCATED },
			  "the last record has PERF_AUX_FLAG_TRUNCATED");
	expect_wakeup(&tracer.e, POLLIN, "truncation wakes up the reader");
	expect_disabled(&tracer, "truncation disables the event");
}

TEST(resumes_when_read_and_enabled)
{
	struct tracer tracer;
	u64 fits = overfill(&tracer);

	aux_set_tail(&tracer, fits);
	tracer_work(&tracer, BYTES);
	leave_cpu();
	tracer_work(&tracer, BYTES);
	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), fits + BYTES,
		     "after truncation the trace resumes at PERF_EVENT_IOC_ENABLE");
	expect_trace_at(&tracer, fits, BYTES, fits, "the new data follows the old");
}

TEST(disables_again_if_not_read)
{
	struct tracer tracer;
	u64 fits = overfill(&tracer);

	expect_wakeup(&tracer.e, POLLIN, "truncation wakes up the reader");
	ASSERT_OK(event_enable(&tracer.e));
	expect_wakeup(&tracer.e, POLLIN, "enabling an event without room wakes up the reader");
	expect_disabled(&tracer, "an event without room disables itself");
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), fits, "an event without room writes nothing");
}

TEST(trusts_no_aux_tail_beyond_aux_head)
{
	struct tracer tracer;

	tracer_init_any(&tracer);
	ASSERT_OK(event_open(&tracer.e));
	tracer_map(&tracer, false);
	aux_set_tail(&tracer, tracer.size / 2);
	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), 0, "an aux_tail beyond aux_head leaves no room");
}

TEST_HARNESS_MAIN
