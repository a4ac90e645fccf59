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

TEST_F(filter, refusals)
{
	EXPECT_ERRNO(vm_filter_events(&self->vm, 0xffff, 2, false), EINVAL,
		     "a range beyond the last event is rejected");
	vpmu_boot(&self->vm);
	EXPECT_ERRNO(vm_filter_events(&self->vm, INST_RETIRED, 1, false), EBUSY,
		     "the filter is fixed once the PMU is initialized");
}

TEST_HARNESS_MAIN
