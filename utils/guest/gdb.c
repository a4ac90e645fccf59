// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <libgen.h>
#include <sys/wait.h>

#include "pmu/file.h"
#include "utils/common/quote.h"
#include "utils/guest/gdb.h"
#include "utils/guest/prepare.h"

#define POLL_US 10000
#define MAX_POLLS 3000

static char *socket_path;

static bool is_elf(const char *path)
{
	FILE *file = fopen(path, "re");
	char magic[SELFMAG + 1];
	bool found = file && fgets(magic, sizeof(magic), file) && !strcmp(magic, ELFMAG);

	if (file)
		fclose(file);
	return found;
}

/* The image itself, or the vmlinux beside it, or that of the tree which has it in arch/ARCH/boot. */
static char *find_vmlinux(void)
{
	static const char *const places[] = { "vmlinux", "../../../vmlinux" };
	char *image = must(strdup(guest_files.kernel));
	char *found = is_elf(image) ? realpath(image, NULL) : NULL;
	const char *dir = dirname(image);

	for (size_t i = 0; !found && i < ARRAY_SIZE(places); i++) {
		char *path = xasprintf("%s/%s", dir, places[i]);

		found = is_elf(path) ? realpath(path, NULL) : NULL;
		free(path);
	}
	free(image);
	return found;
}

/* Debian's gdb knows only this machine's architecture. Other distributions' know all. */
static const char *debugger(void)
{
	return pmu_file_exists("/usr/bin/gdb-multiarch") ? "gdb-multiarch" : "gdb";
}

static void print_command(void)
{
	char *vmlinux = find_vmlinux();
	char *symbols = xasprintf("add-symbol-file \"%s\"", guest_files.tests);

	fprintf(stderr, "%s: the guest waits for a debugger%s:\n  %s ",
		program_invocation_short_name,
		vmlinux ? "" : " (found no vmlinux, so only the tests have symbols)", debugger());
	quote_shell(stderr, vmlinux ?: guest_files.tests);
	if (vmlinux) {
		fputs(" -ex 'with confirm off -- '", stderr);
		quote_shell(stderr, symbols);
	}
	fprintf(stderr, " -ex 'target remote %s'\n", socket_path);
	free(symbols);
	free(vmlinux);
}

const char *gdb_make_socket_path(void)
{
	/* Whoever reaches the stub can run commands as us, so the directory is private. */
	char dir[] = "/tmp/pmu-selftests.XXXXXX";

	if (!mkdtemp(dir))
		die("cannot make a directory for the debugger's socket in /tmp: %s",
		    strerror(errno));
	socket_path = xasprintf("%s/gdb", dir);
	return socket_path;
}

static bool has_exited(pid_t pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

void gdb_invite(pid_t qemu)
{
	for (int i = 0; i < MAX_POLLS && access(socket_path, F_OK); i++) {
		if (has_exited(qemu))
			return;
		usleep(POLL_US);
	}
	print_command();
}

void gdb_clean_up(void)
{
	if (!socket_path)
		return;
	unlink(socket_path);
	rmdir(dirname(socket_path));
	free(socket_path);
	socket_path = NULL;
}
