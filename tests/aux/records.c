// SPDX-License-Identifier: GPL-2.0
/* PERF_RECORD_ITRACE_START says whose trace begins, and PERF_RECORD_AUX where new data lies. */
#include "lib/test.h"
#include "tests/common/tracer.h"

#define BYTES 1000

static void trace_in_thread(void *tracer)
{
	tracer_work(tracer, BYTES);
}

TEST(itrace_start_names_the_task)
{
	struct child *thread;
	struct tracer tracer;
	const __u32 *ids;

	tracer_init_any(&tracer);
	thread = child_start_thread();
	ASSERT_OK(event_open_with_pid(&tracer.e, thread->pid));
	tracer_map(&tracer, false);
	ASSERT_OK(event_enable(&tracer.e));
	child_call(thread, trace_in_thread, &tracer);
	ASSERT_RECORD(&tracer.ring, NULL, ITRACE_START, "a trace begins with ITRACE_START");
	ids = record_body(&tracer.ring);
	EXPECT_VALUE(ids[0], getpid(), "ITRACE_START has the traced task's pid");
	EXPECT_VALUE(ids[1], thread->pid, "ITRACE_START has the traced task's tid");
}

TEST(itrace_start_comes_once)
{
	struct tracer tracer;

	tracer_init_known(&tracer);
	tracer_start(&tracer, false);
	leave_cpu();
	tracer_stop(&tracer);
	ASSERT_OK(event_enable(&tracer.e));
	EXPECT_VALUE(count_records(&tracer.ring, PERF_RECORD_ITRACE_START), 1,
		     "ITRACE_START is not repeated once the driver has started the trace");
}

TEST(lie_in_order_below_aux_head)
{
	u64 head, end = 0, total = 0;
	struct aux_record record;
	struct tracer tracer;

	tracer_init_any(&tracer);
	tracer_start(&tracer, false);
	for (int i = 0; i < 3; i++) {
		tracer_work(&tracer, BYTES);
		leave_cpu();
	}
	head = tracer_stop(&tracer);
	while (next_aux_record(&tracer, &record)) {
		/* Hardware may pad between them. */
		EXPECT_VALUE(record.offset, between(end, tracer.is_known ? end : head),
			     "an AUX record begins after the last one");
		EXPECT_VALUE(record.flags & PERF_AUX_FLAG_OVERWRITE, 0,
			     "a writable AUX area is not in overwrite mode");
		end = record.offset + record.size;
		total += record.size;
	}
	EXPECT_VALUE(end, between(total, head), "AUX records end at or below aux_head");
	EXPECT_VALUE(total, between(3 * BYTES, tracer.is_known ? 3 * BYTES : head),
		     "AUX records cover the trace");
}

TEST(have_a_sample_id)
{
	struct expected_sample_id expected = { getpid(), gettid() };
	struct tracer tracer;
	struct record record;

	tracer_init_any(&tracer);
	tracer.e.attr.sample_id_all = 1;
	tracer.e.attr.sample_type = SAMPLE_ID_FIELDS;
	event_use_clock(&tracer.e, CLOCK_MONOTONIC_RAW);
	expected.cpu = target_cpu();
	expected.time.min = wall_ns();
	tracer_start(&tracer, false);
	tracer_work(&tracer, BYTES);
	tracer_stop(&tracer);
	expected.time.max = wall_ns();
	ASSERT_RECORD(&tracer.ring, &record, ITRACE_START, "a trace begins with ITRACE_START");
	expect_sample_id(&tracer.e, &record, &expected);
	if (EXPECT_THAT(next_record_of(&tracer.ring, &record, PERF_RECORD_AUX),
			"new data generates an AUX record"))
		expect_sample_id(&tracer.e, &record, &expected);
}

FIXTURE(flag) {};

FIXTURE_VARIANT(flag)
{
	u64 flags;
	/* It is worth a record without data. */
	bool is_news;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(flag, none) { 0, false };
FIXTURE_VARIANT_ADD(flag, partial) { PERF_AUX_FLAG_PARTIAL, true };
FIXTURE_VARIANT_ADD(flag, collision) { PERF_AUX_FLAG_COLLISION, true };
FIXTURE_VARIANT_ADD(flag, format) { PERF_AUX_FLAG_CORESIGHT_FORMAT_RAW, false };
/* clang-format on */

FIXTURE_SETUP(flag)
{
}

FIXTURE_TEARDOWN(flag)
{
}

TEST_F(flag, of_the_driver_is_reported)
{
	struct aux_record record;
	struct tracer tracer;

	tracer_init_known(&tracer);
	tracer.e.attr.config = variant->flags;
	tracer_start(&tracer, false);
	tracer_stop(&tracer);
	EXPECT_VALUE(next_aux_record(&tracer, &record), variant->is_news,
		     "only a flag that reports a loss generates a record without data");

	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	tracer_stop(&tracer);
	expect_aux_record(&tracer, (struct aux_record) { 0, BYTES, variant->flags },
			  "an AUX record has the driver's flags");
}

TEST_HARNESS_MAIN
