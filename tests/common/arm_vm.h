/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tiny KVM guest on arm64, whose one vCPU runs in the caller's thread. It runs the counted loop
 * and accesses its PMU's registers on request, and ends with the case.
 */
#ifndef TESTS_COMMON_ARM_VM_H
#define TESTS_COMMON_ARM_VM_H

#include "lib/source/source.h"

enum level {
	EL0,
	EL1
};

/* A system register with op0 3, op1 0 or 3, CRn 9 or 14 and CRm from 8, as an index. */
#define SYSREG(op1, crn, crm, op2) \
	(((op1) == 3) << 7 | ((crn) == 14) << 6 | ((crm) - 8) << 3 | (op2))

struct vm {
	int machine, vcpu;
	/* The guest's ID_AA64DFR0_EL1.PMUVer, or 0 for no PMU. */
	unsigned int pmu_version;
	struct kvm_run *run;
	/* How often KVM_RUN has returned EINTR. */
	unsigned int interruptions;
};

/* These skip the case where there is no KVM for arm64. The virtual PMU is the target's. */
void vm_create(struct vm *vm);
void vm_create_with_pmu(struct vm *vm);
/* KVM_ARM_VCPU_PMU_V3_FILTER, before vm_boot(). Returns 0 or -1. */
int vm_filter_events(struct vm *vm, unsigned int first, unsigned int count, bool allow);
void vm_boot(struct vm *vm);

/* The attributes of KVM_ARM_VCPU_PMU_V3_CTRL. */
enum pmu_attribute {
	PMU_V3_IRQ,
	PMU_V3_INIT,
	PMU_V3_FILTER,
	PMU_V3_SET_PMU,
	PMU_V3_UNKNOWN = 100
};

/* KVM_SET_, KVM_GET_ and KVM_HAS_DEVICE_ATTR. They return 0 or -1. */
int vcpu_set_attribute(int vcpu, enum pmu_attribute attribute, const void *value);
int vcpu_get_attribute(int vcpu, enum pmu_attribute attribute, int *value);
int vcpu_has_attribute(int vcpu, enum pmu_attribute attribute);
/* Returns a second vCPU like the first, which never runs. */
int vm_add_vcpu(struct vm *vm);
/* Returns a GICv3 in the kernel, or skips the case. gic_init() comes after the last vCPU. */
int vm_add_gic(struct vm *vm);
void gic_init(int gic);
/* The level of the first vCPU's interrupt line @irq, which is a PPI. */
bool gic_line_level(int gic, int irq);
/* KVM_ARM_VCPU_INIT again, after which the guest runs until it takes requests. */
void vm_reset(struct vm *vm);
/* KVM_GET_ONE_REG and KVM_SET_ONE_REG for a SYSREG(), as in a migration. */
u64 vm_save(struct vm *vm, unsigned int reg);
void vm_restore(struct vm *vm, unsigned int reg, u64 value);
void vm_destroy(struct vm *vm);

/* Each of these is one KVM_RUN. A unit of work is that of the hardware sources. */
void vm_work(struct vm *vm, enum level level, unsigned int units);
u64 vm_read(struct vm *vm, unsigned int reg);
void vm_write(struct vm *vm, unsigned int reg, u64 value);
/* With no vcpu_load() in between, which would set up the host's counters anew. */
void vm_write_and_work(struct vm *vm, unsigned int reg, u64 value, enum level level,
		       unsigned int units);
/* Likewise. Returns whether EL0 can then read PMCR without an exception. */
bool vm_write_and_try_el0(struct vm *vm, unsigned int reg, u64 value);

/* The level of the PMU's interrupt line at the last exit. */
bool vm_pmu_interrupts(const struct vm *vm);

/* clang-format off */
#define LEVEL_VARIANT(fixture, name, el, number) \
	FIXTURE_VARIANT_ADD(fixture, name##_at_##el) { .source = &source_##name, .level = number };

/* Runs a fixture's tests for each variant->source and each variant->level of the guest's loop. */
#define FIXTURE_GUEST_LEVELS(fixture)			\
	FIXTURE_VARIANT(fixture) {			\
		const struct source *source;		\
		enum level level;			\
	};						\
	LEVEL_VARIANT(fixture, instructions, el0, EL0)	\
	LEVEL_VARIANT(fixture, instructions, el1, EL1)	\
	LEVEL_VARIANT(fixture, cycles, el0, EL0)	\
	LEVEL_VARIANT(fixture, cycles, el1, EL1)	\
	FIXTURE_DATA(fixture)
/* clang-format on */

#endif
