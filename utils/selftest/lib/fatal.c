// SPDX-License-Identifier: GPL-2.0
/* Cases that panic or halt the kernel, but only if its command line allows it. */
#include <sys/reboot.h>

#include "lib/test.h"
#include "pmu/file.h"

static void require_consent(void)
{
	char line[4096];

	if (pmu_file_read(line, sizeof(line), "/proc/cmdline") ||
	    !strstr(line, "pmu_selftests_may_end_this_kernel=1"))
		case_skip("this kernel is to stay alive");
}

static void panic(void)
{
	require_consent();
	ASSERT_OK(system_write("/proc/sysrq-trigger", "c"));
}

TEST(panics)
{
	panic();
}

TEST(crashes)
{
	panic();
}

TEST(crashes_again)
{
	panic();
}

TEST(hangs)
{
	require_consent();
	ASSERT_OK(reboot(RB_HALT_SYSTEM));
}

TEST(passes)
{
	EXPECT_VALUE(1 + 1, 2, "sums are right");
}

TEST_HARNESS_MAIN
