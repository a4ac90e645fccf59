// SPDX-License-Identifier: GPL-2.0
/* A PEBS sample has the task, time and registers of its record, however late that is drained. */
#include "lib/test.h"
#include "tests/common/caps.h"
#include "tests/common/hotplug.h"

#define PERIODS 16
/* A large buffer takes no interrupt for a record, so the period can be short. A prime. */
#define SHORT_PERIOD 10007
/* More than the driver's 64 KB hold of Skylake's records. */
#define MANY_RECORDS 700

FIXTURE(pebs)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(pebs)
{
	need_pebs();
	event_init_sampler(&self->e, &source_instructions, PERF_SAMPLE_IP);
	self->e.attr.precise_ip = 2;
}

FIXTURE_TEARDOWN(pebs)
{
}

static void start(struct event *e, struct ring *ring)
{
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
}

/* Ends half a period after the last overflow. */
static void work_periods(const struct event *e, u64 periods)
{
	work_counted_loop((2 * periods + 1) * e->attr.sample_period / 2 / LOOP_INSTRUCTIONS);
}

static void expect_each_record(struct event *e, struct ring *ring, const char *rule)
{
	u64 periods;

	ASSERT_OK(event_read(e));
	periods = e->result.value / e->attr.sample_period;
	/* The record comes an event or two after the overflow. */
	EXPECT_NOISY(e, count_records(ring, PERF_RECORD_SAMPLE),
		     preemption_bound(between(saturating_sub(periods, 1), periods), 1), "%s", rule);
}

TEST_F(pebs, full_buffer_loses_nothing)
{
	self->e.attr.sample_period = SHORT_PERIOD;
	start(&self->e, &self->ring);
	work_periods(&self->e, MANY_RECORDS);
	ASSERT_OK(event_disable(&self->e));
	expect_each_record(&self->e, &self->ring, "a full buffer interrupts, and is drained");
	EXPECT_RESULT(&self->e, value, at_least((u64)MANY_RECORDS * SHORT_PERIOD * 99 / 100),
		      "the count includes each record");
}

TEST_F(pebs, read_drains_the_buffer)
{
	u64 before;

	start(&self->e, &self->ring);
	for (int units = 1; units <= 3; units++) {
		source_work(&source_instructions, 1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_NOISY_COUNT(&self->e, units, "read() includes the records in the buffer");
	}
	before = self->e.result.value;
	work_loop(1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, value, at_least(before + LOOP_INSTRUCTIONS),
		      "read() updates the count with an empty buffer too");
}

TEST_F(pebs, events_share_the_buffer)
{
	struct event other = self->e, ordinary = self->e;
	struct ring other_ring, ordinary_ring;

	source_need_events(&source_instructions, 3);
	other.attr.sample_period = self->e.attr.sample_period * 3 / 2 + 1;
	ordinary.attr.precise_ip = 0;
	start(&self->e, &self->ring);
	start(&other, &other_ring);
	start(&ordinary, &ordinary_ring);
	work_periods(&self->e, PERIODS);
	ASSERT_OK(event_disable(&self->e));
	work_periods(&self->e, PERIODS);
	ASSERT_OK(event_disable(&other));
	ASSERT_OK(event_disable(&ordinary));
	expect_each_record(&self->e, &self->ring, "an event gets its own records");
	expect_each_record(&other, &other_ring, "an event keeps its records when another stops");
	expect_each_record(&ordinary, &ordinary_ring, "an ordinary event samples beside PEBS");
}

TEST_F(pebs, time_is_the_records)
{
	/* No core retires a dependent addition in less than a fifth of a cycle. */
	u64 min_gap = self->e.attr.sample_period / MAX_CYCLES_PER_NS / 5;

	self->e.attr.sample_type |= PERF_SAMPLE_TIME;
	for (int own_clock = 0; own_clock < 2; own_clock++) {
		u64 previous = 0, begin = clock_ns(CLOCK_MONOTONIC), end;
		struct record record;

		if (own_clock)
			event_use_clock(&self->e, CLOCK_MONOTONIC);
		start(&self->e, &self->ring);
		if (!self->ring.page->cap_user_time)
			case_skip("needs a stable TSC as the scheduler's clock");
		work_periods(&self->e, PERIODS);
		ASSERT_OK(event_disable(&self->e));
		end = clock_ns(CLOCK_MONOTONIC);
		for (int i = 0; i < PERIODS - 1; i++) {
			ASSERT_RECORD(&self->ring, &record, SAMPLE, "each period has a record");
			if (!EXPECT_VALUE(record.origin.time, at_least(previous + min_gap),
					  "a sample has its record's time, not the drain's") ||
			    (own_clock && !EXPECT_VALUE(record.origin.time, between(begin, end),
							"a sample's time is by attr.clockid")))
				return;
			previous = record.origin.time;
		}
		ring_unmap(&self->ring);
		event_close(&self->e);
	}
}

TEST_F(pebs, context_switch_drains_the_buffer)
{
	struct child *child = child_start();
	u64 own = 0, childs = 0, unit;
	struct record record;

	source_need_cpu_wide(&source_instructions);
	self->e.attr.sample_type |= PERF_SAMPLE_TID;
	unit = source_instructions.per_unit / self->e.attr.sample_period;
	ASSERT_OK(event_open_with_cpu(&self->e, target_cpu()));
	ring_attach(&self->ring, &self->e, 8 * RING_BYTES);
	ASSERT_OK(event_enable(&self->e));
	child_work(child, &source_instructions, 6);
	source_work(&source_instructions, 2);
	ASSERT_OK(event_disable(&self->e));
	while (next_record_of(&self->ring, &record, PERF_RECORD_SAMPLE)) {
		own += record.origin.pid == (unsigned int)getpid();
		childs += record.origin.pid == (unsigned int)child->pid;
	}
	EXPECT_VALUE(childs, between(saturating_sub(6 * unit, 1), 6 * (unit + 1) + 1),
		     "a CPU's records go to the task that ran");
	EXPECT_VALUE(own, between(saturating_sub(2 * unit, 1), 2 * (unit + 1) + 1),
		     "a task gets no record of the one before it");
}

TEST_F(pebs, survives_hotplug)
{
	int cpu = MAX(target_cpu(), target_other_cpu());

	/* The buffers exist while any event does. */
	ASSERT_OK(event_open(&(struct event) { .attr = self->e.attr }));
	move_to_cpu(0, MIN(target_cpu(), target_other_cpu()));
	cpu_take_offline(cpu);
	cpu_bring_online(cpu);
	move_to_cpu(0, cpu);
	start(&self->e, &self->ring);
	work_periods(&self->e, PERIODS);
	ASSERT_OK(event_disable(&self->e));
	expect_each_record(&self->e, &self->ring, "PEBS works on a CPU that has been offline");
}

#ifdef __x86_64__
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
#define MARKED (1 << AX | 1 << CX | 1 << DX | 1 << DI | 0x7f << R8)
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

	asm volatile("1: .rept %c3\n"
		     "inc %0; inc %1\n"
		     ".endr\n"
		     "dec %2; jnz 1b\n"
		     "lea 1b(%%rip), %0; mov %%rsp, %1"
		     : "+b"(rbx), "+S"(rsi), "+r"(r15)
		     : "i"(PAIRS), "a"(MARK(AX)), "c"(MARK(CX)), "d"(MARK(DX)), "D"(MARK(DI)),
		       "r"(r8), "r"(r9), "r"(r10), "r"(r11), "r"(r12), "r"(r13), "r"(r14)
		     : "cc");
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
	const u64 iterations = 4 * PERIODS * SHORT_PERIOD / (2 * PAIRS + 2);
	unsigned int checked = 0;
	struct record record;
	struct arch_location loop;

	e->attr.sample_period = SHORT_PERIOD;
	e->attr.sample_type |= PERF_SAMPLE_REGS_INTR;
	e->attr.sample_regs_intr = ARCH_GENERAL_REGISTERS;
	start(e, ring);
	loop = increment_in_pairs(iterations);
	ASSERT_OK(event_disable(e));
	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		if (record.sample.ip - loop.ip >= 2 * PAIRS * INC_LENGTH)
			continue;
		if (!expect_state(&record, loop, iterations))
			return;
		checked++;
	}
	EXPECT_VALUE(checked, at_least(PERIODS), "most samples lie in the loop");
	ring_unmap(ring);
	event_close(e);
}
#else
static void expect_registers(struct event *e, struct ring *ring)
{
	case_skip("needs a 64-bit program");
}
#endif

TEST_F(pebs, registers_match_the_ip)
{
	for (int level = 1; level <= 2; level++) {
		self->e.attr.precise_ip = level;
		expect_registers(&self->e, &self->ring);
	}
}

TEST_F(pebs, large_buffer_has_no_rdpmc)
{
	EXPECT_VALUE(open_readable(&self->e)->cap_user_rdpmc, 0,
		     "RDPMC cannot see the periods that are in the buffer");
}

TEST_HARNESS_MAIN
