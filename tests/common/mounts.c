// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "lib/suite.h"
#include "pmu/file.h"
#include "tests/common/mounts.h"

void enter_private_tmpfs(void)
{
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
		case_skip("needs a mount namespace: run as root");
	if (mount("none", "/tmp", "tmpfs", 0, NULL))
		case_skip("needs CONFIG_TMPFS and /tmp");
	ASSERT_OK(chdir("/tmp"));
}

void mount_overlay(void)
{
	static const char *const directories[] = { "upper", "work", "merged" };
	char filesystems[4096];

	/* Otherwise mount() would load the module. */
	ASSERT_OK(pmu_file_read(filesystems, sizeof(filesystems), "/proc/filesystems"));
	if (!strstr(filesystems, "\toverlay"))
		case_skip("needs CONFIG_OVERLAY_FS: modprobe overlay");
	for (size_t i = 0; i < ARRAY_SIZE(directories); i++)
		ASSERT_OK(mkdir(directories[i], 0700));
	if (mount("none", "merged", "overlay", 0, "lowerdir=lower,upperdir=upper,workdir=work"))
		case_skip("needs permission to mount overlayfs on tmpfs");
}
