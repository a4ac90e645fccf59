// SPDX-License-Identifier: GPL-2.0
/* The first CPU of a kind that comes online sets its PMU up, and may do so more than once. */
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/hotplug.h"
#include "tests/common/x86.h"

TEST(small_cores_come_back_after_all_were_offline)
{
	struct event members[MAX_COUNTERS];
	const struct pmu *big, *small;
	struct cpu_mask cpus;
	unsigned int count;
	char text[1024];

	source_use(&source_instructions);
	big = pmu_find(machine_pmus(), "cpu_core");
	small = pmu_find(machine_pmus(), "cpu_atom");
	if (!big || !small)
		case_skip("needs a hybrid Intel CPU");
	REQUIRE(intrusive);
	count = source_capacity(&source_instructions);
	group_init_source(members, count, &source_instructions);
	cpus = big->cpus;
	cpu_mask_intersect(&cpus, usable_cpus());
	if (!cpu_mask_count(&cpus))
		case_skip("needs two kinds of core in the affinity mask");
	move_to_cpu(0, cpu_mask_next(&cpus, -1));
	for_each_cpu_in(cpu, &small->cpus)
		cpu_take_offline(cpu);
	ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/cpus", small->path));
	EXPECT_VALUE(text, "", "a PMU without an online CPU lists none");
	cpu_bring_online(target_pmu() == small ? target_cpu() : cpu_mask_next(&small->cpus, -1));
	move_to_cpu(0, target_cpu());
	group_open(members, count);
	ASSERT_OK(event_enable(members));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_disable(members));
	read_each(members, count);
	for (unsigned int i = 0; i < count; i++)
		EXPECT_NOISY_COUNT(&members[i], 1, "each counter counts when a small core is back");
}

TEST_HARNESS_MAIN
