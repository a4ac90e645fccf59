// SPDX-License-Identifier: GPL-2.0
/* The counters of KVM's virtual PMU count the guest's work, whatever the host does meanwhile. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "tests/common/arm_vpmu.h"

#define DISTURBANCES 6
#define UNITS_PER_RUN 8

FIXTURE(vpmu)
{
	struct vm vm;
	unsigned int counter, event;
};

FIXTURE_GUEST_LEVELS(vpmu);

FIXTURE_SETUP(vpmu)
{
	vpmu_start(&self->vm, variant->source);
	self->counter = vpmu_counter_for(variant->source);
	self->event = vpmu_event(variant->source);
}

FIXTURE_TEARDOWN(vpmu)
{
}

/* They start one after the other, so no two have the same count. */
TEST_F(vpmu, all_count_at_once)
{
	unsigned int capacity = source_capacity(&source_instructions);
	unsigned int counters = vpmu_counters(&self->vm);

	/* The host may have a fixed counter for instructions, which the guest lacks. */
	EXPECT_VALUE(counters, between(capacity - 1, CYCLE_COUNTER),
		     "PMCR.N is the host's number of counters");
	/* Those that others hold on the host cannot count for the guest. */
	counters = MIN(counters, source_capacity(variant->source));
	overhead_restart();
	for (unsigned int n = 0; n < counters; n++) {
		vpmu_program(&self->vm, n, self->event, 0);
		vm_work(&self->vm, variant->level, 1);
	}
	source_work(variant->source, 1);
	for (unsigned int n = 0; n < counters; n++)
		EXPECT_NOISY_COUNTER(&self->vm, n, variant->source, counters - n,
				     "counter %u counts the guest's work", n);
}

TEST_F(vpmu, each_counts_while_the_host_multiplexes)
{
	unsigned int counters = vpmu_counters(&self->vm), units;
	struct mux mux;

	REQUIRE(multiplex);
	mux_open(&mux, variant->source, source_capacity(variant->source) + 1);
	mux_work_rotations(&mux, 2);
	units = mux.units;
	for (unsigned int n = 0; n <= CYCLE_COUNTER; n++) {
		if (n >= counters && n != self->counter)
			continue;
		overhead_restart();
		vpmu_program(&self->vm, n, self->event, 0);
		vm_work(&self->vm, variant->level, units);
		EXPECT_NOISY_COUNTER(&self->vm, n, variant->source, units,
				     "counter %u is not rotated with the host's events", n);
		vm_write(&self->vm, PMCNTENCLR, COUNTER_BIT(n));
	}
}

struct disturber {
	pid_t vcpu_thread;
	int cpus[2];
	bool done;
};

/* It follows the vCPU thread, and works where the guest's counters would see it. */
static void disturb(void *argument)
{
	struct disturber *disturber = argument;

	for (int i = 1; i <= DISTURBANCES; i++) {
		work_sleep(MSEC);
		move_to_cpu(disturber->vcpu_thread, disturber->cpus[i % 2]);
		move_to_cpu(0, disturber->cpus[i % 2]);
		source_work(&source_instructions, 1);
	}
	__atomic_store_n(&disturber->done, true, __ATOMIC_RELAXED);
}

/* Returns the units of work that the guest did meanwhile. */
static unsigned int work_disturbed(struct vm *vm, enum level level, int other_cpu)
{
	struct disturber *disturber = shared_memory(sizeof(*disturber));
	struct child *child = child_start();
	unsigned int units = 0;

	*disturber = (struct disturber) { gettid(), { target_cpu(), other_cpu } };
	child_begin_call(child, disturb, disturber);
	do {
		vm_work(vm, level, UNITS_PER_RUN);
		units += UNITS_PER_RUN;
	} while (!__atomic_load_n(&disturber->done, __ATOMIC_RELAXED) && !case_record->failures);
	child_end_call(child);
	return units;
}

TEST_F(vpmu, counts_across_preemption)
{
	unsigned int units;

	vpmu_program(&self->vm, self->counter, self->event, 0);
	units = work_disturbed(&self->vm, variant->level, target_cpu());
	EXPECT_NOISY_COUNTER(&self->vm, self->counter, variant->source, units,
			     "preempting the vCPU thread does not change the guest's count");
}

TEST_F(vpmu, counts_across_migration)
{
	unsigned int units;

	vpmu_program(&self->vm, self->counter, self->event, 0);
	units = work_disturbed(&self->vm, variant->level, target_other_cpu());
	EXPECT_NOISY_COUNTER(&self->vm, self->counter, variant->source, units,
			     "migrating the vCPU thread does not change the guest's count");
}

TEST_HARNESS_MAIN
