/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ARCH_STEP_LOOP(STEP, iterations, address) repeats one instruction, for iterations > 0. An iteration
 * is LOOP_STEPS of it, a subtraction and a branch. The steps are a conditional branch that is taken,
 * and a load and a store of the 32 bits at @address.
 */
#ifndef LIB_ARCH_STEPS_H
#define LIB_ARCH_STEPS_H

#define LOOP_STEPS 8
#define STEP_LOOP_INSTRUCTIONS (LOOP_STEPS + 2)

#if defined(__x86_64__) || defined(__i386__)
#define STEP_LOOP_START "test %0, %0"
#define STEP_LOOP_END "dec %0; jnz 1b"
#define STEP_BRANCH "jnz 2f; nop; 2:"
#define STEP_LOAD "mov (%2), %k1"
#define STEP_STORE "mov %k1, (%2)"
#define FLUSH_LINE "clflush (%0)"
#elif defined(__aarch64__)
#define STEP_LOOP_START ""
#define STEP_LOOP_END "sub %0, %0, #1; cbnz %0, 1b"
#define STEP_BRANCH "cbnz %0, 2f; nop; 2:"
#define STEP_LOAD "ldr %w1, [%2]"
#define STEP_STORE "str %w1, [%2]"
#define FLUSH_LINE "dc civac, %0"
#elif defined(__powerpc64__)
#define STEP_LOOP_START "cmpdi %0, 0"
#define STEP_LOOP_END "addic. %0, %0, -1; bne 1b"
#define STEP_BRANCH "bne 2f; nop; 2:"
#define STEP_LOAD "lwzx %1, 0, %2"
#define STEP_STORE "stwx %1, 0, %2"
#define STEP_CLOBBERS "xer",
#define FLUSH_LINE "dcbf 0, %0"
#elif defined(__riscv)
#define STEP_LOOP_START ""
#define STEP_LOOP_END "addi %0, %0, -1; bnez %0, 1b"
#define STEP_BRANCH "bnez %0, 2f; nop; 2:"
#define STEP_LOAD "lw %1, 0(%2)"
#define STEP_STORE "sw %1, 0(%2)"
#endif

#ifndef STEP_CLOBBERS
#define STEP_CLOBBERS
#endif
#ifndef FLUSH_LINE
#define FLUSH_LINE ""
#endif

/* clang-format off */
#ifdef STEP_LOOP_END
#define ARCH_STEP_LOOP(step, iterations, address)					\
	do {										\
		unsigned long left = (iterations), scratch = 0;				\
		asm volatile(STEP_LOOP_START "\n1: .rept 8\n" step "\n.endr\n" STEP_LOOP_END	\
			     : "+&r"(left), "+&r"(scratch)				\
			     : "r"(address)						\
			     : STEP_CLOBBERS "cc", "memory");				\
	} while (0)
#else
#define ARCH_STEP_LOOP(step, iterations, address) ((void)(iterations), (void)(address))
#endif
/* clang-format on */

/* Evicts the line from all caches, where user space can. */
static inline void arch_flush_line(const volatile void *address)
{
	asm volatile(FLUSH_LINE : : "r"(address) : "memory");
}

#endif
