// SPDX-License-Identifier: GPL-2.0
/*
 * A sample has user registers, a user stack and a user callchain only while its task has an address
 * space. An exiting task gives that up before its last context switch, and the idle task has none.
 */
#include "lib/require/privilege.h"
#include "lib/test.h"

#define STACK_SIZE 64

FIXTURE(exiting)
{
	struct event e;
	struct ring ring;
};

FIXTURE_VARIANT(exiting)
{
	u64 fields;
};

FIXTURE_VARIANT_ADD(exiting, registers) { PERF_SAMPLE_REGS_USER };
FIXTURE_VARIANT_ADD(exiting, stack) { PERF_SAMPLE_STACK_USER };
FIXTURE_VARIANT_ADD(exiting, callchain) { PERF_SAMPLE_CALLCHAIN };

FIXTURE_SETUP(exiting)
{
	struct event *e = &self->e;

	/* Some kernels crash when they read the memory of such a task. */
	REQUIRE(intrusive);
	REQUIRE(cpu_wide);
	REQUIRE(registers);
	target_enter(false);
	event_init_opts(e, PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_TYPE_SOFTWARE, "switches");
	e->attr.sample_period = 1;
	e->attr.sample_type = PERF_SAMPLE_TID | variant->fields;
	e->attr.sample_regs_user = 1ULL << ARCH_REG_IP;
	e->attr.sample_stack_user = STACK_SIZE;
	e->attr.sample_max_stack = 1;
	e->attr.exclude_callchain_kernel = 1;
	e->attr.disabled = 1;
	ASSERT_OK(event_open_with_cpu(e, target_cpu()));
	ring_attach(&self->ring, e, RING_BYTES);
}

FIXTURE_TEARDOWN(exiting)
{
}

TEST_F(exiting, task_has_no_user_state)
{
	bool first = false, last = false;
	struct child *child = child_start();
	unsigned int tid = child->pid, samples = 0;
	struct record record;

	ASSERT_OK(event_enable(&self->e));
	child_work(child, &source_task_clock, 0);
	/* The child shares this CPU, so it has been switched out as a zombie when this returns. */
	child_finish(child);
	leave_cpu();
	ASSERT_OK(event_disable(&self->e));
	if (ring_head(&self->ring) > self->ring.size / 2)
		case_too_noisy("other tasks' context switches filled the ring buffer");

	while (next_record_of(&self->ring, &record, PERF_RECORD_SAMPLE)) {
		if (record.origin.tid == tid) {
			last = has_user_state(&record.sample);
			first = samples++ ? first : last;
		} else if (!record.origin.tid && in_initial_pid_namespace()) {
			EXPECT_THAT(!has_user_state(&record.sample),
				    "the idle task has no user state");
		}
	}
	EXPECT_VALUE(samples, at_least(2), "a task's last context switch is sampled");
	EXPECT_THAT(first, "a sample in the kernel has its task's user state");
	EXPECT_THAT(!last, "a task without an mm has no user state");
}

TEST_HARNESS_MAIN
