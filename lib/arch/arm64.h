/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_ARCH_ARM64_H
#define LIB_ARCH_ARM64_H

#define ARCH_LOOP_IS_EXACT 1

static inline __attribute__((always_inline)) void arch_loop(unsigned long iterations)
{
	unsigned long sum = 1;

	asm volatile("1: .rept 98\n"
		     "add %1, %1, %1\n"
		     ".endr\n"
		     "sub %0, %0, #1\n"
		     "cbnz %0, 1b"
		     : "+r"(iterations), "+r"(sum));
}

/* Traps unless user space may program the PMU. */
#define ARCH_READ_PMU_CONTROL() ({ asm volatile("mrs xzr, pmcr_el0"); })

#define ARCH_GENERAL_REGISTERS ((1ULL << 33) - 1)
#define ARCH_SAVED_REGISTER(context, n) (((const unsigned long *)(context)->uc_mcontext.regs)[n])
#define ARCH_REG_IP 32
#define ARCH_REG_SP 31
#define ARCH_REG_MARK 9

static inline __attribute__((always_inline)) struct arch_location arch_load(const void *address,
									    unsigned long mark)
{
	register unsigned long marked asm("x9") = mark;
	struct arch_location at;

	/* No two registers are alike, so that a mix-up shows. */
	asm volatile(".irp n, 10,11,12,13,14,15,16,17,19,20,21,22,23,24,25,26,27,28\n"
		     "mov x\\n, #\\n\n"
		     ".endr\n"
		     "adr %0, 1f\n"
		     "mov %1, sp\n"
		     "1: ldrb wzr, [%2]"
		     : "=&r"(at.ip), "=&r"(at.sp)
		     : "r"(address), "r"(marked)
		     : "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x19", "x20", "x21",
		       "x22", "x23", "x24", "x25", "x26", "x27", "x28", "memory");
	return at;
}

#endif
