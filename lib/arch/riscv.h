/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_ARCH_RISCV_H
#define LIB_ARCH_RISCV_H

#define ARCH_LOOP_IS_EXACT 1

static inline __attribute__((always_inline)) void arch_loop(unsigned long iterations)
{
	unsigned long sum = 1;

	asm volatile("1: .rept 98\n"
		     "add %1, %1, %1\n"
		     ".endr\n"
		     "addi %0, %0, -1\n"
		     "bnez %0, 1b"
		     : "+r"(iterations), "+r"(sum));
}

#define ARCH_GENERAL_REGISTERS ((1ULL << 32) - 1)
#define ARCH_SAVED_REGISTER(context, n) ((context)->uc_mcontext.__gregs[n])
#define ARCH_REG_IP 0
#define ARCH_REG_SP 2
#define ARCH_REG_MARK 6

static inline __attribute__((always_inline)) struct arch_location arch_load(const void *address,
									    unsigned long mark)
{
	register unsigned long marked asm("t1") = mark;
	struct arch_location at;

	asm volatile("lla %0, 1f\n"
		     "mv %1, sp\n"
		     "1: lb zero, 0(%2)"
		     : "=&r"(at.ip), "=&r"(at.sp)
		     : "r"(address), "r"(marked)
		     : "memory");
	return at;
}

#endif
