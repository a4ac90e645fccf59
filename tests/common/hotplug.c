// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "pmu/file.h"
#include "tests/common/hotplug.h"

#define ONLINE "/sys/devices/system/cpu/cpu%d/online"

int cpu_make_spare(void)
{
	/* Many machines cannot take the boot CPU offline. */
	move_to_cpu(0, MIN(target_cpu(), target_other_cpu()));
	return MAX(target_cpu(), target_other_cpu());
}

void cpu_take_offline(int cpu)
{
	int written;

	if (!pmu_file_exists(ONLINE, cpu))
		case_skip("needs CONFIG_HOTPLUG_CPU");
	written = system_set(xasprintf(ONLINE, cpu), "0");
	/* EBUSY and EPERM: the platform needs the CPU. ENOSPC: no other has room for its interrupts. */
	if (written && (errno == EBUSY || errno == EPERM || errno == EOPNOTSUPP ||
			errno == ENOSPC || errno == EROFS))
		case_skip("the machine cannot take a CPU offline");
	ASSERT_OK(written);
}

void cpu_bring_online(int cpu)
{
	ASSERT_OK(system_write(xasprintf(ONLINE, cpu), "1"));
}

void cpu_restart_and_enter(void)
{
	int cpu = cpu_make_spare();

	cpu_take_offline(cpu);
	cpu_bring_online(cpu);
	move_to_cpu(0, cpu);
}
