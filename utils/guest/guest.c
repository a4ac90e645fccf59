// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <signal.h>

#include "lib/base/clock.h"
#include "lib/base/settings.h"
#include "utils/common/spawn.h"
#include "utils/guest/guest.h"
#include "utils/guest/initramfs.h"
#include "utils/guest/machine.h"
#include "utils/guest/protocol.h"
#include "utils/runner/report.h"

#define CONSOLE_LINES 60
/* After this many deaths of the guest, the rest of an area would show nothing new. */
#define MAX_DEATHS 3
/* Nor would the rest of the run, after this many boots in a row that each died in their first case. */
#define MAX_FRUITLESS_BOOTS (2 * MAX_DEATHS)
/* The guest times its cases out by its own clock, which may be this much slower than ours. */
#define SLOWDOWN 3
#define BOOT_SECONDS 30
/* A QEMU that uses less than 1/N of its timeout as CPU time is idle, not starved. */
#define MAX_STARVATION 20
#define PREPARE_SECONDS 7200

struct boot {
	struct plan *plan;
	struct process qemu;
	bool handshake_done, header_done, escaped;
	/* The current timeout, and QEMU's CPU time when it was set. */
	u64 deadline, timeout_ns, used_ns;
	struct line record, console_line;
	/* The console's last lines. */
	char *console[CONSOLE_LINES];
	size_t console_count;
	char *error;
};

static const char *build_dir, *kernel_image;
static bool report_has_begun;

/* 7.3.11, 7.3-rt or latest, unless a file has that name. */
static bool is_release(const char *kernel)
{
	return !strchr(kernel, '/') && access(kernel, F_OK) &&
	       (isdigit((unsigned char)*kernel) || skip_prefix(kernel, "latest"));
}

void guest_check_options(const struct options *options)
{
	const struct machine *machine = machine_find(options->vm);

	if (!options->kernel || is_release(options->kernel))
		return;
	machine_check_kernel(machine, options->kernel);
	kernel_image = options->kernel;
}

/* The script builds and fetches, and says where things are. Its other lines are for the user. */
static void prepare(const struct options *options)
{
	u64 deadline = wall_ns() + PREPARE_SECONDS * SEC;
	struct line line = { 0 };
	struct process process;
	char *script;

	if (!setting_get("SOURCE"))
		die("--vm builds the tests for the guest: use a checkout or an installation, not a bundle");
	script = xasprintf("%s/utils/guest/prepare.sh", setting_get("SOURCE"));
	process_spawn(&process,
		      (const char *[]) { script, options->vm, kernel_image ? NULL : "--kernel",
					 options->kernel, NULL });
	while (!process_read_line(&process, &line, deadline)) {
		const char *value = strchrnul(line.text, '=') + 1;

		if (skip_prefix(line.text, "build="))
			build_dir = must(strdup(value));
		else if (skip_prefix(line.text, "qemu="))
			setting_set("QEMU", value);
		else if (skip_prefix(line.text, "kernel="))
			kernel_image = must(strdup(value));
		else
			fprintf(stderr, "%s\n", line.text);
	}
	process_stop(&process, SIGTERM);
	process_obey_interrupt();
	if (process.status || !build_dir)
		exit(EXIT_USAGE);
	free(script);
}

static u64 qemu_cpu_ns(const struct boot *boot)
{
	clockid_t clock;

	return clock_getcpuclockid(boot->qemu.pid, &clock) ? 0 : clock_ns(clock);
}

static void set_timeout(struct boot *boot, u64 ns)
{
	boot->deadline = wall_ns() + ns;
	boot->timeout_ns = ns;
	boot->used_ns = qemu_cpu_ns(boot);
}

static void extend_deadline(struct boot *boot, unsigned int extra_seconds)
{
	set_timeout(boot, (SLOWDOWN * (settings.timeout_seconds + 1) + extra_seconds) * SEC);
}

/* A busy host gives QEMU only a share of the time, and then the deadline is extended. */
static int read_byte(struct boot *boot)
{
	for (;;) {
		int byte = process_read_byte(&boot->qemu, boot->deadline);
		u64 used;

		if (byte != PROCESS_TIMEOUT)
			return byte;
		used = qemu_cpu_ns(boot) - boot->used_ns;
		if (used < boot->timeout_ns / MAX_STARVATION || used >= boot->timeout_ns / 2)
			return byte;
		set_timeout(boot, boot->timeout_ns - used);
	}
}

static void keep_console_line(struct boot *boot, const char *text)
{
	char **slot = &boot->console[boot->console_count++ % CONSOLE_LINES];

	free(*slot);
	*slot = xasprintf("#   console: %s", text);
}

static void take_handshake(struct boot *boot, const char *line)
{
	/* The firmware may have printed bytes that look like the guest's. */
	const char *magic = strstr(line, GUEST_MAGIC);

	if (!magic || magic == line)
		return;
	if (magic[-1] == RECORD_ERROR) {
		boot->error = must(strdup(magic + strlen(GUEST_MAGIC)));
		return;
	}
	boot->handshake_done = true;
	if (!report_has_begun)
		report_begin(boot->plan->count);
	report_has_begun = true;
	/* If another boot follows, it does without the header. */
	setting_set("DESCRIBED", "1");
}

static void take_record(struct boot *boot, char *line)
{
	if (!boot->handshake_done || line[0] == RECORD_ERROR) {
		take_handshake(boot, line);
	} else if (line[0] == RECORD_TARGET) {
		boot->header_done = !line[1];
		report_target(line + 1);
	} else if (line[0] == RECORD_ANNOUNCE) {
		plan_announce(boot->plan);
		extend_deadline(boot, 0);
	} else if (line[0] == RECORD_RESULT && line[1] >= '0' && line[1] <= '0' + KSFT_SKIP) {
		plan_report_result(boot->plan, line[1] - '0', line + 2);
	} else if (line[0]) {
		report_diagnostic(line + 1);
	}
}

static void take_byte(struct boot *boot, int byte)
{
	if (!(byte & GUEST_BIT)) {
		if (line_add(&boot->console_line, byte) && *boot->console_line.text)
			keep_console_line(boot, boot->console_line.text);
	} else if (!boot->escaped && byte == (GUEST_ESCAPE | GUEST_BIT)) {
		boot->escaped = true;
	} else {
		if (line_add(&boot->record, boot->escaped ? byte : byte & ~GUEST_BIT))
			take_record(boot, boot->record.text);
		boot->escaped = false;
	}
}

static void show_console(struct boot *boot)
{
	take_byte(boot, '\n');
	for (size_t i = boot->console_count - MIN(boot->console_count, CONSOLE_LINES);
	     i < boot->console_count; i++) {
		if (report_has_begun)
			report_diagnostic(boot->console[i % CONSOLE_LINES]);
		else
			fprintf(stderr, "%s\n", boot->console[i % CONSOLE_LINES]);
	}
}

static bool is_finished(struct boot *boot)
{
	return boot->header_done && !plan_current(boot->plan);
}

static void report_guest_failure(struct boot *boot, int end)
{
	const char *how = end == PROCESS_TIMEOUT ? "hung" : "died";

	if (boot->error && !report_has_begun)
		die("%s", boot->error);
	show_console(boot);
	if (!report_has_begun)
		die("the guest %s before it ran anything", how);
	if (!plan_current(boot->plan))
		return;
	if (boot->error)
		plan_fail(boot->plan, "the guest gave up: %s", boot->error);
	else
		plan_fail(boot->plan, "the guest %s", how);
}

/* Runs the pending cases, until all have their result or the guest is dead. */
static void boot_once(struct plan *plan, const struct options *options)
{
	FILE *initramfs = initramfs_pack(plan, build_dir);
	char *path = xasprintf("/proc/self/fd/%d", fileno(initramfs));
	struct boot boot = { .plan = plan };
	int byte = 0;

	process_spawn(&boot.qemu,
		      machine_command(machine_find(options->vm), options, kernel_image, path));
	fclose(initramfs);
	free(path);
	extend_deadline(&boot, BOOT_SECONDS);
	while (!is_finished(&boot) && !boot.error && (byte = read_byte(&boot)) >= 0)
		take_byte(&boot, byte);
	process_stop(&boot.qemu, SIGKILL);
	process_obey_interrupt();
	if (!is_finished(&boot))
		report_guest_failure(&boot, byte);
	for (size_t i = 0; i < CONSOLE_LINES; i++)
		free(boot.console[i]);
	free(boot.error);
}

static void give_up_area(struct plan *plan, const char *name)
{
	while (plan_current(plan) && in_same_area(plan_current(plan), name))
		plan_report_result(plan, KSFT_SKIP,
				   "not run, as the guest keeps dying in this area");
}

void guest_execute_plan(struct plan *plan, const struct options *options)
{
	int deaths = 0, fruitless = 0;
	const char *fatal = "";

	prepare(options);
	if (machine_is_emulated(options))
		setting_set("GUEST", options->vm);
	do {
		size_t first = plan->next;

		boot_once(plan, options);
		if (plan->next == plan->count || plan->bail_out)
			return;
		fruitless = plan->next <= first + 1 ? fruitless + 1 : 0;
		if (fruitless == MAX_FRUITLESS_BOOTS) {
			plan->bail_out = "the guest keeps dying";
			return;
		}
		deaths = in_same_area(plan->cases[plan->next - 1].name, fatal) ? deaths + 1 : 1;
		fatal = plan->cases[plan->next - 1].name;
		if (deaths == MAX_DEATHS)
			give_up_area(plan, fatal);
	} while (plan_current(plan));
}
