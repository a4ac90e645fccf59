// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "pmu/file.h"
#include "tests/common/hotplug.h"

#define ONLINE "/sys/devices/system/cpu/cpu%d/online"

static int set_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), ONLINE, cpu);
	return online ? system_write(path, "1") : system_set(path, "0");
}

void cpu_take_offline(int cpu)
{
	int written;

	if (!pmu_file_exists(ONLINE, cpu))
		case_skip("needs CONFIG_HOTPLUG_CPU");
	written = set_online(cpu, false);
	/* EBUSY and EPERM: the platform needs the CPU. ENOSPC: no other has room for its interrupts. */
	if (written && (errno == EBUSY || errno == EPERM || errno == EOPNOTSUPP ||
			errno == ENOSPC || errno == EROFS))
		case_skip("the machine cannot take a CPU offline");
	ASSERT_OK(written);
}

void cpu_bring_online(int cpu)
{
	ASSERT_OK(set_online(cpu, true));
}
