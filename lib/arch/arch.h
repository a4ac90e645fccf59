/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Processor-specific code. Each architecture's file defines arch_loop(iterations), for iterations > 0.
 *
 * An iteration is LOOP_INSTRUCTIONS instructions, one of them a branch. The rest are a chain of
 * additions between registers, which no core can skip or overlap, and an emulator runs quickly.
 *
 * It also defines arch_load(address, mark), which loads a byte while register ARCH_REG_MARK holds
 * @mark, and returns the ip and sp. The ARCH_REG_ numbers are those of asm/perf_regs.h, and
 * ARCH_SAVED_REGISTER() finds each of the ARCH_GENERAL_REGISTERS in a signal's context.
 */
#ifndef LIB_ARCH_ARCH_H
#define LIB_ARCH_ARCH_H

#define LOOP_INSTRUCTIONS 100

/* An iteration takes a cycle for each addition: half on a Pentium 4, and two on POWER. */
#ifdef __i386__
#define ARCH_MIN_LOOP_CYCLES 50
#else
#define ARCH_MIN_LOOP_CYCLES 75
#endif
#ifdef __powerpc__
#define ARCH_CYCLES_PER_ADD 2
#else
#define ARCH_CYCLES_PER_ADD 1
#endif

/* The kernel walks page tables in an interrupt only where it has CONFIG_HAVE_GUP_FAST. */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__powerpc64__)
#define ARCH_REPORTS_PAGE_SIZES 1
#else
#define ARCH_REPORTS_PAGE_SIZES 0
#endif

/* POWER sets cap_user_rdpmc, but pmu/arch has no read for it. */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__riscv)
#define ARCH_READS_COUNTERS 1
#else
#define ARCH_READS_COUNTERS 0
#endif

/*
 * RISC-V's driver does not validate that a group fits, as only the firmware knows. Without the
 * extension Sscofpmf, it rejects the exclude_* bits.
 */
#if defined(__riscv)
#define ARCH_VALIDATES_GROUPS 0
#define ARCH_ALWAYS_EXCLUDES 0
#else
#define ARCH_VALIDATES_GROUPS 1
#define ARCH_ALWAYS_EXCLUDES 1
#endif

/* Before POWER8, which brought little-endian Linux, all counters share their exclude bits. */
#if defined(__powerpc__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define ARCH_ALWAYS_MIXES_EXCLUDES 0
#else
#define ARCH_ALWAYS_MIXES_EXCLUDES 1
#endif

/* What the kernel's breakpoints can do. */
#if defined(__x86_64__) || defined(__i386__)
#define ARCH_MIN_WATCHPOINTS 4
#elif defined(__aarch64__)
#define ARCH_MIN_WATCHPOINTS 2
#else
#define ARCH_MIN_WATCHPOINTS 0
#endif
#if defined(__x86_64__) || defined(__i386__)
#define ARCH_WATCHES_LOADS_ALONE 0
#else
#define ARCH_WATCHES_LOADS_ALONE 1
#endif
#if defined(__powerpc__)
#define ARCH_BREAKS_ON_EXECUTION 0
#else
#define ARCH_BREAKS_ON_EXECUTION 1
#endif

struct arch_location {
	unsigned long ip, sp;
};

#if defined(__x86_64__) || defined(__i386__)
#include "lib/arch/x86.h"
#elif defined(__aarch64__)
#include "lib/arch/arm64.h"
#elif defined(__powerpc64__)
#include "lib/arch/powerpc.h"
#elif defined(__riscv)
#include "lib/arch/riscv.h"
#else
#include "lib/arch/generic.h"
#endif

/* The general counters that the CPU itself reports to user space, or 0. */
#ifndef arch_counters
#define arch_counters() 0U
#endif

/* The same for Intel's fixed counters. */
#ifndef arch_fixed_counters
#define arch_fixed_counters() 0U
#endif

/* Whether QEMU's PMU counts only its own vCPU. */
#ifndef ARCH_EMULATES_EACH_CPU
#define ARCH_EMULATES_EACH_CPU 0
#endif

/* The version of Intel's architectural PMU, or 0. */
#ifndef arch_perfmon_version
#define arch_perfmon_version() 0U
#endif

#ifndef ARCH_READ_PMU_CONTROL
#define ARCH_READ_PMU_CONTROL() ((void)0)
#endif

#endif
