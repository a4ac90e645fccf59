// SPDX-License-Identifier: GPL-2.0
/* KVM_ARM_VCPU_PMU_V3_FILTER hides events from a guest, and keeps them from counting. */
#include "lib/test.h"
#include "tests/common/arm_vpmu.h"

FIXTURE(filter)
{
	struct vm vm;
};

FIXTURE_SETUP(filter)
{
	source_use(&source_instructions);
	source_use(&source_cycles);
	vm_create_with_pmu(&self->vm);
}

FIXTURE_TEARDOWN(filter)
{
}

static void expect_event(struct vm *vm, const struct source *source, bool allowed)
{
	unsigned int counter = vpmu_counter_for(source), event = vpmu_event(source);

	EXPECT_VALUE(vm_read(vm, PMCEID0) >> event & 1, allowed,
		     "PMCEID0 lists %s if and only if the filter allows them", source->name);
	vpmu_program(vm, counter, event, 0);
	vm_work(vm, EL1, 1);
	if (allowed)
		EXPECT_NOISY_COUNTER(vm, counter, source, 1, "an allowed event counts");
	else
		EXPECT_VALUE(vm_read(vm, PMEVCNTR(counter)), 0, "a denied event does not count");
}

static void boot_and_expect(struct vm *vm, bool instructions, bool cycles)
{
	vpmu_boot(vm);
	expect_event(vm, &source_instructions, instructions);
	expect_event(vm, &source_cycles, cycles);
}

TEST_F(filter, first_deny_allows_the_rest)
{
	ASSERT_OK(vm_filter_events(&self->vm, INST_RETIRED, CPU_CYCLES - INST_RETIRED, false));
	boot_and_expect(&self->vm, false, true);
}

TEST_F(filter, first_allow_denies_the_rest)
{
	ASSERT_OK(vm_filter_events(&self->vm, INST_RETIRED, CPU_CYCLES - INST_RETIRED, true));
	boot_and_expect(&self->vm, true, false);
}

TEST_F(filter, later_range_overrides)
{
	ASSERT_OK(vm_filter_events(&self->vm, 0, CPU_CYCLES + 1, false));
	ASSERT_OK(vm_filter_events(&self->vm, INST_RETIRED, 1, true));
	boot_and_expect(&self->vm, true, false);
}

TEST_F(filter, range_has_exact_ends)
{
	struct vm *vm = &self->vm, plain;

	vpmu_start(&plain, &source_instructions);
	ASSERT_OK(vm_filter_events(vm, INST_RETIRED + 1, CHAIN - INST_RETIRED, false));
	ASSERT_OK(vm_filter_events(vm, 32, 8, false));
	vpmu_boot(vm);
	EXPECT_VALUE(vm_read(vm, PMCEID0),
		     vm_read(&plain, PMCEID0) & ~((2ULL << CHAIN) - (2ULL << INST_RETIRED)),
		     "PMCEID0 loses the denied events, and no other");
	EXPECT_VALUE(vm_read(vm, PMCEID1), vm_read(&plain, PMCEID1) & ~0xffULL,
		     "PMCEID1 starts at event 32");
}

TEST_F(filter, spares_the_software_increment)
{
	ASSERT_OK(vm_filter_events(&self->vm, SW_INCR, 1, false));
	vpmu_boot(&self->vm);
	vpmu_program(&self->vm, 0, SW_INCR, 0);
	vm_write(&self->vm, PMSWINC, 1);
	EXPECT_VALUE(vm_read(&self->vm, PMEVCNTR(0)), 1, "SW_INCR is never filtered");
}

TEST_F(filter, refusals)
{
	/* struct kvm_pmu_event_filter: one event, with an action that does not exist. */
	static const unsigned char bad_action[8] = { 0, 0, 1, 0, 2 };

	EXPECT_ERRNO(vcpu_set_attribute(self->vm.vcpu, PMU_V3_FILTER, bad_action), EINVAL,
		     "a filter allows or denies");
	EXPECT_ERRNO(vcpu_set_attribute(self->vm.vcpu, PMU_V3_FILTER, NULL), EFAULT,
		     "a filter must be readable");
	EXPECT_ERRNO(vm_filter_events(&self->vm, self->vm.pmu_version >= PMUV3P1 ? 0xffff : 0x3ff,
				      1, false),
		     0, "a range may end at the last event");
	EXPECT_ERRNO(vm_filter_events(&self->vm, 0xffff, 2, false), EINVAL,
		     "a range beyond the last event is rejected");
	vpmu_boot(&self->vm);
	EXPECT_ERRNO(vm_filter_events(&self->vm, INST_RETIRED, 1, false), EBUSY,
		     "the filter is fixed once the PMU is initialized");
}

TEST_HARNESS_MAIN
