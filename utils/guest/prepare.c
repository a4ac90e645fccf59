// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <signal.h>

#include "lib/base/clock.h"
#include "lib/base/settings.h"
#include "utils/common/spawn.h"
#include "utils/guest/console.h"
#include "utils/guest/machine.h"
#include "utils/guest/modules.h"
#include "utils/guest/prepare.h"

#define PREPARE_SECONDS 7200

struct guest_files guest_files;

/* 7.3.11, 7.3-rt or latest, unless a file has that name. */
static bool is_release(const char *kernel)
{
	return !strchr(kernel, '/') && access(kernel, F_OK) &&
	       (isdigit((unsigned char)*kernel) || skip_prefix(kernel, "latest"));
}

void guest_check_options(const struct options *options)
{
	const struct machine *machine = machine_find(options->vm);

	if (options->kernel && !is_release(options->kernel)) {
		machine_check_kernel(machine, options->kernel);
		guest_files.kernel = options->kernel;
	}
	for (size_t i = 0; i < options->module_count; i++)
		modules_add(options->modules[i]);
	if (options->console)
		console_open_log(options->console);
}

static void start_script(struct process *process, const struct options *options)
{
	char *script = xasprintf("%s/utils/guest/prepare.sh", setting_get("SOURCE"));
	char *kernel = xasprintf("--kernel=%s", options->kernel ?: "");

	process_spawn(process,
		      (const char *[]) { script, options->vm, guest_files.kernel ? "" : kernel,
					 options->shell ? "--shell" : "",
					 options->symbols ? "--symbols" : "", NULL });
	free(kernel);
	free(script);
}

/* The script says where things are. Its other lines are for the user. */
void guest_prepare(const struct options *options)
{
	u64 deadline = wall_ns() + PREPARE_SECONDS * SEC;
	struct line line = { 0 };
	struct process process;

	if (!setting_get("SOURCE"))
		die("--vm builds the tests for the guest: use a checkout or an installation, not a bundle");
	start_script(&process, options);
	while (!process_read_line(&process, &line, deadline)) {
		const char *value = strchrnul(line.text, '=') + 1;

		if (skip_prefix(line.text, "build="))
			guest_files.build = must(strdup(value));
		else if (skip_prefix(line.text, "qemu="))
			setting_set("QEMU", value);
		else if (skip_prefix(line.text, "kernel="))
			guest_files.kernel = must(strdup(value));
		else if (skip_prefix(line.text, "busybox="))
			guest_files.busybox = must(strdup(value));
		else
			fprintf(stderr, "%s\n", line.text);
	}
	process_stop(&process, SIGTERM);
	process_obey_interrupt();
	if (process.status || !guest_files.build)
		exit(EXIT_USAGE);
	guest_files.tests =
		xasprintf("%s/all-tests%s", guest_files.build, options->symbols ? ".debug" : "");
	guest_files.cases = xasprintf("%s/all-tests.cases", guest_files.build);
	if (machine_is_emulated(options))
		setting_set("GUEST", options->vm);
}
