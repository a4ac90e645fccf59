// SPDX-License-Identifier: GPL-2.0
/* A VMM saves and restores KVM's virtual PMU with KVM_GET_ONE_REG and KVM_SET_ONE_REG. */
#include "lib/test.h"
#include "tests/common/arm_vpmu.h"

/* Each has a bit for each counter, and a twin with which the guest clears bits. */
static const struct {
	const char *name;
	unsigned int reg;
} bitmaps[] = {
	{ "PMCNTENSET", PMCNTENSET },
	{ "PMINTENSET", PMINTENSET },
	{ "PMOVSSET", PMOVSSET },
};

FIXTURE(migrate)
{
	struct vm vm;
	unsigned int counter;
};

#define VPMU_SOURCES(X, f) X(f, instructions) X(f, cycles)
FIXTURE_SOURCES(migrate, VPMU_SOURCES);

FIXTURE_SETUP(migrate)
{
	vpmu_start(&self->vm, variant->source);
	self->counter = vpmu_counter_for(variant->source);
	vpmu_program(&self->vm, self->counter, vpmu_event(variant->source), 0);
}

FIXTURE_TEARDOWN(migrate)
{
}

TEST_F(migrate, saved_counter_is_current)
{
	u64 saved;

	vm_work(&self->vm, EL1, 2);
	saved = vm_save(&self->vm, PMEVCNTR(self->counter));
	EXPECT_NOISY(NULL, saved, count_bound(variant->source, 2),
		     "KVM_GET_ONE_REG has all that a running counter has counted");
}

TEST_F(migrate, restore_replaces_a_running_count)
{
	vm_work(&self->vm, EL1, 2);
	overhead_restart();
	vm_restore(&self->vm, PMEVCNTR(self->counter), 0);
	vm_work(&self->vm, EL1, 1);
	EXPECT_NOISY_COUNTER(&self->vm, self->counter, variant->source, 1,
			     "KVM_SET_ONE_REG replaces a running counter's count");
}

/* As when a VMM reverts a running guest to a snapshot. */
TEST_F(migrate, restore_stops_and_starts_a_counter)
{
	const u64 pmcr = vm_save(&self->vm, PMCR);
	struct vm *vm = &self->vm;
	u64 stopped;

	vm_restore(vm, PMCR, pmcr & ~PMCR_E);
	stopped = vm_read(vm, PMEVCNTR(self->counter));
	vm_work(vm, EL1, 1);
	EXPECT_VALUE(vm_read(vm, PMEVCNTR(self->counter)), stopped,
		     "a restored PMCR without E stops the counters");
	vm_write(vm, PMCR, 0);
	vm_write(vm, PMCNTENCLR, COUNTER_BIT(self->counter));
	vm_write(vm, PMEVCNTR(self->counter), 0);
	overhead_restart();
	vm_restore(vm, PMCR, pmcr);
	vm_restore(vm, PMCNTENSET, COUNTER_BIT(self->counter));
	vm_work(vm, EL1, 1);
	EXPECT_NOISY_COUNTER(vm, self->counter, variant->source, 1,
			     "a restored PMCR.E and enable bit start a counter");
}

TEST_F(migrate, guest_goes_on_in_another_vm)
{
	const unsigned int n = self->counter;
	const unsigned int regs[] = { PMCR,	  PMEVTYPER(n), PMEVCNTR(n),
				      PMCNTENSET, PMINTENSET,	PMOVSSET };
	u64 saved[ARRAY_SIZE(regs)];
	struct vm *vm = &self->vm;

	vm_write(vm, PMINTENSET, COUNTER_BIT(n));
	vm_write(vm, PMOVSSET, COUNTER_BIT(n));
	vm_work(vm, EL1, 1);
	for (size_t i = 0; i < ARRAY_SIZE(regs); i++)
		saved[i] = vm_save(vm, regs[i]);
	vm_destroy(vm);

	vm_create_with_pmu(vm);
	for (size_t i = 0; i < ARRAY_SIZE(regs); i++)
		vm_restore(vm, regs[i], saved[i]);
	vm_boot(vm);
	vm_work(vm, EL1, 1);
	EXPECT_NOISY_COUNTER(vm, n, variant->source, 2,
			     "a migrated counter has the work in both VMs");
	EXPECT_THAT(vm_pmu_interrupts(vm), "a pending overflow interrupt migrates");
}

TEST(restore_replaces_each_bitmap)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	for (size_t i = 0; i < ARRAY_SIZE(bitmaps); i++) {
		vm_write(&vm, bitmaps[i].reg, COUNTER_BIT(0));
		vm_restore(&vm, bitmaps[i].reg, COUNTER_BIT(CYCLE_COUNTER));
		EXPECT_VALUE(vm_read(&vm, bitmaps[i].reg), COUNTER_BIT(CYCLE_COUNTER),
			     "a restored %s has exactly the given bits", bitmaps[i].name);
	}
}

TEST(restored_bitmaps_end_at_pmcr_n)
{
	struct vm vm;
	u64 existing;

	source_use(&source_instructions);
	vm_create_with_pmu(&vm);
	for (size_t i = 0; i < ARRAY_SIZE(bitmaps); i++)
		vm_restore(&vm, bitmaps[i].reg, UINT32_MAX);
	vm_boot(&vm);
	existing = (COUNTER_BIT(vpmu_counters(&vm)) - 1) | COUNTER_BIT(CYCLE_COUNTER);
	for (size_t i = 0; i < ARRAY_SIZE(bitmaps); i++)
		EXPECT_VALUE(vm_read(&vm, bitmaps[i].reg), existing,
			     "a restored %s has bits only for counters that exist",
			     bitmaps[i].name);
}

/* Restored with them, it might reset the counters that come with it. */
TEST(saved_pmcr_has_no_reset_bits)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vm_write(&vm, PMCR, PMCR_E | PMCR_P | PMCR_C);
	EXPECT_VALUE(vm_save(&vm, PMCR) & (PMCR_E | PMCR_P | PMCR_C), PMCR_E,
		     "KVM_GET_ONE_REG has PMCR.E, and neither P nor C");
}

TEST_HARNESS_MAIN
