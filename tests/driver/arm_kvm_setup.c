// SPDX-License-Identifier: GPL-2.0
/*
 * A VMM sets up, restores, resets and destroys a virtual PMU as
 * Documentation/virt/kvm/devices/vcpu.rst says.
 */
#include "lib/test.h"
#include "pmu/user_read.h"
#include "tests/common/arm_vpmu.h"
#include "tests/common/user_access.h"

#define SGI 5
#define PPI 23
#define SPI 40

FIXTURE(vmm)
{
	struct vm vm;
};

FIXTURE_SETUP(vmm)
{
	source_use(&source_instructions);
	vm_create_with_pmu(&self->vm);
}

FIXTURE_TEARDOWN(vmm)
{
}

static int set_irq(int vcpu, int irq)
{
	return vcpu_set_attribute(vcpu, PMU_V3_IRQ, &irq);
}

TEST_F(vmm, attributes_need_a_pmu)
{
	struct vm plain;

	vm_create(&plain);
	for (enum pmu_attribute attribute = PMU_V3_IRQ; attribute <= PMU_V3_SET_PMU; attribute++) {
		EXPECT_ERRNO(vcpu_has_attribute(self->vm.vcpu, attribute), 0,
			     "a vCPU with a PMU has attribute %d", attribute);
		EXPECT_ERRNO(vcpu_has_attribute(plain.vcpu, attribute), ENXIO,
			     "a vCPU without a PMU lacks attribute %d", attribute);
	}
	EXPECT_ERRNO(vcpu_set_attribute(plain.vcpu, PMU_V3_INIT, NULL), ENODEV,
		     "KVM_ARM_VCPU_PMU_V3_INIT needs a PMU");
	EXPECT_ERRNO(vcpu_has_attribute(self->vm.vcpu, PMU_V3_UNKNOWN), ENXIO,
		     "an unknown attribute is not there");
	EXPECT_ERRNO(vcpu_set_attribute(self->vm.vcpu, PMU_V3_UNKNOWN, NULL), ENXIO,
		     "an unknown attribute cannot be set");
}

TEST_F(vmm, pmu_is_chosen_before_the_first_run)
{
	int type = PERF_TYPE_SOFTWARE, second = vm_add_vcpu(&self->vm);

	EXPECT_ERRNO(vcpu_set_attribute(second, PMU_V3_SET_PMU, &type), ENXIO,
		     "a guest's PMU is a core PMU");
	vm_boot(&self->vm);
	type = target_pmu()->type;
	EXPECT_ERRNO(vcpu_set_attribute(second, PMU_V3_SET_PMU, &type), EBUSY,
		     "the PMU is fixed once any vCPU has run");
	EXPECT_ERRNO(vm_filter_events(&(struct vm) { .vcpu = second }, 0, 1, false), EBUSY,
		     "so is the filter");
	EXPECT_ERRNO(vcpu_set_attribute(self->vm.vcpu, PMU_V3_INIT, NULL), EBUSY,
		     "a PMU is initialized once");
}

TEST_F(vmm, irq_is_set_once_and_needs_a_gic)
{
	int vcpu = self->vm.vcpu, irq = 0, gic;

	EXPECT_ERRNO(set_irq(vcpu, PPI), EINVAL, "an irq needs a GIC in the kernel");
	EXPECT_ERRNO(vcpu_get_attribute(vcpu, PMU_V3_IRQ, &irq), EINVAL, "so does reading it");
	gic = vm_add_gic(&self->vm);
	EXPECT_ERRNO(vcpu_set_attribute(vcpu, PMU_V3_INIT, NULL), ENODEV,
		     "the GIC is initialized before the PMU");
	gic_init(gic);
	EXPECT_ERRNO(vcpu_set_attribute(vcpu, PMU_V3_INIT, NULL), ENXIO,
		     "with a GIC, the PMU needs an irq");
	EXPECT_ERRNO(vcpu_get_attribute(vcpu, PMU_V3_IRQ, &irq), ENXIO, "no irq is set at first");
	EXPECT_ERRNO(set_irq(vcpu, SGI), EINVAL, "the irq is a PPI or an SPI");
	ASSERT_OK(set_irq(vcpu, PPI));
	EXPECT_ERRNO(set_irq(vcpu, PPI), EBUSY, "the irq is set once");
	ASSERT_OK(vcpu_get_attribute(vcpu, PMU_V3_IRQ, &irq));
	EXPECT_VALUE(irq, PPI, "the irq reads back");
}

TEST_F(vmm, vcpus_share_a_ppi)
{
	int second = vm_add_vcpu(&self->vm);

	vm_add_gic(&self->vm);
	ASSERT_OK(set_irq(self->vm.vcpu, PPI));
	EXPECT_ERRNO(set_irq(second, PPI + 1), EINVAL, "a PPI is the same for each vCPU");
	EXPECT_ERRNO(set_irq(second, PPI), 0, "a PPI is the same for each vCPU");
}

TEST_F(vmm, vcpus_have_their_own_spis)
{
	int second = vm_add_vcpu(&self->vm);

	vm_add_gic(&self->vm);
	ASSERT_OK(set_irq(self->vm.vcpu, SPI));
	EXPECT_ERRNO(set_irq(second, SPI), EINVAL, "an SPI is for one vCPU");
	EXPECT_ERRNO(set_irq(second, SPI + 1), 0, "an SPI is for one vCPU");
}

TEST_F(vmm, overflow_raises_the_irq_in_the_gic)
{
	struct vm *vm = &self->vm;
	int gic = vm_add_gic(vm);

	source_need_overflow(&source_instructions);
	gic_init(gic);
	ASSERT_OK(set_irq(vm->vcpu, PPI));
	vpmu_boot(vm);
	vm_write(vm, PMINTENSET, COUNTER_BIT(0));
	vpmu_program(vm, 0, INST_RETIRED, (1ULL << 32) - source_instructions.per_unit / 2);
	EXPECT_THAT(!gic_line_level(gic, PPI), "no interrupt before the overflow");
	vm_work(vm, EL1, 1);
	/* The host's interrupt may skid past the end of the loop. */
	vm_read(vm, PMOVSSET);
	EXPECT_THAT(gic_line_level(gic, PPI), "an overflow raises the PMU's line");
	EXPECT_THAT(!vm_pmu_interrupts(vm), "user space is not told of it");
	vm_write(vm, PMOVSCLR, COUNTER_BIT(0));
	EXPECT_THAT(!gic_line_level(gic, PPI), "PMOVSCLR lowers the line");
}

TEST_F(vmm, reset_stops_the_counters)
{
	struct vm *vm = &self->vm;
	u64 stopped;

	vpmu_boot(vm);
	vpmu_program(vm, 0, INST_RETIRED, 0);
	vm_reset(vm);
	EXPECT_VALUE(vm_read(vm, PMCR) & PMCR_E, 0, "a reset clears PMCR.E");
	stopped = vm_read(vm, PMEVCNTR(0));
	vm_work(vm, EL1, 1);
	EXPECT_VALUE(vm_read(vm, PMEVCNTR(0)), stopped, "nothing counts after a reset");
}

/* KVM: arm64: Restore PMU configuration on first run */
TEST_F(vmm, restored_counter_counts_on)
{
	struct vm *vm = &self->vm;
	const u64 start = 0x12345678;
	u64 count;

	vm_restore(vm, PMEVTYPER(0), INST_RETIRED);
	vm_restore(vm, PMEVCNTR(0), start);
	vm_restore(vm, PMCNTENSET, COUNTER_BIT(0));
	vm_restore(vm, PMCR, PMCR_E | 1 << PMCR_N_SHIFT);
	overhead_restart();
	vm_boot(vm);
	vm_work(vm, EL1, 1);
	count = vm_read(vm, PMEVCNTR(0)) - start;
	EXPECT_NOISY(NULL, count, count_bound(&source_instructions, 1),
		     "a migrated guest's counter counts on");
}

TEST_F(vmm, destroyed_guest_frees_the_hosts_counters)
{
	unsigned int capacity = source_capacity(&source_instructions);
	struct event members[MAX_COUNTERS];

	vpmu_boot(&self->vm);
	for (unsigned int n = 0; n < MIN(capacity, vpmu_counters(&self->vm)); n++)
		vpmu_program(&self->vm, n, INST_RETIRED, 0);
	vm_destroy(&self->vm);
	group_init_source(members, capacity, &source_instructions);
	group_open(members, capacity);
	ASSERT_OK(event_enable(members));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(members));
	EXPECT_NOISY_COUNT(members, 1, "the host has each counter back");
}

/* A guest's write makes the host's driver start the PMU while the guest's PMUSERENR is loaded. */
TEST_F(vmm, host_keeps_its_user_access)
{
	const struct perf_event_mmap_page *page;
	struct event e;
	uint64_t raw;

	ASSERT_OK(sysctl_set("perf_user_access", 1));
	source_need_events(&source_instructions, 2);
	vpmu_boot(&self->vm);
	vm_write(&self->vm, PMUSERENR, PMUSERENR_EN);
	vpmu_program(&self->vm, 0, INST_RETIRED, 0);
	EXPECT_THAT(!can_read(1, &raw), "a guest's PMUSERENR does not open the PMU to the host");
	event_init_source(&e, &source_instructions);
	e.attr.disabled = 0;
	page = open_readable(&e);
	vm_write(&self->vm, PMEVTYPER(0), INST_RETIRED);
	EXPECT_THAT(can_read(page->index, &raw), "the host has its user access after KVM_RUN");
}

TEST_HARNESS_MAIN
