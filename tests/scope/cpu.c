// SPDX-License-Identifier: GPL-2.0
/* A CPU-wide event (pid == -1) counts every task on its CPU, and nothing on other CPUs. */
#include "lib/test.h"

SOURCE_FIXTURE(cpu, KNOWN_SOURCES);

TEST_F(cpu, counts_every_task)
{
	const struct source *source = variant->source;
	struct event_result mark;
	struct child *child;
	struct event e;
	u64 switches;

	source_need_cpu_wide(source);
	event_init_source(&e, source);
	child = child_start();
	ASSERT_OK(event_open_with_cpu(&e, target_cpu()));
	source_work(source, 1);

	switches = context_switches();
	ASSERT_OK(event_enable(&e));
	source_work(source, 2);
	ASSERT_OK(event_read(&e));
	if (context_switches() != switches && e.result.value > count_bound(source, 2).range.max)
		case_too_noisy("another task ran on the CPU, and was counted");
	EXPECT_NOISY_COUNT(&e, 2, "a CPU-wide event counts the task that opened it");

	mark = read_mark(&e);
	child_work(child, source, 2);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_VALUE(e.result.value - mark.value, at_least(2 * source->per_unit),
		     "a CPU-wide event counts other tasks on its CPU");

	mark = e.result;
	source_work(source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "a disabled CPU-wide event does not count");
}

TEST_F(cpu, is_controlled_from_another)
{
	const struct source *source = variant->source;
	int remote_cpu = target_other_cpu();
	struct event_result mark;
	struct child *child;
	struct event e;

	source_need_cpu_wide(source);
	event_init_source(&e, source);
	child = child_start();
	move_to_cpu(child->pid, remote_cpu);
	ASSERT_OK(event_open_with_cpu(&e, remote_cpu));
	ASSERT_OK(event_enable(&e));
	child_work(child, source, 1);
	mark = read_mark(&e);
	EXPECT_RESULT(&e, value, at_least(source->per_unit),
		      "an event can be enabled and read from another CPU");
	child_work(child, source, 1);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, at_least(mark.value + source->per_unit),
		      "an event disabled from another CPU keeps its count");
	mark = e.result;
	child_work(child, source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "an event can be disabled from another CPU");
}

/* PERF_SAMPLE_TID separates our tasks from the rest of the system. */
TEST(leaves_other_cpus_out)
{
	unsigned int here = 0, elsewhere = 0;
	struct child *local, *remote;
	struct record record;
	struct ring ring;
	struct event e;

	REQUIRE(cpu_wide);
	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_TID | PERF_SAMPLE_CPU);
	e.attr.sample_period = 1;
	e.attr.read_format |= PERF_FORMAT_LOST;
	local = child_start();
	remote = child_start();
	move_to_cpu(remote->pid, target_other_cpu());
	ASSERT_OK(event_open_with_cpu(&e, target_cpu()));
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_enable(&e));
	child_work(local, &source_page_faults, 1);
	child_work(remote, &source_page_faults, 1);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE)) {
		here += record.origin.tid == (unsigned int)local->pid;
		elsewhere += record.origin.tid == (unsigned int)remote->pid ||
			     record.origin.cpu != (unsigned int)target_cpu();
	}
	EXPECT_VALUE(elsewhere, 0, "a CPU-wide event does not sample other CPUs");
	if (e.result.lost && ring_head(&ring) > ring.size / 2)
		case_too_noisy("other tasks' page faults filled the ring buffer");
	EXPECT_NOISY(&e, here, count_bound(&source_page_faults, 1),
		     "a CPU-wide event samples every fault on its CPU");
}

TEST_HARNESS_MAIN
