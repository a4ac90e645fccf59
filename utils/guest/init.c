// SPDX-License-Identifier: GPL-2.0
/* The guest's first process: sets the machine up, runs the cases, and relays their results. */
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/timex.h>
#include <termios.h>
#include <time.h>

#include "lib/source/named.h"
#include "lib/fixture/cgroup.h"
#include "utils/common/vendor_event.h"
#include "utils/guest/load.h"
#include "lib/harness/process.h"
#include "lib/require/require.h"
#include "lib/base/settings.h"
#include "utils/guest/protocol.h"
#include "utils/runner/execute.h"
#include "utils/runner/report.h"

static void send_record(enum record record, const char *text)
{
	char *line = xasprintf("%c%s\n", record, text);

	for (const char *c = line; *c; c++) {
		if (*c & GUEST_BIT)
			putchar(GUEST_ESCAPE | GUEST_BIT);
		putchar(*c | GUEST_BIT);
	}
	fflush(stdout);
	free(line);
}

void report_begin(size_t cases)
{
	send_record(RECORD_BEGIN, GUEST_MAGIC);
}

void report_target(char *lines)
{
	while (lines)
		send_record(RECORD_TARGET, strsep(&lines, "\n"));
}

void report_start(const char *name)
{
	send_record(RECORD_ANNOUNCE, "");
	tcdrain(STDOUT_FILENO);
}

void report_alive(void)
{
	report_start(NULL);
}

void report_diagnostic(const char *line)
{
	send_record(RECORD_DIAGNOSTIC, line);
}

void report_result(const char *name, int code, const char *reason)
{
	char *text = xasprintf("%d%s", code, reason);

	send_record(RECORD_RESULT, text);
	free(text);
}

/* What die() prints becomes the host's own message. */
static ssize_t relay_error(void *unused, const char *text, size_t size)
{
	const char *colon = memchr(text, ':', size);
	int skipped = colon ? colon + 2 - text : 0;
	char *message = xasprintf(GUEST_MAGIC "%.*s", (int)size - skipped - 1, text + skipped);

	send_record(RECORD_ERROR, message);
	tcdrain(STDOUT_FILENO);
	free(message);
	return size;
}

static void set_up_console(void)
{
	struct termios modes;

	tcgetattr(STDOUT_FILENO, &modes);
	cfmakeraw(&modes);
	tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
	/* For the header's probe, which ends in _exit(). C allows no change after a write. */
	setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
	stderr = must(fopencookie(NULL, "w", (cookie_io_functions_t) { .write = relay_error }));
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}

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
		die("the guest's initramfs is truncated; give it more memory");
	return file;
}

int main(void)
{
	static struct plan plan;
	FILE *file;
	char *text;

	set_up_console();
	set_up_clocks();
	set_up_files();
	for (file = open_strings(GUEST_ENVIRONMENT); (text = next_string(file));)
		putenv(text);
	for (file = open_strings(GUEST_CASES); (text = next_string(file));)
		APPEND(plan.cases, plan.count, ((struct planned_case) { .name = text }));
	settings_load();
	option_event_translate();
	require_init();
	if (setting_get("GUEST_LOAD"))
		fork_background_load();
	process_supervise();
	execute_plan(&plan, "/" GUEST_TESTS);
	/* The host kills the guest once it has every result. */
	for (;;)
		pause();
}
