// SPDX-License-Identifier: GPL-2.0
/* Each sample_type field has the right value, alone and combined with the others. */
#include "lib/test.h"

#define MARK 0x600df00dUL

static const u64 fields[] = {
	PERF_SAMPLE_IP,
	PERF_SAMPLE_TID,
	PERF_SAMPLE_TIME,
	PERF_SAMPLE_ADDR,
	PERF_SAMPLE_READ,
	PERF_SAMPLE_CALLCHAIN,
	PERF_SAMPLE_ID,
	PERF_SAMPLE_CPU,
	PERF_SAMPLE_PERIOD,
	PERF_SAMPLE_STREAM_ID,
	PERF_SAMPLE_RAW,
	PERF_SAMPLE_REGS_USER,
	PERF_SAMPLE_STACK_USER,
	PERF_SAMPLE_WEIGHT,
	PERF_SAMPLE_DATA_SRC,
	PERF_SAMPLE_IDENTIFIER,
	PERF_SAMPLE_TRANSACTION,
	PERF_SAMPLE_REGS_INTR,
	PERF_SAMPLE_DATA_PAGE_SIZE,
	PERF_SAMPLE_CODE_PAGE_SIZE,
	PERF_SAMPLE_WEIGHT_STRUCT,
};

/* The kernel's PERF_MEM_NA: the PMU has no information about the access. */
#define DATA_SRC_NA                                                                                \
	(PERF_MEM_S(OP, NA) | PERF_MEM_S(LVL, NA) | PERF_MEM_S(SNOOP, NA) | PERF_MEM_S(LOCK, NA) | \
	 PERF_MEM_S(TLB, NA) | PERF_MEM_S(LVLNUM, NA))

static void expect_mark(const struct record_registers *registers)
{
	EXPECT_VALUE(registers->abi, OWN_REGS_ABI, "the register ABI matches the task's");
	if (registers->values.count)
		EXPECT_VALUE((unsigned long)registers->values.words[0], MARK,
			     "a sampled register has the task's value");
}

static void expect_fields(struct event *e, const struct record_sample *sample,
			  struct arch_location at, const char *address)
{
	u64 sample_type = e->attr.sample_type;

	if (sample_type & PERF_SAMPLE_IP)
		EXPECT_VALUE(sample->ip, at.ip, "PERF_SAMPLE_IP is the faulting instruction");
	if (sample_type & PERF_SAMPLE_ADDR)
		EXPECT_VALUE(sample->addr, (uintptr_t)address,
			     "PERF_SAMPLE_ADDR is the fault address");
	if (sample_type & PERF_SAMPLE_PERIOD)
		EXPECT_VALUE(sample->period, 1, "PERF_SAMPLE_PERIOD is sample_period");
	if (sample_type & PERF_SAMPLE_READ)
		EXPECT_VALUE(values_of(e, &sample->read, 0).value, 1,
			     "PERF_SAMPLE_READ has the count");
	if (sample_type & PERF_SAMPLE_CALLCHAIN &&
	    EXPECT_VALUE(sample->callchain.count, between(2, 3),
			 "sample_max_stack limits the callchain"))
		EXPECT_VALUE(sample->callchain.words[1], at.ip,
			     "a callchain starts at the faulting instruction");
	if (sample_type & PERF_SAMPLE_RAW &&
	    EXPECT_VALUE(sample->raw.count, 4, "a page fault's PERF_SAMPLE_RAW is only padding"))
		EXPECT_THAT(!memcmp(sample->raw.bytes, "\0\0\0", 4), "padding is zero");
	if (sample_type & PERF_SAMPLE_REGS_USER)
		expect_mark(&sample->user_registers);
	if (sample_type & PERF_SAMPLE_REGS_INTR)
		expect_mark(&sample->interrupted_registers);
	if (sample_type & PERF_SAMPLE_STACK_USER)
		EXPECT_VALUE(sample->stack.count, e->attr.sample_stack_user,
			     "PERF_SAMPLE_STACK_USER dumps sample_stack_user bytes");
	if (sample_type & PERF_SAMPLE_DATA_SRC)
		EXPECT_VALUE(sample->data_source, DATA_SRC_NA,
			     "a page fault's data_src is PERF_MEM_NA");
	if (sample_type & PERF_SAMPLE_CODE_PAGE_SIZE && ARCH_REPORTS_PAGE_SIZES)
		EXPECT_THAT(sample->code_page_size >= (u64)getpagesize() &&
				    powerof2(sample->code_page_size),
			    "code_page_size (%llu) is a valid page size", sample->code_page_size);
	EXPECT_VALUE(sample->data_page_size, 0, "data_page_size is 0 for a non-present page");
	EXPECT_VALUE(sample->weight | sample->transaction, 0,
		     "a page fault's weight and transaction are 0");
}

static void sample_one_fault(u64 sample_type)
{
	struct expected_sample_id expected_id = { getpid(), gettid(), target_cpu() };
	unsigned int failures = case_record->failures;
	char *address = fresh_page() + 123;
	struct arch_location at;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, sample_type);
	e.attr.sample_period = 1;
	e.attr.sample_regs_user = e.attr.sample_regs_intr = 1ULL << ARCH_REG_MARK;
	e.attr.sample_stack_user = 64;
	e.attr.sample_max_stack = 2;
	event_use_clock(&e, CLOCK_MONOTONIC_RAW);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	expected_id.time.min = wall_ns();
	at = sample_load(&e, address, MARK);
	expected_id.time.max = wall_ns();

	ASSERT_RECORD(&ring, &record, SAMPLE, "a page fault generates a sample");
	EXPECT_VALUE(record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK, PERF_RECORD_MISC_USER,
		     "header.misc has the cpumode");
	expect_sample_id(&e, &record, &expected_id);
	expect_fields(&e, &record.sample, at, address);
	ASSERT_RECORD(&ring, NULL, NONE, "a page fault generates only one sample");
	if (case_record->failures > failures) {
		printf("#   with sample_type %#llx\n", sample_type);
		case_stop();
	}
	ring_unmap(&ring);
	event_close(&e);
}

FIXTURE(fields) {};

FIXTURE_SETUP(fields)
{
	REQUIRE(interrupted_registers);
	source_use(&source_page_faults);
}

FIXTURE_TEARDOWN(fields)
{
}

TEST_F(fields, each_alone)
{
	sample_one_fault(0);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		sample_one_fault(fields[i]);
}

static void sample_together(void *unused)
{
	unsigned short seed[3] = { 1 };
	u64 all = 0;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		all |= fields[i];
	/* PERF_SAMPLE_WEIGHT and PERF_SAMPLE_WEIGHT_STRUCT are mutually exclusive. */
	sample_one_fault(all & ~PERF_SAMPLE_WEIGHT);
	for (int round = 0; round < 12; round++)
		sample_one_fault(all & ~PERF_SAMPLE_WEIGHT_STRUCT &
				 (round ? (u64)nrand48(seed) : all));
}

/* Run in a thread, so that tid differs from pid. */
TEST_F(fields, together)
{
	child_call(child_start_thread(), sample_together, NULL);
}

/* Sample data prepared for one event must not leak into the other's sample, in either order. */
TEST_F(fields, of_two_events_at_once)
{
	struct expected_sample_id expected_id = { getpid(), gettid(), target_cpu(), { 0, ~0ULL } };
	struct event events[2];
	struct ring rings[2];
	struct record record;

	for (int i = 0; i < 2; i++) {
		event_init_sampler(&events[i], &source_page_faults,
				   (SAMPLE_ID_FIELDS & ~PERF_SAMPLE_TIME) | PERF_SAMPLE_CALLCHAIN);
		events[i].attr.sample_period = 1;
		events[i].attr.sample_max_stack = 1;
		events[i].attr.exclude_callchain_user = i;
		events[i].attr.disabled = !i;
		ASSERT_OK(event_open_with_group(&events[i], events->fd));
		ring_attach(&rings[i], &events[i], 1);
	}
	sample_load(events, fresh_page(), 0);
	for (int i = 0; i < 2; i++) {
		ASSERT_RECORD(&rings[i], &record, SAMPLE,
			      "a page fault generates a sample for each event");
		expect_sample_id(&events[i], &record, &expected_id);
		EXPECT_VALUE(record.sample.callchain.count, i ? 0 : 2,
			     "each event gets its own callchain");
	}
}

TEST_HARNESS_MAIN
