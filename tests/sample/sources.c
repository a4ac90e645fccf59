// SPDX-License-Identifier: GPL-2.0
/* Each source fills perf_sample_data and pt_regs in its own way, and a sample must not show it. */
#include "lib/test.h"
#include "tests/common/overflow.h"

/* Returns the first sample of @e, which is valid until the next call. */
static struct record first_sample(struct event *e)
{
	static struct ring ring;
	struct record record;

	ASSERT_OK(event_open(e));
	ring_attach(&ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	work_until_record(e, &ring);
	ASSERT_OK(event_disable(e));
	ASSERT_RECORD(&ring, &record, SAMPLE, "the workload generates a sample");
	return record;
}

#define SYNCHRONOUS_AND_CLOCK_SOURCES(X, f) SOFTWARE_SOURCES(X, f) TRACE_SOURCES(X, f)
OVERFLOW_FIXTURE(user, SYNCHRONOUS_AND_CLOCK_SOURCES);

TEST_F(user, state_is_consistent)
{
	const struct record_sample *sample;
	struct record record;
	struct event e;
	u64 ip;

	REQUIRE(registers);
	event_init_sampler(&e, variant->source,
			   PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER |
				   PERF_SAMPLE_STACK_USER);
	e.attr.sample_regs_user = 1ULL << ARCH_REG_IP;
	e.attr.sample_stack_user = sizeof(u64);
	e.attr.sample_max_stack = 1;
	record = first_sample(&e);
	sample = &record.sample;

	if (!EXPECT_VALUE(sample->user_registers.abi, OWN_REGS_ABI,
			  "a sample of a user task has its registers") ||
	    !EXPECT_VALUE(sample->callchain.count, 2, "a sample of a user task has its callchain"))
		return;
	ip = sample->user_registers.values.words[0];
	EXPECT_VALUE(sample->callchain.words[0], PERF_CONTEXT_USER,
		     "user frames follow PERF_CONTEXT_USER");
	EXPECT_VALUE(sample->callchain.words[1], ip,
		     "the user frames start at the ip of REGS_USER");
	EXPECT_VALUE(sample->stack.count, sizeof(u64), "a sample of a user task has its stack");
	EXPECT_VALUE(record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK,
		     sample->ip == ip ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL,
		     "a sample has the ip of REGS_USER only in user space");
}

/* POWER gives a hardware event an address. */
#define ADDRESSLESS_SOURCES(X, f) CLOCK_SOURCES(X, f) TRACE_SOURCES(X, f)
OVERFLOW_FIXTURE(absent, ADDRESSLESS_SOURCES);

/* perf_sample_data is on the kernel's stack, and only perf_prepare_sample() clears these. */
TEST_F(absent, fields_are_zero)
{
	struct record record;
	struct event e;

	REQUIRE(kernel_counting);
	event_init_sampler(&e, variant->source,
			   PERF_SAMPLE_ADDR | PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_DATA_PAGE_SIZE |
				   PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION);
	for (int round = 0; round < (source_is_trace(variant->source) ? 1 : 2); round++) {
		record = first_sample(&e);
		EXPECT_VALUE(record.sample.addr, 0, "addr is 0 for an event without an address");
		EXPECT_VALUE(record.sample.physical_addr, 0, "phys_addr is 0 without an address");
		EXPECT_VALUE(record.sample.data_page_size, 0,
			     "data_page_size is 0 without an address");
		EXPECT_VALUE(record.sample.weight | record.sample.transaction, 0,
			     "a software event's weight and transaction are 0");
		e.attr.sample_type &= ~PERF_SAMPLE_ADDR;
	}
}

TEST_HARNESS_MAIN
