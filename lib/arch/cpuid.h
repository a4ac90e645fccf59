/* SPDX-License-Identifier: GPL-2.0 */
/* What only the tests of x86's drivers take from CPUID. Elsewhere each gives 0. */
#ifndef LIB_ARCH_CPUID_H
#define LIB_ARCH_CPUID_H

#include <stdbool.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

static inline bool cpuid_is_zen(void)
{
	return __builtin_cpu_is("amd") && !__builtin_cpu_is("amdfam15h") &&
	       !__builtin_cpu_is("amdfam10h") && !__builtin_cpu_is("btver1") &&
	       !__builtin_cpu_is("btver2");
}

static inline bool cpuid_is_zen1(void)
{
	return __builtin_cpu_is("znver1");
}

static inline bool cpuid_has_hypervisor(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx >> 31;
}

/* A bit for each of Intel's architectural events that the CPU has. */
static inline unsigned int cpuid_architectural_events(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(0xa, &eax, &ebx, &ecx, &edx) ? ~ebx & ((1ULL << (eax >> 24)) - 1) : 0;
}

/* AMD has no field for it. */
static inline unsigned int cpuid_counter_width(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(0xa, &eax, &ebx, &ecx, &edx) && eax & 0xff ? eax >> 16 & 0xff : 48;
}
#else
#define cpuid_is_zen() false
#define cpuid_is_zen1() false
#define cpuid_has_hypervisor() false
#define cpuid_architectural_events() 0U
#define cpuid_counter_width() 0U
#endif

#endif
