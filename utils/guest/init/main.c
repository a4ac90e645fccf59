// SPDX-License-Identifier: GPL-2.0
/* The guest's first process: sets the machine up, and runs the cases or a shell. */
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/sysmacros.h>
#include <sys/timex.h>
#include <time.h>

#include "lib/source/named.h"
#include "lib/fixture/cgroup.h"
#include "utils/common/vendor_event.h"
#include "utils/guest/init/load.h"
#include "utils/guest/init/modules.h"
#include "utils/guest/init/relay.h"
#include "utils/guest/init/shell.h"
#include "lib/harness/process.h"
#include "lib/require/require.h"
#include "lib/base/settings.h"
#include "utils/runner/execute.h"

#define MAX_PENDING_SIGNALS 4096

/* After boot the clocks all read the same, and a test could not tell one from another. */
static void set_up_clocks(void)
{
	const struct timespec start_of_2020 = { .tv_sec = 1577836800 };
	struct timex skew = { .modes = ADJ_TAI | ADJ_FREQUENCY, .constant = 37, .freq = 200 << 16 };

	clock_settime(CLOCK_REALTIME, &start_of_2020);
	adjtimex(&skew);
}

static void set_up_files(void)
{
	if (mount("proc", "/proc", "proc", 0, NULL))
		die("the guest's kernel needs CONFIG_PROC_FS");
	if (mount("sysfs", "/sys", "sysfs", 0, NULL))
		die("the guest's kernel needs CONFIG_SYSFS");
	/* The cases that need these name the CONFIG. */
	mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL);
	/* In a new cgroup2 hierarchy, perf's controller would wait for another to be enabled. */
	if (!mount("ramfs", "/sys/fs/cgroup", "ramfs", 0, NULL) && !mkdir(PERF_CGROUPS, 0755) &&
	    mount("cgroup", PERF_CGROUPS, "cgroup", 0, "perf_event"))
		rmdir(PERF_CGROUPS);
	mknod("/dev/null", S_IFCHR | 0666, makedev(1, 3));
	mknod("/dev/kmsg", S_IFCHR | 0644, makedev(1, 11));
	mknod("/dev/kvm", S_IFCHR | 0600, makedev(10, 232));
}

/* Returns the strings of @path one by one, and NULL after the last. */
static char *next_string(FILE *file)
{
	char *text = NULL;
	size_t size = 0;

	if (getdelim(&text, &size, '\0', file) > 0)
		return text;
	free(text);
	fclose(file);
	return NULL;
}

static FILE *open_strings(const char *path)
{
	FILE *file = fopen(path, "re");

	if (!file)
		die("cannot read /%s in the guest: %s", path, strerror(errno));
	return file;
}

static void check_memory(void)
{
	const struct rlimit signals = { MAX_PENDING_SIGNALS, MAX_PENDING_SIGNALS };
	struct sysinfo info;
	u64 free_mb;

	if (access(GUEST_COMPLETE, F_OK))
		die(TOO_LITTLE_MEMORY "; its initramfs did not fit");
	sysinfo(&info);
	free_mb = (u64)info.freeram * info.mem_unit >> 20;
	if (free_mb < MIN_FREE_MB)
		die(TOO_LITTLE_MEMORY "; %llu MB are free after the boot, and the cases need %u",
		    free_mb, MIN_FREE_MB);
	/* The kernel derives this limit from the size of the memory. */
	setrlimit(RLIMIT_SIGPENDING, &signals);
}

static void run_cases(void)
{
	static struct plan plan;
	char *text;

	for (FILE *file = open_strings(GUEST_CASES); (text = next_string(file));)
		APPEND(plan.cases, plan.count, ((struct planned_case) { .name = text }));
	settings_load();
	option_event_translate();
	require_init();
	if (setting_get("GUEST_LOAD"))
		fork_background_load();
	process_supervise();
	execute_plan(&plan, "/" GUEST_TESTS);
}

int main(void)
{
	bool at_terminal = !access(GUEST_TERMINAL, F_OK);
	char *text;

	if (!at_terminal)
		relay_start();
	check_memory();
	set_up_clocks();
	set_up_files();
	for (FILE *file = open_strings(GUEST_ENVIRONMENT); (text = next_string(file));)
		putenv(text);
	load_modules();
	if (at_terminal)
		shell_at_terminal();
	else if (!access(GUEST_COMMANDS, F_OK))
		shell_run_commands();
	else
		run_cases();
	/* The host kills the guest once it has every result. */
	for (;;)
		pause();
}
