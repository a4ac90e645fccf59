/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Processor-specific code. Each architecture's file defines:
 *
 * arch_read_counter(index, &raw)  false if the user page's @index names no counter, as 0 does
 * arch_read_timer()               the timer from which the user page's times are derived
 * ARCH_USER_READ_CONFIG1          the config1 bits that request user access
 * ARCH_WIDE_COUNTER_CONFIG1       the config1 bits that request the widest counter
 * ARCH_BREAKPOINT_LENGTH          the bp_len that an execute breakpoint requires
 */
#ifndef PMU_ARCH_ARCH_H
#define PMU_ARCH_ARCH_H

#include <stdbool.h>
#include <stdint.h>

#include "pmu/internal.h"

/* A register's name is part of the instruction, so each counter needs a case of its own. */
/* clang-format off */
#define COUNTERS_0_TO_30(X)								\
	X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)	\
	X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27)	\
	X(28) X(29) X(30)
/* clang-format on */

#if defined(__x86_64__) || defined(__i386__)
#include "pmu/arch/x86.h"
#elif defined(__aarch64__)
#include "pmu/arch/arm64.h"
#elif defined(__riscv) && __riscv_xlen == 64
#include "pmu/arch/riscv.h"
#else
#include "pmu/arch/generic.h"
#endif

#endif
