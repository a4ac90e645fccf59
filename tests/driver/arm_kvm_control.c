// SPDX-License-Identifier: GPL-2.0
/* A guest's writes to the registers of KVM's virtual PMU start, stop, filter and set its counters. */
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/arm_vpmu.h"

#define START 0x12345678
#define RESERVED_TYPE_BITS 0x000f0000

FIXTURE(control)
{
	struct vm vm;
	unsigned int counter;
};

FIXTURE_GUEST_LEVELS(control);

FIXTURE_SETUP(control)
{
	vpmu_start(&self->vm, variant->source);
	self->counter = vpmu_counter_for(variant->source);
	vpmu_program(&self->vm, self->counter, vpmu_event(variant->source), 0);
}

FIXTURE_TEARDOWN(control)
{
}

TEST_F(control, needs_pmcr_e_and_its_enable_bit)
{
	const u64 bit = COUNTER_BIT(self->counter);
	struct vm *vm = &self->vm;
	u64 stopped;

	vm_work(vm, variant->level, 1);
	vm_write(vm, PMCNTENCLR, bit);
	stopped = vm_read(vm, PMEVCNTR(self->counter));
	vm_write_and_work(vm, PMCR, PMCR_E, variant->level, 1);
	EXPECT_VALUE(vm_read(vm, PMEVCNTR(self->counter)), stopped, "PMCNTENCLR stops a counter");
	EXPECT_VALUE(vm_read(vm, PMCNTENSET), 0, "PMCNTENCLR clears the enable bit");
	vm_write_and_work(vm, PMCNTENSET, bit, variant->level, 1);
	EXPECT_NOISY_COUNTER(vm, self->counter, variant->source, 2,
			     "PMCNTENSET restarts a counter at once");

	vm_write(vm, PMCR, 0);
	stopped = vm_read(vm, PMEVCNTR(self->counter));
	vm_write_and_work(vm, PMCNTENSET, bit, variant->level, 1);
	vm_write_and_work(vm, PMEVCNTR(self->counter), stopped, variant->level, 1);
	EXPECT_VALUE(vm_read(vm, PMEVCNTR(self->counter)), stopped,
		     "nothing counts without PMCR.E");
	vm_write_and_work(vm, PMCR, PMCR_E, variant->level, 1);
	EXPECT_NOISY_COUNTER(vm, self->counter, variant->source, 3,
			     "PMCR.E restarts a counter at once");
}

TEST_F(control, type_filters_by_level)
{
	u64 event = self->counter == CYCLE_COUNTER ? 0 : vpmu_event(variant->source), before;
	enum level other = variant->level == EL0 ? EL1 : EL0;
	const unsigned int type = PMEVTYPER(self->counter);
	struct vm *vm = &self->vm;

	vm_work(vm, variant->level, 1);
	vm_write_and_work(vm, type, event | EXCLUDE_LEVEL(other), variant->level, 1);
	EXPECT_NOISY_COUNTER(vm, self->counter, variant->source, 2,
			     "a new type keeps the count, and counts at once");
	EXPECT_VALUE(vm_read(vm, type), event | EXCLUDE_LEVEL(other), "the type reads back");
	before = vm_read(vm, PMEVCNTR(self->counter));
	vm_work(vm, other, 2);
	EXPECT_VALUE(vm_read(vm, PMEVCNTR(self->counter)) - before,
		     between(0, variant->source->per_unit / 2), "an excluded level is not counted");
}

TEST_F(control, counts_on_from_a_written_value)
{
	u64 count;

	vm_work(&self->vm, variant->level, 2);
	overhead_restart();
	vm_write(&self->vm, PMEVCNTR(self->counter), START);
	vm_work(&self->vm, variant->level, 1);
	count = vm_read(&self->vm, PMEVCNTR(self->counter)) - START;
	EXPECT_NOISY(NULL, count, count_bound(variant->source, 1), "a write replaces the count");
}

/* This takes other paths through KVM than the counter's own registers do. */
TEST(pmselr_selects_a_counter)
{
	struct vm vm;
	unsigned int last;

	vpmu_start(&vm, &source_instructions);
	last = vpmu_counters(&vm) - 1;
	vm_write(&vm, PMSELR, last);
	vm_write(&vm, PMXEVTYPER, INST_RETIRED);
	vm_write(&vm, PMXEVCNTR, 0);
	vm_write_and_work(&vm, PMCNTENSET, COUNTER_BIT(last), EL1, 1);
	vm_write(&vm, PMCNTENCLR, COUNTER_BIT(last));
	EXPECT_NOISY_COUNTER(&vm, last, &source_instructions, 1,
			     "PMXEVTYPER and PMXEVCNTR program the selected counter");
	EXPECT_VALUE(vm_read(&vm, PMXEVCNTR), vm_read(&vm, PMEVCNTR(last)),
		     "PMXEVCNTR reads the selected counter");
}

TEST(pmcr_resets_each_kind_of_counter)
{
	unsigned int counters;
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	counters = vpmu_counters(&vm);
	for (int cycles = 0; cycles < 2; cycles++) {
		for (unsigned int n = 0; n < counters; n++)
			vm_write(&vm, PMEVCNTR(n), START);
		vm_write(&vm, PMCCNTR, START);
		vm_write(&vm, PMCR, cycles ? PMCR_C : PMCR_P);
		for (unsigned int n = 0; n < counters; n++)
			EXPECT_VALUE(vm_read(&vm, PMEVCNTR(n)), cycles ? START : 0,
				     "PMCR.P, and not PMCR.C, resets counter %u", n);
		EXPECT_VALUE(vm_read(&vm, PMCCNTR), cycles ? 0 : START,
			     "PMCR.C, and not PMCR.P, resets the cycle counter");
		EXPECT_VALUE(vm_read(&vm, PMCR) & (PMCR_P | PMCR_C), 0, "the reset bits read as 0");
	}
}

TEST(pmcr_resets_a_running_counter)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vpmu_program(&vm, 0, INST_RETIRED, (1ULL << 32) + START);
	vm_work(&vm, EL1, 2);
	overhead_restart();
	vm_write_and_work(&vm, PMCR, PMCR_E | PMCR_P, EL0, 1);
	EXPECT_NOISY_COUNTER(&vm, 0, &source_instructions, 1,
			     "PMCR.P clears all bits of a counter, which counts on");
}

TEST(written_counter_counts_el0_at_once)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vpmu_program(&vm, 0, INST_RETIRED, START);
	vm_write_and_work(&vm, PMEVCNTR(0), 0, EL0, 1);
	EXPECT_NOISY_COUNTER(&vm, 0, &source_instructions, 1,
			     "a running counter that is written goes on counting EL0");
}

TEST(counters_start_and_stop_one_by_one)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	source_need_events(&source_instructions, 3);
	overhead_restart();
	for (unsigned int n = 0; n < 3; n++)
		vpmu_program(&vm, n, INST_RETIRED, 0);
	vm_write_and_work(&vm, PMCNTENCLR, COUNTER_BIT(0) | COUNTER_BIT(2), EL1, 1);
	vm_write_and_work(&vm, PMCNTENSET, COUNTER_BIT(2), EL1, 1);
	EXPECT_NOISY_COUNTER(&vm, 0, &source_instructions, 0,
			     "PMCNTENSET starts only its counters");
	EXPECT_NOISY_COUNTER(&vm, 1, &source_instructions, 2, "PMCNTENCLR stops only its counters");
	EXPECT_NOISY_COUNTER(&vm, 2, &source_instructions, 1, "PMCNTENCLR stops each of them");
}

TEST(enable_bits_end_at_pmcr_n)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vm_write(&vm, PMCR, 0);
	vm_write(&vm, PMCNTENSET, UINT32_MAX);
	EXPECT_VALUE(vm_read(&vm, PMCNTENSET),
		     (COUNTER_BIT(vpmu_counters(&vm)) - 1) | COUNTER_BIT(CYCLE_COUNTER),
		     "only counters that exist can be enabled");
}

TEST(pmceid_lists_what_kvm_emulates)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	EXPECT_THAT(vm_read(&vm, PMCEID0) >> CHAIN & 1, "KVM always has CHAIN");
}

TEST(pmceid_has_the_hosts_events)
{
	static const struct {
		const char *name;
		unsigned int number;
	} events[] = { { "l1d_cache", 0x04 },
		       { "inst_retired", 0x08 },
		       { "br_retired", 0x21 },
		       { "stall_frontend", 0x23 },
		       { "stall_backend", 0x24 } };
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		unsigned int number = events[i].number;

		EXPECT_VALUE(vm_read(&vm, number < 32 ? PMCEID0 : PMCEID1) >> number % 32 & 1,
			     pmu_file_exists("%s/events/%s", target_pmu()->path, events[i].name),
			     "a guest has %s exactly if its host does", events[i].name);
	}
}

TEST(pmuserenr_is_the_guests_own)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vm_write(&vm, PMEVTYPER(0), INST_RETIRED);
	EXPECT_THAT(!vm_write_and_try_el0(&vm, PMUSERENR, 0), "EL0 needs PMUSERENR.EN");
	EXPECT_THAT(vm_write_and_try_el0(&vm, PMUSERENR, PMUSERENR_EN),
		    "PMUSERENR.EN opens the PMU to EL0");
	/* The host's driver sets its own PMUSERENR whenever it starts the PMU. */
	EXPECT_THAT(vm_write_and_try_el0(&vm, PMCNTENSET, COUNTER_BIT(0)),
		    "starting a counter leaves the PMU open to EL0");
}

TEST(software_increment)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vpmu_program(&vm, 0, SW_INCR, 0);
	vpmu_program(&vm, 1, SW_INCR, 0);
	vm_write_and_work(&vm, PMSWINC, 3, EL1, 1);
	vm_write(&vm, PMSWINC, 2);
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(0)), 1, "PMSWINC increments the counters that it names");
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(1)), 2, "PMSWINC increments the counters that it names");

	vm_write(&vm, PMCNTENCLR, 1);
	vm_write(&vm, PMEVTYPER(1), CHAIN);
	vm_write(&vm, PMSWINC, 3);
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(0)), 1, "PMSWINC skips a disabled counter");
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(1)), 2, "PMSWINC skips a counter of another event");

	vm_write(&vm, PMCNTENSET, 1);
	vm_write(&vm, PMCR, 0);
	vm_write(&vm, PMSWINC, 1);
	EXPECT_VALUE(vm_read(&vm, PMEVCNTR(0)), 1, "PMSWINC needs PMCR.E");
}

/* KVM replaces the host's event at each write, and must give the old one's counter back. */
TEST(new_type_leaks_no_counter)
{
	struct vm vm;

	vpmu_start(&vm, &source_instructions);
	vpmu_program(&vm, 0, INST_RETIRED, 0);
	for (unsigned int i = 0; i < MAX_COUNTERS; i++)
		vm_write(&vm, PMEVTYPER(0), INST_RETIRED | EXCLUDE_LEVEL(i % 2 ? EL0 : EL1));
	overhead_restart();
	vpmu_program(&vm, 1, INST_RETIRED, 0);
	vm_work(&vm, EL1, 1);
	EXPECT_NOISY_COUNTER(&vm, 1, &source_instructions, 1,
			     "a counter counts after many changes of another's type");
}

TEST(event_number_has_all_its_bits)
{
	struct vm vm;
	u64 number;

	vpmu_start(&vm, &source_instructions);
	number = vm.pmu_version >= PMUV3P1 ? 0xffff : 0x3ff;
	vm_write(&vm, PMEVTYPER(0), number);
	EXPECT_VALUE(vm_read(&vm, PMEVTYPER(0)), number,
		     "evtCount has 10 bits, and 16 from FEAT_PMUv3p1 on");
	vm_write(&vm, PMEVTYPER(0), RESERVED_TYPE_BITS);
	EXPECT_VALUE(vm_read(&vm, PMEVTYPER(0)), 0, "reserved bits of a type read as 0");
}

TEST_HARNESS_MAIN
