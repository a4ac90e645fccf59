// SPDX-License-Identifier: GPL-2.0
/* On arm64, perf and ptrace share the debug registers, and all of them can be allocated. */
#include <elf.h>
#include <linux/hw_breakpoint.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "lib/test.h"

#define MAX_REGISTERS 16
/* DBGWCR: enabled, EL0, stores, four bytes. */
#define WATCH_STORES (1 | 2 << 1 | 2 << 3 | 0xf << 5)

struct debug_state {
	uint32_t info, padding;
	struct {
		uint64_t address;
		uint32_t control, padding;
	} registers[MAX_REGISTERS];
};

FIXTURE(debug)
{
	struct event e;
};

static int ptrace_regset(int request, pid_t tracee, long set, struct debug_state *state,
			 int registers)
{
	struct iovec vector = { state, offsetof(struct debug_state, registers) +
					       registers * sizeof(*state->registers) };

	return syscall(SYS_ptrace, request, tracee, set, &vector);
}

FIXTURE_SETUP(debug)
{
	struct utsname machine;

	uname(&machine);
	if (strcmp(machine.machine, "aarch64") != 0)
		case_skip("needs arm64");
	event_init_source(&self->e, &source_watchpoint);
	self->e.attr.disabled = 0;
}

FIXTURE_TEARDOWN(debug)
{
}

/* The tracee is stopped, and stores to the watched word when it is continued. */
static pid_t start_tracee(void)
{
	pid_t tracee = ASSERT_OK(fork());
	int status;

	if (!tracee) {
		if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL) && !raise(SIGSTOP))
			work_store(2);
		_exit(0);
	}
	ASSERT_OK(waitpid(tracee, &status, 0));
	if (!WIFSTOPPED(status))
		case_skip("needs permission to use ptrace");
	return tracee;
}

TEST_F(debug, registers_are_shared_with_ptrace)
{
	struct debug_state breaks, watches;
	struct event code = self->e;
	pid_t tracee = start_tracee();
	siginfo_t info;
	int status;

	code.attr.bp_type = HW_BREAKPOINT_X;
	code.attr.bp_addr = (uintptr_t)work_touch_pages;
	ASSERT_OK(ptrace_regset(PTRACE_GETREGSET, tracee, NT_ARM_HW_BREAK, &breaks, 0));
	ASSERT_OK(ptrace_regset(PTRACE_GETREGSET, tracee, NT_ARM_HW_WATCH, &watches, 0));
	watches.registers[0] = (typeof(*watches.registers)) { self->e.attr.bp_addr, WATCH_STORES };
	ASSERT_OK(ptrace_regset(PTRACE_SETREGSET, tracee, NT_ARM_HW_WATCH, &watches, 1));
	watches.registers[0].control = 0;
	ASSERT_OK(ptrace_regset(PTRACE_GETREGSET, tracee, NT_ARM_HW_WATCH, &watches, 1));
	EXPECT_VALUE(watches.registers[0].control, WATCH_STORES,
		     "PTRACE_GETREGSET returns what was set");

	self->e.attr.bp_addr += 64;
	EXPECT_VALUE(open_until_error(&code, tracee, NULL), breaks.info & 0xff,
		     "perf can use every breakpoint register");
	EXPECT_VALUE(open_until_error(&self->e, tracee, NULL), (watches.info & 0xff) - 1,
		     "perf can use every watchpoint register that ptrace does not");
	ASSERT_OK(ptrace(PTRACE_CONT, tracee, NULL, NULL));
	ASSERT_OK(waitpid(tracee, &status, 0));
	if (!EXPECT_THAT(WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP,
			 "ptrace's watchpoint traps"))
		return;
	ASSERT_OK(ptrace(PTRACE_GETSIGINFO, tracee, NULL, &info));
	EXPECT_THAT(info.si_addr == watched_word(), "si_addr is the watched address");

	watches.registers[0].control &= ~1;
	ASSERT_OK(ptrace_regset(PTRACE_SETREGSET, tracee, NT_ARM_HW_WATCH, &watches, 1));
	ASSERT_OK(ptrace(PTRACE_CONT, tracee, NULL, NULL));
	ASSERT_OK(waitpid(tracee, &status, 0));
	EXPECT_VALUE(status, 0, "a watchpoint disabled by ptrace does not trap");
}

TEST_F(debug, ptrace_takes_every_length_and_kind)
{
	struct debug_state watches;
	pid_t tracee = start_tracee();

	for (int length = 1; length <= 8; length++) {
		const uint32_t control =
			1 | 2 << 1 | (1 + length % 3) << 3 | ((1 << length) - 1) << 5;

		watches.registers[0] =
			(typeof(*watches.registers)) { self->e.attr.bp_addr, control };
		ASSERT_OK(ptrace_regset(PTRACE_SETREGSET, tracee, NT_ARM_HW_WATCH, &watches, 1));
		ASSERT_OK(ptrace_regset(PTRACE_GETREGSET, tracee, NT_ARM_HW_WATCH, &watches, 1));
		EXPECT_VALUE(watches.registers[0].control, control,
			     "PTRACE_GETREGSET returns what was set");
	}
	ASSERT_OK(kill(tracee, SIGKILL));
	ASSERT_OK(waitpid(tracee, NULL, 0));
}

TEST_F(debug, users_watchpoint_ignores_the_kernel)
{
	struct event in_kernel;

	REQUIRE(intrusive);
	self->e.attr.exclude_kernel = 0;
	in_kernel = self->e;
	in_kernel.attr.bp_addr = -4096ULL * 4096;
	EXPECT_ERRNO(event_open(&in_kernel), EINVAL,
		     "a per-task watchpoint rejects a kernel bp_addr");
	/* Kernel accesses trap only while a kernel watchpoint is installed. */
	ASSERT_OK(event_open_with_cpu(&in_kernel, target_cpu()));
	ASSERT_OK(event_open(&self->e));
	for (int round = 1; round <= 2; round++) {
		ASSERT_OK(uname((void *)watched_word()));
		work_store(1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_RESULT(&self->e, value, round,
			      "a watchpoint on a user address ignores kernel accesses");
	}
}

TEST_F(debug, every_length_and_offset)
{
	volatile char *bytes = (volatile char *)watched_word();

	for (size_t length = 1; length <= 8; length++) {
		struct event e = self->e;

		e.attr.bp_addr += 8 - length;
		e.attr.bp_len = length;
		ASSERT_OK(event_open(&e));
		for (int i = 0; i < 9; i++)
			bytes[i] = 1;
		/* A wide store that starts below the range still hits it. */
		*(volatile uint64_t *)bytes = 1;
		ASSERT_OK(event_read(&e));
		EXPECT_RESULT(&e, value, length + 1, "a watchpoint covers %zu bytes", length);
		event_close(&e);
	}
}

TEST_F(debug, kernel_begins_at_one_address)
{
	if (sizeof(long) < 8)
		case_skip("a 32-bit program does not know the kernel's address range");
	for (int bit = 36; bit <= 52; bit++) {
		struct event e = self->e;
		unsigned int accepted = 0;

		e.attr.bp_addr = 1ULL << bit;
		for (e.attr.bp_len = 1; e.attr.bp_len <= 8; e.attr.bp_len++) {
			accepted += !event_open(&e);
			event_close(&e);
		}
		EXPECT_VALUE(accepted % 8, 0,
			     "2^%d is a user address for every bp_len, or for none", bit);
	}
}

/* Both the tracer and the kernel's watchpoint handler single-step the store. */
TEST_F(debug, watchpoint_under_single_steps)
{
	pid_t tracee = start_tracee();
	int status, steps = 0;

	ASSERT_OK(event_open_with_pid(&self->e, tracee));
	do {
		ASSERT_OK(ptrace(PTRACE_SINGLESTEP, tracee, NULL, NULL));
		ASSERT_OK(waitpid(tracee, &status, 0));
		ASSERT_OK(event_read(&self->e));
	} while (WIFSTOPPED(status) && !self->e.result.value && ++steps < 1000);
	if (!EXPECT_THAT(WIFSTOPPED(status), "each PTRACE_SINGLESTEP stops the tracee"))
		return;
	ASSERT_OK(ptrace(PTRACE_CONT, tracee, NULL, NULL));
	ASSERT_OK(waitpid(tracee, &status, 0));
	ASSERT_OK(event_read(&self->e));
	EXPECT_VALUE(status, 0, "PTRACE_CONT ends single-stepping");
	EXPECT_RESULT(&self->e, value, 2, "a watchpoint counts during and after single-stepping");
}

TEST_HARNESS_MAIN
