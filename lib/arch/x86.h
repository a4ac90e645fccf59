/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_ARCH_X86_H
#define LIB_ARCH_X86_H

#include <cpuid.h>

#define ARCH_LOOP_IS_EXACT 1
#define ARCH_EMULATES_EACH_CPU 1

/* From Intel's architectural leaf, AMD's PerfMonV2 leaf, or AMD's PerfCtrExtCore bit. */
static inline unsigned int arch_counters(void)
{
	unsigned int eax, ebx, ecx, edx;

	if (__get_cpuid(0xa, &eax, &ebx, &ecx, &edx) && eax & 0xff)
		return eax >> 8 & 0xff;
	if (__get_cpuid(0x80000022, &eax, &ebx, &ecx, &edx) && eax & 1)
		return ebx & 0xf;
	return __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && ecx & 1 << 23 ? 6 : 0;
}
#define arch_counters arch_counters

static inline unsigned int arch_fixed_counters(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(0xa, &eax, &ebx, &ecx, &edx) && (eax & 0xff) >= 2 ? edx & 0x1f : 0;
}
#define arch_fixed_counters arch_fixed_counters

static inline unsigned int arch_perfmon_version(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(0xa, &eax, &ebx, &ecx, &edx) ? eax & 0xff : 0;
}
#define arch_perfmon_version arch_perfmon_version

static inline __attribute__((always_inline)) void arch_loop(unsigned long iterations)
{
	unsigned long sum = 1;

	asm volatile("1: .rept 98\n"
		     "add %1, %1\n"
		     ".endr\n"
		     "dec %0\n"
		     "jnz 1b"
		     : "+r"(iterations), "+r"(sum)
		     :
		     : "cc");
}

/* clang-format off */
#ifdef __x86_64__
#define ARCH_GENERAL_REGISTERS 0xff01ff
#define SAVED_ORDER { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI, REG_RBP, \
	REG_RSP, REG_RIP, [16] = REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, \
	REG_R14, REG_R15 }
#else
#define ARCH_GENERAL_REGISTERS 0x1ff
#define SAVED_ORDER { REG_EAX, REG_EBX, REG_ECX, REG_EDX, REG_ESI, REG_EDI, REG_EBP, \
	REG_ESP, REG_EIP }
#endif
/* clang-format on */
#define ARCH_SAVED_REGISTER(context, n) ((context)->uc_mcontext.gregs[((int[])SAVED_ORDER)[n]])

#define ARCH_REG_IP 8
#define ARCH_REG_SP 7
#define ARCH_REG_MARK 4

#ifdef __x86_64__
#define GET_IP_AND_SP "lea 1f(%%rip), %0; mov %%rsp, %1\n"
#else
#define GET_IP_AND_SP "call 2f; 2: pop %0; add $1f - 2b, %0; mov %%esp, %1\n"
#endif

static inline __attribute__((always_inline)) struct arch_location arch_load(const void *address,
									    unsigned long mark)
{
	register unsigned long marked asm("esi") = mark;
	struct arch_location at;

	asm volatile(GET_IP_AND_SP "1: cmpb $0, (%2)"
		     : "=&r"(at.ip), "=&r"(at.sp)
		     : "r"(address), "r"(marked)
		     : "cc", "memory");
	return at;
}

#endif
