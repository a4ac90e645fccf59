// SPDX-License-Identifier: GPL-2.0
/* An AUX event writes its task's trace to the AUX area, and aux_head says how far. */
#include "lib/test.h"
#include "tests/common/tracer.h"

#define BYTES 1000

TEST(flows_only_while_enabled)
{
	struct tracer tracer;
	u64 head;

	tracer_init_any(&tracer);
	ASSERT_OK(event_open(&tracer.e));
	tracer_map(&tracer, false);
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), 0, "an event that was never enabled writes no trace");

	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	head = tracer_stop(&tracer);
	EXPECT_VALUE(head, between(BYTES, tracer.is_known ? BYTES : tracer.size),
		     "disabling an event publishes its trace in aux_head");
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), head, "a disabled event writes no trace");
}

TEST(wraps_around)
{
	struct tracer tracer;
	size_t step;

	tracer_init_known(&tracer);
	tracer_start(&tracer, false);
	step = tracer.size / 3;
	for (u64 tail = 0; tail < 3 * tracer.size; tail += step) {
		ASSERT_OK(event_enable(&tracer.e));
		tracer_work(&tracer, step);
		EXPECT_VALUE(tracer_stop(&tracer), tail + step, "aux_head does not wrap");
		expect_trace_at(&tracer, tail, step, tail, "the data wraps at aux_size");
		aux_set_tail(&tracer, tail + step);
	}
}

static void trace_in_child(void *tracer)
{
	tracer_work(tracer, BYTES);
}

static void expect_child_traced(pid_t pid, bool inherit, bool traced, const char *rule)
{
	size_t bytes = (2 + traced) * BYTES;
	struct tracer tracer;
	struct child *child;

	tracer_init_known(&tracer);
	tracer.e.attr.inherit = inherit;
	ASSERT_OK(event_open_with_options(&tracer.e, pid, target_cpu(), -1));
	tracer_map(&tracer, false);
	child = child_start();
	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	child_call(child, trace_in_child, &tracer);
	child_finish(child);
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), bytes, "%s", rule);
	expect_trace_at(&tracer, 0, bytes, 0, "a context switch leaves no gap in the trace");
}

TEST(of_one_task)
{
	expect_child_traced(0, false, false, "a task's event does not trace another task");
}

TEST(of_inherited_events)
{
	expect_child_traced(0, true, true, "an inherited event writes to its parent's AUX area");
}

TEST(of_a_cpu)
{
	expect_child_traced(-1, false, true, "a CPU-wide event traces every task");
}

TEST(skips_the_drivers_padding)
{
	const size_t alignment = 256, second = roundup(BYTES, alignment);
	struct tracer tracer;

	tracer_init_known(&tracer);
	tracer.e.attr.config1 = alignment;
	tracer_start(&tracer, false);
	tracer_work(&tracer, BYTES);
	tracer_stop(&tracer);
	ASSERT_OK(event_enable(&tracer.e));
	EXPECT_VALUE(aux_head(&tracer), second, "padding advances aux_head");
	tracer_work(&tracer, alignment);
	EXPECT_VALUE(tracer_stop(&tracer), second + alignment, "the data follows the padding");
	expect_aux_record(&tracer, (struct aux_record) { 0, BYTES }, "no record covers padding");
	expect_aux_record(&tracer, (struct aux_record) { second, alignment },
			  "no record covers padding");
	expect_trace_at(&tracer, second, alignment, BYTES, "the data follows the padding");
}

TEST_HARNESS_MAIN
