// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <stdint.h>

#include "lib/suite.h"
#include "tests/common/caps.h"
#include "tests/common/intel_lbr.h"
#include "tests/common/x86.h"

/* A prime that is less than the NOPs of yield_in_a_call(). */
#define NOP_PERIOD 15013

#ifdef __x86_64__
/* Only the zero-length call goes to the instruction after it. */
asm(".pushsection .text\n"
    ".globl take_each_branch, yield_in_a_call, branches\n"
    "take_each_branch: lea 21f(%rip), %rax; lea 14f(%rip), %rdx\n"
    "10: call 20f\n"
    "11: call *%rax\n"
    "12: nop\n"
    "13: jmp *%rdx\n"
    "    .fill 8, 1, 0xcc\n"
    "14: jmp 15f\n"
    "    .fill 8, 1, 0xcc\n"
    "15: call 17f\n"
    "17: pop %rcx; dec %rdi\n"
    "16: jnz 10b\n"
    "    ret\n"
    "20: ret\n"
    "21: ret\n"
    "yield_in_a_call:\n"
    "30: call 31f\n"
    "    ret\n"
    "    .fill 8, 1, 0xcc\n"
    "31: mov $24, %eax; syscall\n" /* sched_yield() */
    "    .fill 16000, 1, 0x90\n"
    "    ret\n"
    ".section .data.rel.ro\n"
    ".balign 8\n"
    "branches: .quad 10b, 20b, 20b, 11b, 11b, 21b, 21b, 12b, 13b, 14b, 14b, 15b\n"
    ".quad 15b, 17b, 16b, 10b\n"
    ".quad 30b, 31b\n"
    ".popsection");
#else
const struct branch branches[BRANCHES + 1];

void take_each_branch(unsigned long iterations)
{
	case_skip("needs a 64-bit program");
}

void yield_in_a_call(void)
{
	take_each_branch(0);
}
#endif

long init_lbr(struct event *e, u64 filter)
{
	long depth = need_lbr();

	event_init_sampler(e, &source_instructions, PERF_SAMPLE_BRANCH_STACK);
	e->attr.sample_period = LBR_PERIOD;
	e->attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | filter;
	return depth;
}

void start_lbr(struct event *e, struct ring *ring, unsigned int overflows)
{
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_REFRESH, overflows));
}

const struct perf_branch_entry *entries_of(const struct record *record, size_t *count)
{
	*count = record->sample.branches.count * sizeof(u64) / sizeof(struct perf_branch_entry);
	return (const void *)record->sample.branches.words;
}

size_t count_entries(struct ring *ring, bool (*wanted)(u64 address))
{
	struct record record;
	size_t found = 0, count;

	ASSERT_RECORD(ring, &record, SAMPLE, "the workload generates a sample");
	do {
		const struct perf_branch_entry *entries = entries_of(&record, &count);

		while (count--)
			found += wanted(entries[count].from) || wanted(entries[count].to);
	} while (next_record_of(ring, &record, PERF_RECORD_SAMPLE));
	return found;
}

bool is_in_loop(u64 address)
{
	return address >= branches[CALL].from && address <= branches[SECOND_RETURN].from;
}

void need_skylake_lbr(void)
{
	if (!pmu_model_is("skylake"))
		case_skip("needs Skylake's LBR");
}

void expect_fresh_stack(struct event *e, struct ring *ring, long depth, const char *rule)
{
	u64 switches = context_switches();

	count_records(ring, PERF_RECORD_SAMPLE);
	ASSERT_OK(event_set_period(e, LBR_PERIOD));
	ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_REFRESH, 1));
	take_each_branch(LBR_ITERATIONS);
	if (context_switches() != switches)
		case_too_noisy("a context switch has emptied the branch stack");
	/* The driver drops the return from an interrupt. */
	EXPECT_VALUE(count_entries(ring, is_in_loop), between(depth - 1, depth), "%s", rule);
}

void start_recording(struct event *e, u64 filter)
{
	init_lbr(e, filter);
	e->attr.sample_period = SEC;
	e->attr.disabled = 0;
	ASSERT_OK(event_open(e));
}

void fill_the_stack_and_yield(void *filter)
{
	struct event e;

	start_recording(&e, (uintptr_t)filter);
	for (int i = 0; i < YIELDS; i++) {
		take_each_branch(LBR_ITERATIONS / 100);
		sched_yield();
	}
}

void open_cpu_wide_sampler(struct event *e, struct ring *ring)
{
	REQUIRE(intrusive);
	source_need_cpu_wide(&source_instructions);
	ASSERT_OK(event_open_with_cpu(e, target_cpu()));
	ring_attach(ring, e, 2 * RING_BYTES);
}

void open_cpu_wide_lbr(struct event *e, struct ring *ring)
{
	init_lbr(e, PERF_SAMPLE_BRANCH_ANY);
	e->attr.sample_type |= PERF_SAMPLE_TID;
	e->attr.sample_period = NOP_PERIOD;
	open_cpu_wide_sampler(e, ring);
}

static void take_branches_and_yield(void *unused)
{
	for (int i = 0; i < YIELDS; i++) {
		take_each_branch(LBR_ITERATIONS / 100);
		sched_yield();
	}
}

void expect_branches_by_task(struct event *e, struct ring *ring, struct child *child)
{
	unsigned int own = 0, foreign = 0;
	struct record record;
	size_t count;

	child_begin_call(child, take_branches_and_yield, NULL);
	ASSERT_OK(event_enable(e));
	for (int i = 0; i < YIELDS; i++)
		yield_in_a_call();
	ASSERT_OK(event_disable(e));
	child_end_call(child);
	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		const struct perf_branch_entry *entries = entries_of(&record, &count);

		if (record.origin.pid != (unsigned int)getpid())
			continue;
		own++;
		while (count--)
			foreign += is_in_loop(entries[count].from);
	}
	EXPECT_VALUE(own, at_least(1), "a CPU-wide event samples the task");
	EXPECT_VALUE(foreign, 0, "a context switch empties a CPU-wide event's stack");
}
