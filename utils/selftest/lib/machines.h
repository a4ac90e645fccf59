/* SPDX-License-Identifier: GPL-2.0 */
/* The machines of fake_sysfs.sh, in a temporary directory. */
#ifndef UTILS_SELFTEST_LIB_MACHINES_H
#define UTILS_SELFTEST_LIB_MACHINES_H

#include "lib/base/util.h"

static char machines_dir[] = "/tmp/pmu-machines.XXXXXX";
static pid_t machines_owner;

static inline void run_on_machines(const char *program)
{
	char *command = xasprintf("%s %s", program, machines_dir);

	if (system(command))
		die("%s failed", command);
	free(command);
}

static inline void machines_make(void)
{
	machines_owner = getpid();
	must(mkdtemp(machines_dir));
	run_on_machines("utils/selftest/lib/fake_sysfs.sh");
}

/* Does nothing in a child of the process that made them. */
static inline void machines_remove(void)
{
	if (getpid() == machines_owner)
		run_on_machines("rm -r");
}

/* @path begins with the machine's name. */
static inline char *machine_path(const char *path)
{
	return xasprintf("%s/%s", machines_dir, path);
}

#endif
