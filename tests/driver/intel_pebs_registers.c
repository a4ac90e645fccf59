// SPDX-License-Identifier: GPL-2.0
/* A PEBS sample has the registers of its record, which are those after the sampled instruction. */
#include "lib/test.h"
#include "tests/common/caps.h"
#include "tests/common/x86.h"

/* PERF_REG_X86_FLAGS */
#define REG_FLAGS_INDEX 9
/* IF, and the bit that is always set. */
#define USER_FLAGS 0x202

#ifdef __x86_64__
#define MIN_SAMPLES 16
/* A prime, so that each instruction has its turn. */
#define PERIOD 10007
#define INC_LENGTH 3
#define PAIRS 16

/* In perf's order. */
enum {
	AX,
	BX,
	CX,
	DX,
	SI,
	DI,
	BP,
	SP,
	IP,
	R8 = 16,
	R15 = 23
};
#define MARKED (1 << AX | 1 << CX | 1 << DX | 1 << DI | 1 << BP | 0x7f << R8)
#define MARK(n) (0x1234567800 + (n))

/*
 * RBX is one ahead of RSI after each first instruction of a pair. R15 counts the iterations, and
 * the others are MARKED. Returns where the loop starts.
 */
static struct arch_location increment_in_pairs(u64 iterations)
{
	register u64 r8 asm("r8") = MARK(R8), r9 asm("r9") = MARK(R8 + 1);
	register u64 r10 asm("r10") = MARK(R8 + 2), r11 asm("r11") = MARK(R8 + 3);
	register u64 r12 asm("r12") = MARK(R8 + 4), r13 asm("r13") = MARK(R8 + 5);
	register u64 r14 asm("r14") = MARK(R8 + 6), r15 asm("r15") = iterations;
	u64 rbx = 0, rsi = 0;

	/* The compiler may need RBP back. */
	asm volatile("movq %%rbp, %%xmm0; movabs %4, %%rbp\n"
		     "1: .rept %c3\n"
		     "inc %0; inc %1\n"
		     ".endr\n"
		     "dec %2; jnz 1b\n"
		     "movq %%xmm0, %%rbp; lea 1b(%%rip), %0; mov %%rsp, %1"
		     : "+b"(rbx), "+S"(rsi), "+r"(r15)
		     : "i"(PAIRS), "i"(MARK(BP)), "a"(MARK(AX)), "c"(MARK(CX)), "d"(MARK(DX)),
		       "D"(MARK(DI)), "r"(r8), "r"(r9), "r"(r10), "r"(r11), "r"(r12), "r"(r13),
		       "r"(r14)
		     : "cc", "xmm0");
	return (struct arch_location) { .ip = rbx, .sp = rsi };
}

static bool expect_state(const struct record *record, struct arch_location loop, u64 iterations)
{
	const u64 *words = record->sample.interrupted_registers.values.words;
	u64 registers[R15 + 1] = {}, index = (record->sample.ip - loop.ip) / INC_LENGTH;
	/* Any other ip is that of the next instruction. */
	bool exact = record->header.misc & PERF_RECORD_MISC_EXACT_IP;

	for (int n = 0; n <= R15; n++) {
		if (ARCH_GENERAL_REGISTERS >> n & 1)
			registers[n] = *words++;
		if (MARKED >> n & 1 &&
		    !EXPECT_VALUE(registers[n], MARK(n), "register %d is the record's", n))
			return false;
	}
	if (!(record->sample.transaction & PERF_TXN_TRANSACTION))
		EXPECT_VALUE(record->sample.transaction >> PERF_TXN_ABORT_SHIFT, 0,
			     "RAX is an abort code only in a transaction");
	return EXPECT_VALUE(registers[IP], record->sample.ip, "the registers have the ip") &&
	       EXPECT_VALUE(registers[SP], loop.sp, "the stack pointer is the record's") &&
	       EXPECT_VALUE(registers[BX] - registers[SI], (index + exact) % 2,
			    "the registers are those after the sampled instruction") &&
	       EXPECT_VALUE(registers[R15],
			    iterations - (registers[BX] + registers[SI] - exact) / (2ULL * PAIRS),
			    "the registers are all of one moment");
}

static void expect_registers(struct event *e, struct ring *ring)
{
	const u64 iterations = 4 * MIN_SAMPLES * PERIOD / (2 * PAIRS + 2);
	unsigned int checked = 0;
	struct record record;
	struct arch_location loop;

	e->attr.sample_period = PERIOD;
	e->attr.sample_type |= PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_TRANSACTION;
	e->attr.sample_regs_intr = ARCH_GENERAL_REGISTERS;
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	loop = increment_in_pairs(iterations);
	ASSERT_OK(event_disable(e));
	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		if (record.sample.ip - loop.ip >= 2 * PAIRS * INC_LENGTH)
			continue;
		if (!expect_state(&record, loop, iterations))
			return;
		checked++;
	}
	EXPECT_VALUE(checked, at_least(MIN_SAMPLES), "most samples lie in the loop");
	ring_unmap(ring);
	event_close(e);
}
#else
static void expect_registers(struct event *e, struct ring *ring)
{
	case_skip("needs a 64-bit program");
}
#endif

TEST(match_the_ip)
{
	struct ring ring;
	struct event e;

	need_pebs();
	for (int level = 1; level <= 2; level++) {
		event_init_sampler(&e, &source_instructions, PERF_SAMPLE_IP);
		e.attr.precise_ip = level;
		expect_registers(&e, &ring);
	}
}

/* The driver leaves the flags of an adaptive record out. */
TEST(flags_are_the_records)
{
	struct record record;
	struct ring ring;
	struct event e;

	need_pebs();
	if (!core_is(SKYLAKE))
		case_skip("needs Skylake");
	event_init_sampler(&e, &source_instructions, PERF_SAMPLE_REGS_INTR);
	e.attr.precise_ip = 2;
	e.attr.sample_regs_intr = 1 << REG_FLAGS_INDEX;
	open_enabled(&e);
	ring_attach(&ring, &e, RING_BYTES);
	work_events(&source_instructions, 2 * e.attr.sample_period);
	ASSERT_OK(event_disable(&e));
	ASSERT_RECORD(&ring, &record, SAMPLE, "each period has a record");
	EXPECT_VALUE(record.sample.interrupted_registers.values.words[0] & USER_FLAGS, USER_FLAGS,
		     "a sample has the flags of user space, not those of the drain");
}

TEST_HARNESS_MAIN
