// SPDX-License-Identifier: GPL-2.0
/* PEBS writes an exact sample for each period, and LBR the addresses of the last branches. */
#include "lib/test.h"
#include "tests/common/caps.h"

#define PERIODS 24
#define JNZ_LENGTH 6

static void sample_the_loop(struct event *e, struct ring *ring, u64 periods)
{
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	work_counted_loop((2 * periods + 1) * e->attr.sample_period / 2 / LOOP_INSTRUCTIONS);
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
}

static void expect_every_record(u64 sample_type, bool large_buffer)
{
	unsigned int samples = 0, inexact = 0, elsewhere = 0;
	struct record record;
	struct ring ring;
	struct event e;
	u64 work;

	need_pebs();
	event_init_sampler(&e, &source_instructions, PERF_SAMPLE_IP | sample_type);
	e.attr.precise_ip = 2;
	/* With a wakeup at each sample, the driver asks for an interrupt at each record. */
	e.attr.wakeup_events = !large_buffer;
	work = (2 * PERIODS + 1) * e.attr.sample_period / 2 / LOOP_INSTRUCTIONS * LOOP_INSTRUCTIONS;
	sample_the_loop(&e, &ring, PERIODS);
	for (; next_record_of(&ring, &record, PERF_RECORD_SAMPLE); samples++) {
		inexact += !(record.header.misc & PERF_RECORD_MISC_EXACT_IP);
		elsewhere += !is_workload_address(record.sample.ip);
	}
	EXPECT_NOISY(&e, e.result.value,
		     source_bound(&source_instructions,
				  between(work, work + source_instructions.overcount(work))),
		     "the count includes each automatic reload");
	EXPECT_NOISY(&e, samples, overflow_bound(&e, e.result.value, e.attr.sample_period),
		     "each PEBS record becomes a sample");
	EXPECT_VALUE(inexact, 0, "a sample with precise_ip=2 has PERF_RECORD_MISC_EXACT_IP");
	EXPECT_VALUE(elsewhere, 0, "an exact ip lies in the loop");
}

TEST(pebs_with_an_interrupt_for_each_record)
{
	expect_every_record(0, false);
}

TEST(pebs_with_a_large_buffer)
{
	expect_every_record(PERF_SAMPLE_TID, true);
}

TEST(ordinary_sample_is_not_exact)
{
	struct record record;
	struct ring ring;
	struct event e;

	need_pebs();
	event_init_sampler(&e, &source_instructions, PERF_SAMPLE_IP);
	sample_the_loop(&e, &ring, 1);
	ASSERT_RECORD(&ring, &record, SAMPLE, "the workload generates a sample");
	EXPECT_VALUE(record.header.misc & PERF_RECORD_MISC_EXACT_IP, 0,
		     "a sample without precise_ip has no PERF_RECORD_MISC_EXACT_IP");
}

/* Where the JNZ at @address goes, or 0 if there is none. */
static u64 jnz_target(u64 address)
{
	const unsigned char *code = (const void *)(uintptr_t)address;
	int32_t offset;

	if (!is_workload_address(address) || code[0] != 0x0f || code[1] != 0x85)
		return 0;
	memcpy(&offset, code + 2, sizeof(offset));
	return address + JNZ_LENGTH + offset;
}

TEST(lbr_has_each_branch_of_the_loop)
{
	long depth = need_lbr();
	unsigned int full = 0;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_instructions, PERF_SAMPLE_BRANCH_STACK);
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_COND;
	sample_the_loop(&e, &ring, 3);
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE)) {
		const struct perf_branch_entry *entries =
			(const void *)record.sample.branches.words;
		size_t count = record.sample.branches.count * sizeof(u64) / sizeof(*entries);
		size_t in_loop = 0;

		EXPECT_VALUE(count, between(0, depth), "a branch stack has caps/branches at most");
		for (size_t i = 0; i < count; i++) {
			if (!jnz_target(entries[i].from))
				continue;
			in_loop++;
			if (!EXPECT_VALUE(entries[i].to, jnz_target(entries[i].from),
					  "an entry has its branch's address and target"))
				return;
		}
		full += in_loop == (size_t)depth;
	}
	/* A context switch just before a sample can empty the stack. */
	EXPECT_VALUE(full, at_least(1), "the loop's branch fills the whole branch stack");
}

TEST_HARNESS_MAIN
