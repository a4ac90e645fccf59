// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_REGS_USER and PERF_SAMPLE_REGS_INTR dump the registers in their masks, in order.
 * PERF_SAMPLE_STACK_USER dumps the top of the user stack.
 */
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#include "lib/test.h"

#define MARK (~0x12345678UL)
#define MASK (1ULL << ARCH_REG_IP | 1ULL << ARCH_REG_SP | 1ULL << ARCH_REG_MARK)

FIXTURE(registers)
{
	struct event e;
	struct ring ring;
	struct record record;
};

FIXTURE_SETUP(registers)
{
	REQUIRE(interrupted_registers);
	event_init_sampler(&self->e, &source_page_faults,
			   PERF_SAMPLE_IP | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR);
	self->e.attr.sample_period = 1;
	self->e.attr.sample_regs_user = MASK;
	self->e.attr.sample_regs_intr = MASK & ~(1ULL << ARCH_REG_SP);
}

FIXTURE_TEARDOWN(registers)
{
}

static unsigned long value_of(const struct record_registers *registers, u64 mask, int number)
{
	if (!EXPECT_THAT(registers->abi, "a sample of a user task has registers"))
		case_stop();
	EXPECT_VALUE(registers->abi, OWN_REGS_ABI, "the register ABI matches the task's");
	return registers->values.words[__builtin_popcountll(mask & ((1ULL << number) - 1))];
}

#define USER(number)                                                                 \
	value_of(&self->record.sample.user_registers, self->e.attr.sample_regs_user, \
		 ARCH_REG_##number)
#define INTERRUPTED(number)                                                                 \
	value_of(&self->record.sample.interrupted_registers, self->e.attr.sample_regs_intr, \
		 ARCH_REG_##number)

TEST_F(registers, in_user_space)
{
	struct arch_location at;

	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
	at = sample_load(&self->e, fresh_page(), MARK);
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a page fault generates a sample");
	EXPECT_VALUE(USER(IP), at.ip, "a sampled register has the task's value");
	EXPECT_VALUE(USER(SP), at.sp, "a sampled register has the task's value");
	EXPECT_VALUE(USER(MARK), MARK, "a sampled register has the task's value");
	EXPECT_VALUE(INTERRUPTED(IP), at.ip, "PERF_SAMPLE_REGS_INTR uses sample_regs_intr");
	EXPECT_VALUE(INTERRUPTED(MARK), MARK, "PERF_SAMPLE_REGS_INTR uses sample_regs_intr");
}

static ucontext_t saved;
static sigjmp_buf after_the_fault;

static void save_context(int signal, siginfo_t *info, void *context)
{
	saved.uc_mcontext = ((ucontext_t *)context)->uc_mcontext;
	siglongjmp(after_the_fault, 1);
}

/* The same fault raises SIGSEGV, whose ucontext has the registers to compare with. */
TEST_F(registers, all_agree_with_a_signal)
{
	const struct sigaction action = { .sa_sigaction = save_context, .sa_flags = SA_SIGINFO };
	const u64 mask = ARCH_GENERAL_REGISTERS;
	char *volatile page = fresh_page();

	ASSERT_OK(mprotect(page, getpagesize(), PROT_NONE));
	ASSERT_OK(sigaction(SIGSEGV, &action, NULL));
	self->e.attr.sample_regs_user = mask;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, RING_BYTES);
	if (!sigsetjmp(after_the_fault, 1))
		sample_load(&self->e, page, MARK);
	end_exact_faults(&self->e);
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a page fault generates a sample");
	for (int n = 0; n < 64; n++)
		if (mask >> n & 1)
			EXPECT_VALUE(value_of(&self->record.sample.user_registers, mask, n),
				     (unsigned long)ARCH_SAVED_REGISTER(&saved, n),
				     "register %d matches the signal's ucontext", n);
}

TEST_F(registers, in_the_kernel)
{
	uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
	char *page = fresh_page();

	REQUIRE(kernel_counting);
	self->e.attr.exclude_kernel = 0;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
	begin_exact_faults(&self->e);
	uname((void *)page);
	end_exact_faults(&self->e);
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a kernel page fault generates a sample");
	EXPECT_VALUE(INTERRUPTED(IP), (unsigned long)self->record.sample.ip,
		     "PERF_SAMPLE_REGS_INTR has the kernel registers");
	EXPECT_THAT(USER(IP) != INTERRUPTED(IP), "REGS_USER differs from REGS_INTR in the kernel");
	EXPECT_VALUE(USER(SP), between(frame - getpagesize(), frame),
		     "PERF_SAMPLE_REGS_USER has the registers at syscall entry");
}

static const struct record_sample *sample_stack(FIXTURE_DATA(registers) * self, unsigned int size,
						struct arch_location *at)
{
	self->e.attr.sample_type |= PERF_SAMPLE_STACK_USER;
	self->e.attr.sample_stack_user = size;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 2 * size);
	*at = sample_load(&self->e, fresh_page(), 0);
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a page fault generates a sample");
	return &self->record.sample;
}

TEST_F(registers, stack_is_copied)
{
	volatile char text[] = "this text lies on the stack";
	const struct record_sample *sample;
	struct arch_location at;
	size_t offset;

	sample = sample_stack(self, 4096, &at);
	offset = (uintptr_t)text - at.sp;
	EXPECT_VALUE(sample->stack_room, 4096, "the stack dump's size is sample_stack_user");
	if (EXPECT_VALUE(sample->stack.count, between(offset + sizeof(text), 4096),
			 "dyn_size covers the caller's frame"))
		EXPECT_THAT(!memcmp(sample->stack.bytes + offset, (char *)text, sizeof(text)),
			    "the stack dump starts at the stack pointer");
}

/* The end of the mapping that holds @address, or of the readable ones that follow without a gap. */
static uintptr_t end_of_stack(uintptr_t address)
{
	FILE *maps = must(fopen("/proc/self/maps", "re"));
	char line[PATH_MAX], *rest;

	while (fgets(line, sizeof(line), maps)) {
		uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);

		if (start <= address && address < end && rest[1] == 'r')
			address = end;
	}
	fclose(maps);
	return address;
}

TEST_F(registers, stack_is_cut_to_fit)
{
	const struct record_sample *sample;
	struct arch_location at;

	self->e.attr.sample_type &= ~PERF_SAMPLE_REGS_INTR;
	sample = sample_stack(self, UINT16_MAX & ~7, &at);
	EXPECT_VALUE(sample->stack.count, between(1, end_of_stack(at.sp) - at.sp),
		     "dyn_size stops at the end of the stack");
	/* The dump is smaller only at the very end of the address space. */
	if (sample->stack_room > sample->stack.count + getpagesize())
		EXPECT_VALUE(self->record.header.size, between(UINT16_MAX - 16, UINT16_MAX),
			     "the stack dump fills the record up to the u16 size limit");
}

TEST_F(registers, stack_leaves_room_for_later_fields)
{
	struct arch_location at;

	sample_stack(self, UINT16_MAX & ~7, &at);
	EXPECT_VALUE(INTERRUPTED(IP), at.ip, "the fields after a maximum stack dump are intact");
}

TEST_HARNESS_MAIN
