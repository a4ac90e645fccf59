// SPDX-License-Identifier: GPL-2.0
/* A counter of KVM's virtual PMU sets its overflow flag when it wraps, and not before. */
#include "lib/test.h"
#include "tests/common/arm_vpmu.h"

#define WRAP (1ULL << 32)

FIXTURE(wrap)
{
	struct vm vm;
	unsigned int counter, event;
	/* Half a unit of work. */
	u64 half;
};

FIXTURE_GUEST_LEVELS(wrap);

FIXTURE_SETUP(wrap)
{
	vpmu_start(&self->vm, variant->source);
	source_need_overflow(variant->source);
	self->counter = vpmu_counter_for(variant->source);
	self->event = vpmu_event(variant->source);
	self->half = variant->source->per_unit / 2;
	overhead_restart();
}

FIXTURE_TEARDOWN(wrap)
{
}

TEST_F(wrap, sets_the_flag_and_counts_on)
{
	const u64 start = WRAP - 8 * self->half;
	struct vm *vm = &self->vm;
	u64 count, flags;

	vpmu_program(vm, self->counter, self->event, start);
	vm_work(vm, variant->level, 1);
	flags = vm_read(vm, PMOVSSET);
	if ((uint32_t)vm_read(vm, PMEVCNTR(self->counter)) < start)
		case_too_noisy("one unit of work counted as four");
	EXPECT_VALUE(flags, 0, "no overflow flag is set before the counter wraps");
	vm_work(vm, variant->level, 15);
	count = (uint32_t)(vm_read(vm, PMEVCNTR(self->counter)) - start);
	EXPECT_VALUE(vm_read(vm, PMOVSSET), COUNTER_BIT(self->counter),
		     "a counter that wraps sets its overflow flag");
	EXPECT_NOISY(NULL, count, count_bound(variant->source, 16),
		     "a guest's counter counts on after an overflow");
}

TEST_F(wrap, interrupts_while_flag_and_enable_are_set)
{
	const u64 bit = COUNTER_BIT(self->counter);
	struct vm *vm = &self->vm;

	vm_write(vm, PMINTENSET, bit);
	vpmu_program(vm, self->counter, self->event, WRAP - self->half);
	EXPECT_THAT(!vm_pmu_interrupts(vm), "no interrupt before the overflow");
	vm_work(vm, variant->level, 1);
	/* The host's interrupt may skid past the end of the loop. */
	vm_read(vm, PMOVSSET);
	EXPECT_THAT(vm_pmu_interrupts(vm), "an overflow raises the interrupt");
	vm_write(vm, PMINTENCLR, bit);
	EXPECT_THAT(!vm_pmu_interrupts(vm), "PMINTENCLR lowers the interrupt");
	vm_write(vm, PMINTENSET, bit);
	EXPECT_THAT(vm_pmu_interrupts(vm), "PMINTENSET raises a pending interrupt");
	vm_write(vm, PMCNTENCLR, bit);
	EXPECT_THAT(vm_pmu_interrupts(vm), "a disabled counter's overflow stays pending");
	vm_write(vm, PMCNTENSET, bit);
	vm_write(vm, PMCR, 0);
	EXPECT_THAT(!vm_pmu_interrupts(vm), "no interrupt without PMCR.E");
	vm_write(vm, PMCR, PMCR_E);
	vm_write(vm, PMOVSCLR, bit);
	EXPECT_THAT(!vm_pmu_interrupts(vm), "PMOVSCLR lowers the interrupt");
	vm_work(vm, variant->level, 2);
	EXPECT_VALUE(vm_read(vm, PMOVSSET), 0, "the next overflow is a whole range away");
	vm->interruptions = 0;
	vm_write(vm, PMOVSSET, bit);
	EXPECT_VALUE(vm->interruptions, 1, "KVM_RUN returns as soon as the line changes");
	EXPECT_THAT(vm_pmu_interrupts(vm), "PMOVSSET raises the interrupt");
}

TEST_F(wrap, long_counter_overflows_at_64_bits)
{
	const u64 is_long = self->counter == CYCLE_COUNTER ? PMCR_LC : PMCR_LP;
	struct vm *vm = &self->vm;
	u64 count;

	if (is_long == PMCR_LP && vm->pmu_version < PMUV3P5)
		case_skip("needs FEAT_PMUv3p5 in the CPU, and a KVM that offers it to the guest");
	vm_write(vm, PMCR, PMCR_E | is_long);
	vpmu_program(vm, self->counter, self->event, WRAP - self->half);
	vm_work(vm, variant->level, 1);
	count = vm_read(vm, PMEVCNTR(self->counter)) - (WRAP - self->half);
	EXPECT_NOISY(NULL, count, count_bound(variant->source, 1), "a long counter has 64 bits");
	EXPECT_VALUE(vm_read(vm, PMOVSSET), 0, "a long counter does not overflow at 32 bits");
	vm_write(vm, PMEVCNTR(self->counter), -self->half);
	vm_work(vm, variant->level, 1);
	EXPECT_VALUE(vm_read(vm, PMOVSSET), COUNTER_BIT(self->counter),
		     "a long counter overflows at 64 bits");
}

TEST_F(wrap, carries_into_a_chained_counter)
{
	vpmu_program(&self->vm, 1, CHAIN, 5);
	vpmu_program(&self->vm, 0, self->event, WRAP - self->half);
	vm_work(&self->vm, variant->level, 2);
	EXPECT_VALUE(vm_read(&self->vm, PMEVCNTR(1)), 6,
		     "CHAIN counts the overflows of the counter below");
}

TEST(each_overflow_keeps_the_other_flags)
{
	unsigned int counters;
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	source_need_overflow(&source_instructions);
	counters = MIN(vpmu_counters(&vm), source_capacity(&source_instructions));
	for (unsigned int n = 0; n < counters; n++)
		vpmu_program(&vm, n, INST_RETIRED, WRAP - source_instructions.per_unit / 2);
	vm_work(&vm, EL1, 1);
	/* The host's interrupt may skid past the end of the loop. */
	vm_read(&vm, PMOVSSET);
	EXPECT_VALUE(vm_read(&vm, PMOVSSET), COUNTER_BIT(counters) - 1,
		     "each counter that wraps has its flag");
}

TEST(chain_is_from_an_even_counter_to_the_next)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	if (vpmu_counters(&vm) < 3)
		case_skip("needs three counters");
	vpmu_program(&vm, 0, SW_INCR, WRAP - 1);
	vpmu_program(&vm, 1, CHAIN, WRAP - 1);
	vpmu_program(&vm, 2, CHAIN, 0);
	vm_write(&vm, PMSWINC, COUNTER_BIT(0));
	EXPECT_VALUE(vm_read(&vm, PMOVSSET), COUNTER_BIT(0) | COUNTER_BIT(1),
		     "a chained counter overflows too");
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(2)), 0, "an odd counter carries into no other");
	if (vm.pmu_version < PMUV3P5)
		return;
	vm_write(&vm, PMCR, PMCR_E | PMCR_LP);
	vm_write(&vm, PMOVSCLR, UINT32_MAX);
	vpmu_program(&vm, 1, CHAIN, 0);
	vpmu_program(&vm, 0, SW_INCR, WRAP - 1);
	vm_write(&vm, PMSWINC, COUNTER_BIT(0));
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(0)), WRAP, "SW_INCR counts with 64 bits");
	EXPECT_VALUE(vm_read(&vm, PMOVSSET), 0, "with PMCR.LP it does not overflow at 32 bits");
	vm_write(&vm, PMEVCNTR(0), -1);
	vm_write(&vm, PMSWINC, COUNTER_BIT(0));
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(1)), 0, "with PMCR.LP no counter is chained");
}

TEST(software_increment_overflows)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vpmu_program(&vm, 1, SW_INCR, WRAP - 2);
	vm_write(&vm, PMSWINC, COUNTER_BIT(1));
	EXPECT_VALUE(vm_read(&vm, PMOVSSET), 0, "no overflow flag is set before the counter wraps");
	vm_write(&vm, PMSWINC, COUNTER_BIT(1));
	EXPECT_VALUE(vm_read(&vm, PMOVSSET), COUNTER_BIT(1), "SW_INCR overflows like any event");
}

TEST_HARNESS_MAIN
