// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>

#include "lib/base/clock.h"
#include "lib/base/settings.h"
#include "utils/common/spawn.h"
#include "utils/guest/initramfs.h"
#include "utils/guest/jobs.h"
#include "utils/guest/machine.h"
#include "utils/guest/prepare.h"
#include "utils/guest/protocol.h"
#include "utils/guest/snapshot.h"

/* The script has a shorter timeout of its own, but may first wait for another run's. */
#define SNAPSHOT_SECONDS 900

/* Whether the options leave the guest as the snapshot has it, and ask for nothing of its boot. */
static bool is_default_guest(const struct options *options)
{
	return !strcmp(options->vm, "arm64") && !options->kernel && !options->append &&
	       !options->qemu_args && !options->module_count && !options->console && !options->gdb;
}

static void start_script(struct process *process, const struct options *options)
{
	FILE *initramfs = initramfs_for_loader();
	char *script = xasprintf("%s/utils/guest/snapshot.sh", setting_get("SOURCE"));
	char *path = xasprintf("/proc/self/fd/%d", fileno(initramfs));
	const struct boot boot = { .kernel = guest_files.kernel,
				   .initramfs = path,
				   .without_console = true };
	const char **argv = NULL;
	size_t argc = 0;

	APPEND(argv, argc, script);
	APPEND(argv, argc, LOADER_READY);
	APPEND(argv, argc, guest_files.kernel);
	APPEND(argv, argc, path);
	for (const char *const *word = machine_command(options, &boot); *word; word++)
		APPEND(argv, argc, *word);
	APPEND(argv, argc, NULL);
	process_spawn(process, argv);
	fclose(initramfs);
	free(argv);
	free(path);
	free(script);
}

/* Whatever keeps a snapshot from being made either does not hinder a boot, or shows in it. */
char *snapshot_prepare(const struct options *options, const struct plan *plan)
{
	u64 deadline = wall_ns() + SNAPSHOT_SECONDS * SEC;
	struct line line = { 0 };
	struct process process;
	int fd;

	/* A long run gains little, and a boot has the same timing on every host. */
	if (!is_default_guest(options) || plan->count * settings.repeat > CASES_PER_BOOT)
		return NULL;
	start_script(&process, options);
	while (!process_read_line(&process, &line, deadline))
		;
	process_stop(&process, SIGTERM);
	process_obey_interrupt();
	/* Another run may replace the file meanwhile. */
	fd = process.status ? -1 : open(line.text, O_RDONLY | O_CLOEXEC);
	return fd < 0 ? NULL : xasprintf("/proc/self/fd/%d", fd);
}
