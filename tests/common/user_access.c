// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <signal.h>

#include "lib/arch/arch.h"
#include "pmu/arch/arch.h"
#include "tests/common/user_access.h"

static sigjmp_buf before_trap;

static void on_trap(int signal)
{
	siglongjmp(before_trap, 1);
}

/* Arm sends SIGILL, and x86 SIGSEGV. */
static void handle_traps(void (*handler)(int))
{
	signal(SIGILL, handler);
	signal(SIGSEGV, handler);
}

bool can_read(unsigned int index, uint64_t *raw)
{
	volatile bool readable = false;

	handle_traps(on_trap);
	if (!sigsetjmp(before_trap, 1))
		readable = arch_read_counter(index, raw);
	handle_traps(SIG_DFL);
	return readable;
}

bool can_read_pmu_control(void)
{
	volatile bool readable = false;

	handle_traps(on_trap);
	if (!sigsetjmp(before_trap, 1)) {
		ARCH_READ_PMU_CONTROL();
		readable = true;
	}
	handle_traps(SIG_DFL);
	return readable;
}
