// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/caps.h"
#include "tests/common/intel_pebs.h"

void init_pebs(struct event *e)
{
	need_pebs();
	event_init_sampler(e, &source_instructions, PERF_SAMPLE_IP);
	e->attr.precise_ip = 2;
}

void start_pebs(struct event *e, struct ring *ring)
{
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
}

void work_periods(const struct event *e, u64 periods)
{
	work_counted_loop((2 * periods + 1) * e->attr.sample_period / 2 / LOOP_INSTRUCTIONS);
}

void expect_each_record(struct event *e, struct ring *ring, const char *rule)
{
	u64 periods;

	ASSERT_OK(event_read(e));
	periods = e->result.value / e->attr.sample_period;
	/* The record comes an event or two after the overflow, and no preemption loses one. */
	EXPECT_VALUE(count_records(ring, PERF_RECORD_SAMPLE),
		     between(saturating_sub(periods, 1), periods), "%s", rule);
}

bool samples_at_once(struct event *e, struct ring *ring)
{
	u64 switches = context_switches();
	unsigned int samples;

	ASSERT_OK(event_read(e));
	count_records(ring, PERF_RECORD_SAMPLE);
	work_periods(e, 2);
	samples = count_records(ring, PERF_RECORD_SAMPLE);
	if (context_switches() != switches)
		case_too_noisy("a context switch has drained the buffer");
	return samples;
}

void expect_records_by_task(struct event *e, struct ring *ring, struct child *child)
{
	u64 own = 0, childs = 0, unit = source_instructions.per_unit / e->attr.sample_period;
	struct record record;

	child_work(child, &source_instructions, 6);
	source_work(&source_instructions, 2);
	ASSERT_OK(event_disable(e));
	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		own += record.origin.pid == (unsigned int)getpid();
		childs += record.origin.pid == (unsigned int)child->pid;
	}
	EXPECT_VALUE(childs, between(saturating_sub(6 * unit, 1), 6 * (unit + 1) + 1),
		     "records go to the task that ran");
	EXPECT_VALUE(own, between(saturating_sub(2 * unit, 1), 2 * (unit + 1) + 1),
		     "a task gets no record of the one before it");
}
