/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_ARCH_POWERPC_H
#define LIB_ARCH_POWERPC_H

#define ARCH_LOOP_IS_EXACT 1

static inline __attribute__((always_inline)) void arch_loop(unsigned long iterations)
{
	unsigned long sum = 1;

	asm volatile("mtctr %1\n"
		     "1: .rept 99\n"
		     "add %0, %0, %0\n"
		     ".endr\n"
		     "bdnz 1b"
		     : "+r"(sum)
		     : "r"(iterations)
		     : "ctr");
}

#define ARCH_GENERAL_REGISTERS ((1ULL << 33) - 1)
#define ARCH_SAVED_REGISTER(context, n) ((context)->uc_mcontext.gp_regs[n])
#define ARCH_REG_IP 32
#define ARCH_REG_SP 1
#define ARCH_REG_MARK 9

static inline __attribute__((always_inline)) struct arch_location arch_load(const void *address,
									    unsigned long mark)
{
	register unsigned long marked asm("r9") = mark;
	struct arch_location at;

	asm volatile("bcl 20, 31, 2f\n"
		     "2: mflr %0\n"
		     "addi %0, %0, 1f - 2b\n"
		     "mr %1, 1\n"
		     "1: lbz 0, 0(%2)"
		     : "=&b"(at.ip), "=&r"(at.sp)
		     : "b"(address), "r"(marked)
		     : "r0", "lr", "memory");
	return at;
}

#endif
