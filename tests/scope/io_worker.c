// SPDX-License-Identifier: GPL-2.0
/* To perf, io_uring's worker is a thread of its process, but one without user registers or stack. */
#include <sys/prctl.h>
#include <sys/resource.h>

#include "lib/test.h"
#include "tests/common/io_uring.h"

#define PAGES 32
#define STACK_SIZE 64

FIXTURE(worker)
{
	struct uring uring;
	/* For the page faults of the process, the kernel's included. */
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(worker)
{
	REQUIRE(kernel_counting);
	event_init_source(&self->e, &source_page_faults);
	self->e.attr.exclude_kernel = self->e.attr.disabled = 0;
	self->e.attr.inherit = 1;
	/* Neighbouring fresh pages must not share a fault. */
	ASSERT_OK(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	uring_open(&self->uring);
}

FIXTURE_TEARDOWN(worker)
{
}

static u64 process_faults(void)
{
	struct rusage usage;

	ASSERT_OK(getrusage(RUSAGE_SELF, &usage));
	return usage.ru_minflt + usage.ru_majflt;
}

TEST_F(worker, inherits_as_a_thread)
{
	struct event events[3] = { self->e, self->e, self->e };
	struct event *all = &events[0], *threads = &events[1], *own = &events[2];
	u64 before = process_faults();

	threads->attr.inherit_thread = 1;
	own->attr.inherit = 0;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		ASSERT_OK(event_open(&events[i]));
	uring_fault_in_worker(&self->uring, PAGES);
	for (size_t i = ARRAY_SIZE(events); i--;)
		ASSERT_OK(event_read(&events[i]));
	EXPECT_RESULT(all, value, between(own->result.value + PAGES, process_faults() - before),
		      "an event counts a worker's faults exactly if it is inherited");
	EXPECT_RESULT(threads, value, between(own->result.value + PAGES, all->result.value),
		      "inherit_thread takes a worker for a thread");
}

static void work_with_a_ring(FIXTURE_DATA(worker) * self)
{
	ASSERT_OK(event_open_with_options(&self->e, 0, target_cpu(), -1));
	ring_attach(&self->ring, &self->e, RING_BYTES);
	uring_fault_in_worker(&self->uring, PAGES);
	ASSERT_OK(event_disable(&self->e));
}

TEST_F(worker, has_fork_and_comm_records)
{
	struct record fork, comm;
	char name[32];

	self->e.attr.task = self->e.attr.comm = 1;
	work_with_a_ring(self);
	ASSERT_RECORD(&self->ring, &fork, FORK, "a new worker has a FORK record");
	EXPECT_VALUE(fork.pid, getpid(), "a worker belongs to its process");
	EXPECT_THAT(fork.tid != fork.pid, "a worker has its own tid");
	ASSERT_RECORD(&self->ring, &comm, COMM, "a worker's name has a COMM record");
	EXPECT_VALUE(comm.tid, fork.tid, "the COMM record is the worker's");
	snprintf(name, sizeof(name), "%.8s", comm.name);
	EXPECT_VALUE(name, "iou-wrk-", "the COMM record has the worker's name");
}

/* Its saved user registers are a stale copy of its creator's, or zeros. */
TEST_F(worker, sample_has_no_user_state)
{
	unsigned int samples = 0, with_state = 0;
	struct record record;

	REQUIRE(registers);
	self->e.attr.sample_period = 1;
	self->e.attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_REGS_USER |
				   PERF_SAMPLE_STACK_USER | PERF_SAMPLE_CALLCHAIN;
	self->e.attr.sample_regs_user = 1ULL << ARCH_REG_IP;
	self->e.attr.sample_stack_user = STACK_SIZE;
	self->e.attr.sample_max_stack = 1;
	self->e.attr.exclude_callchain_kernel = 1;
	work_with_a_ring(self);
	while (next_record_of(&self->ring, &record, PERF_RECORD_SAMPLE)) {
		if (record.origin.tid == (unsigned int)gettid())
			continue;
		samples++;
		with_state += has_user_state(&record.sample);
		EXPECT_VALUE(record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK,
			     PERF_RECORD_MISC_KERNEL, "a worker runs in kernel mode");
	}
	EXPECT_VALUE(samples, between(PAGES, process_faults()), "a worker's faults are sampled");
	EXPECT_VALUE(with_state, 0, "a worker's sample has no user registers, stack or callchain");
}

TEST_HARNESS_MAIN
