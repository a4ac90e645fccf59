// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/arm_vpmu.h"

#define ALL_COUNTERS 0xffffffff

void vpmu_boot(struct vm *vm)
{
	vm_boot(vm);
	/* Their values at reset are UNKNOWN. */
	vm_write(vm, PMCNTENCLR, ALL_COUNTERS);
	vm_write(vm, PMINTENCLR, ALL_COUNTERS);
	vm_write(vm, PMOVSCLR, ALL_COUNTERS);
	vm_write(vm, PMCR, PMCR_E);
	overhead_restart();
}

void vpmu_start(struct vm *vm, const struct source *source)
{
	source_use(source);
	vm_create_with_pmu(vm);
	vpmu_boot(vm);
}

unsigned int vpmu_counters(struct vm *vm)
{
	return vm_read(vm, PMCR) >> PMCR_N_SHIFT & 0x1f;
}

unsigned int vpmu_counter_for(const struct source *source)
{
	return source == &source_cycles ? CYCLE_COUNTER : 0;
}

unsigned int vpmu_event(const struct source *source)
{
	return source == &source_cycles ? CPU_CYCLES : INST_RETIRED;
}

void vpmu_program(struct vm *vm, unsigned int n, u64 type, u64 value)
{
	/* PMCCFILTR has no event number. */
	vm_write(vm, PMEVTYPER(n), n == CYCLE_COUNTER ? type & ~0xffffULL : type);
	vm_write(vm, PMEVCNTR(n), value);
	vm_write(vm, PMCNTENSET, COUNTER_BIT(n));
}
