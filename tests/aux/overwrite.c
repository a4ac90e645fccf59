// SPDX-License-Identifier: GPL-2.0
/* A read-only AUX area is in overwrite mode: it always holds the newest trace. */
#include "lib/test.h"
#include "tests/common/tracer.h"

#define BYTES 1000

/* Returns the size of the trace. */
static u64 trace_two_laps(struct tracer *tracer)
{
	tracer_init_known(tracer);
	tracer->e.attr.aux_watermark = BYTES;
	tracer_start(tracer, true);
	tracer_work(tracer, tracer->size + BYTES);
	leave_cpu();
	tracer_work(tracer, tracer->size);
	tracer_stop(tracer);
	return 2 * tracer->size + BYTES;
}

TEST(holds_the_newest_data)
{
	struct tracer tracer;
	u64 total = trace_two_laps(&tracer), oldest = total - tracer.size;

	EXPECT_VALUE(aux_head(&tracer), total, "in overwrite mode aux_tail is no limit");
	expect_trace_at(&tracer, oldest, tracer.size, oldest, "the oldest data is overwritten");
}

TEST(flags_its_records)
{
	struct aux_record record;
	struct tracer tracer;
	u64 total = trace_two_laps(&tracer), sum = 0;

	while (next_aux_record(&tracer, &record)) {
		sum += record.size;
		EXPECT_VALUE(record.flags, PERF_AUX_FLAG_OVERWRITE,
			     "each record has PERF_AUX_FLAG_OVERWRITE, and none is truncated");
		EXPECT_VALUE(record.offset, sum, "in overwrite mode a record has the new aux_head");
	}
	EXPECT_VALUE(sum, total, "AUX records cover the trace");

	ASSERT_OK(event_enable(&tracer.e));
	tracer_stop(&tracer);
	EXPECT_THAT(!next_aux_record(&tracer, &record),
		    "PERF_AUX_FLAG_OVERWRITE alone generates no record");
}

TEST(wakes_nobody)
{
	struct tracer tracer;

	trace_two_laps(&tracer);
	EXPECT_VALUE(poll_now(&tracer.e), 0, "overwrite mode ignores aux_watermark");
}

TEST_HARNESS_MAIN
