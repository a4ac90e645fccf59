/* SPDX-License-Identifier: GPL-2.0 */
/* The virtual PMU of the tiny guest. The names are those of the Arm architecture. */
#ifndef TESTS_COMMON_ARM_VPMU_H
#define TESTS_COMMON_ARM_VPMU_H

#include "tests/common/arm_vm.h"

#define PMCR SYSREG(3, 9, 12, 0)
#define PMCNTENSET SYSREG(3, 9, 12, 1)
#define PMCNTENCLR SYSREG(3, 9, 12, 2)
#define PMOVSCLR SYSREG(3, 9, 12, 3)
#define PMSWINC SYSREG(3, 9, 12, 4)
#define PMSELR SYSREG(3, 9, 12, 5)
#define PMCEID0 SYSREG(3, 9, 12, 6)
#define PMCEID1 SYSREG(3, 9, 12, 7)
#define PMCCNTR SYSREG(3, 9, 13, 0)
#define PMXEVTYPER SYSREG(3, 9, 13, 1)
#define PMXEVCNTR SYSREG(3, 9, 13, 2)
#define PMUSERENR SYSREG(3, 9, 14, 0)
#define PMINTENSET SYSREG(0, 9, 14, 1)
#define PMINTENCLR SYSREG(0, 9, 14, 2)
#define PMOVSSET SYSREG(3, 9, 14, 3)
/* With CYCLE_COUNTER, these are PMCCNTR and PMCCFILTR. */
#define PMEVCNTR(n) ((n) == CYCLE_COUNTER ? PMCCNTR : SYSREG(3, 14, 8, 0) + (n))
#define PMEVTYPER(n) (SYSREG(3, 14, 12, 0) + (n))
#define CYCLE_COUNTER 31

/* Values of pmu_version. */
#define PMUV3P1 4
#define PMUV3P5 6

#define PMCR_E 0x01
#define PMCR_P 0x02
#define PMCR_C 0x04
#define PMCR_LC 0x40
#define PMCR_LP 0x80
#define PMCR_N_SHIFT 11
#define PMUSERENR_EN 0x01

/* PMEVTYPER's U and P bits. */
#define EXCLUDE_LEVEL(level) (1ULL << (30 + (level)))
#define SW_INCR 0x00
#define INST_RETIRED 0x08
#define CPU_CYCLES 0x11
#define CHAIN 0x1e

#define COUNTER_BIT(n) (1ULL << (n))

/* Boots the guest, and sets PMCR.E with each counter disabled, and no overflow or interrupt. */
void vpmu_boot(struct vm *vm);
/* Creates and boots a guest that is to count @source. */
void vpmu_start(struct vm *vm, const struct source *source);
/* PMCR.N */
unsigned int vpmu_counters(struct vm *vm);
/* A counter for @source: the cycle counter, or the first. */
unsigned int vpmu_counter_for(const struct source *source);
unsigned int vpmu_event(const struct source *source);
/* Gives counter @n a type and a value, and enables it. */
void vpmu_program(struct vm *vm, unsigned int n, u64 type, u64 value);

/* Counter @n has counted this many units of @source's work, and at most the overhead besides. */
#define EXPECT_NOISY_COUNTER(vm, n, source, units, ...)                                   \
	({                                                                                \
		u64 guest_count = vm_read(vm, PMEVCNTR(n));                               \
		EXPECT_NOISY(NULL, guest_count, count_bound(source, units), __VA_ARGS__); \
	})

#endif
