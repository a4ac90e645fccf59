// SPDX-License-Identifier: GPL-2.0
/* The driver decodes the instruction at a branch's source, to filter it and to give it a type. */
#include "lib/test.h"
#include "tests/common/intel_lbr.h"

#define SAMPLES 64
/* A prime, so that each part of a system call has its turn. */
#define SYSTEM_CALL_PERIOD 10007

/* The instructions of take_each_encoding(), in order. */
static const struct {
	const char *name;
	unsigned int type;
} encodings[] = {
	{ "jmp rel32", PERF_BR_UNCOND }, { "jo rel8", PERF_BR_COND },
	{ "jg rel8", PERF_BR_COND },	 { "jo rel32", PERF_BR_COND },
	{ "jg rel32", PERF_BR_COND },	 { "loopne", PERF_BR_COND },
	{ "jrcxz", PERF_BR_COND },	 { "jmp *%r8", PERF_BR_IND },
	{ "jmp *(%rsp)", PERF_BR_IND },	 { "call *%r8", PERF_BR_IND_CALL },
	{ "ret $0", PERF_BR_RET },	 { "call *(%rsp)", PERF_BR_IND_CALL },
	{ "rep ret", PERF_BR_RET },
};

#ifdef __x86_64__
void take_each_encoding(unsigned long iterations);
void make_system_calls(unsigned long count);
extern const unsigned long encoding_sources[];
extern const char system_call[];

/* 0x7fffffff + 1 sets OF and SF, and clears ZF. */
asm(".macro source instruction:vararg\n"
    ".pushsection .data.rel.ro; .quad 9f; .popsection\n"
    "9: \\instruction\n"
    ".endm\n"
    ".macro skip instruction:vararg\n"
    "source \\instruction\n"
    ".fill 8, 1, 0xcc\n"
    "1:\n"
    ".endm\n"
    ".pushsection .data.rel.ro; .balign 8; encoding_sources: .popsection\n"
    ".pushsection .text\n"
    "take_each_encoding: mov $0x7fffffff, %eax; inc %eax; mov $2, %ecx\n"
    "    skip .byte 0xe9, 8, 0, 0, 0\n"
    "    skip jo 1f\n"
    "    skip jg 1f\n"
    "    skip .byte 0x0f, 0x80, 8, 0, 0, 0\n"
    "    skip .byte 0x0f, 0x8f, 8, 0, 0, 0\n"
    "    skip loopne 1f\n"
    "    xor %ecx, %ecx\n"
    "    skip jrcxz 1f\n"
    "    lea 1f(%rip), %r8\n"
    "    skip jmp *%r8\n"
    "    lea 1f(%rip), %r8; push %r8\n"
    "    skip jmp *(%rsp)\n"
    "    lea 2f(%rip), %r8\n"
    "    source call *%r8\n"
    "    jmp 3f\n"
    "    .fill 8, 1, 0xcc\n"
    "2:  source .byte 0xc2, 0, 0\n"
    "3:  lea 4f(%rip), %r8; mov %r8, (%rsp)\n"
    "    source call *(%rsp)\n"
    "    pop %r8; dec %rdi; jnz take_each_encoding\n"
    "    ret\n"
    "4:  source rep ret\n"
    "make_system_calls: mov $110, %eax\n" /* getppid() */
    "system_call: syscall\n"
    "    dec %rdi; jnz make_system_calls\n"
    "    ret\n"
    ".popsection\n"
    ".purgem source; .purgem skip");
#else
static const unsigned long encoding_sources[ARRAY_SIZE(encodings)];
static const char system_call[1];
#define take_each_encoding take_each_branch
#define make_system_calls take_each_branch
#endif

/* The entries from @source in the samples of @ring must have @type. Returns their number. */
static unsigned int expect_type(struct ring *ring, u64 source, unsigned int type, const char *name)
{
	unsigned int found = 0;
	struct record record;
	size_t count;

	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		const struct perf_branch_entry *entries = entries_of(&record, &count);

		for (const struct perf_branch_entry *entry = entries; count--; entry++) {
			if (entry->from != source)
				continue;
			if (!EXPECT_VALUE((u64)entry->type, type, "%s has its type", name))
				case_stop();
			found++;
		}
	}
	return found;
}

TEST(each_encoding_has_its_type)
{
	struct ring ring;
	struct event e;

	if (init_lbr(&e, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_TYPE_SAVE) <
	    (long)ARRAY_SIZE(encodings) + 3)
		case_skip("needs an LBR of 16 entries");
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	for (size_t i = 0; i < ARRAY_SIZE(encodings); i++) {
		/* A context switch may empty one of the stacks. */
		ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_REFRESH, 2));
		take_each_encoding(LBR_ITERATIONS / 4);
		EXPECT_VALUE(expect_type(&ring, encoding_sources[i], encodings[i].type,
					 encodings[i].name),
			     at_least(1), "the stack has %s", encodings[i].name);
	}
}

static unsigned int count_system_calls(u64 filter)
{
	unsigned int found;
	struct ring ring;
	struct event e;

	init_lbr(&e, filter | PERF_SAMPLE_BRANCH_TYPE_SAVE);
	REQUIRE(kernel_counting);
	REQUIRE(intrusive);
	need_skylake_lbr();
	e.attr.exclude_kernel = 0;
	e.attr.sample_period = SYSTEM_CALL_PERIOD;
	start_lbr(&e, &ring, SAMPLES);
	/* Each takes more than 64 instructions. */
	make_system_calls(SAMPLES * SYSTEM_CALL_PERIOD / 64);
	found = expect_type(&ring, (uintptr_t)system_call, PERF_BR_SYSCALL, "syscall");
	ring_unmap(&ring);
	event_close(&e);
	return found;
}

TEST(system_call_is_a_call_into_the_kernel)
{
	EXPECT_VALUE(count_system_calls(PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_KERNEL),
		     at_least(1), "ANY_CALL has the system calls");
	EXPECT_VALUE(count_system_calls(PERF_SAMPLE_BRANCH_ANY_RETURN | PERF_SAMPLE_BRANCH_KERNEL),
		     0, "ANY_RETURN has none, though the hardware records each far branch");
	EXPECT_VALUE(count_system_calls(PERF_SAMPLE_BRANCH_ANY_CALL), 0,
		     "a branch has the level of its target");
}

TEST_HARNESS_MAIN
