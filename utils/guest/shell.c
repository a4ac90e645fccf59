// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/base/settings.h"
#include "lib/harness/main.h"
#include "utils/guest/gdb.h"
#include "utils/guest/initramfs.h"
#include "utils/guest/machine.h"
#include "utils/guest/prepare.h"
#include "utils/guest/protocol.h"
#include "utils/guest/shell.h"
#include "utils/guest/vm.h"

static sigset_t blocked;

/* Around a wait that is not process.c's own, so that a signal which ends the run interrupts it. */
static void unblock_signals(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, &blocked);
}

static void block_signals(void)
{
	sigprocmask(SIG_SETMASK, &blocked, NULL);
}

/* QEMU gets the terminal, so it is no supervised process. */
static int run_at_terminal(const struct plan *plan, const struct options *options)
{
	FILE *initramfs = initramfs_for_shell(options, plan, NULL);
	char *path = xasprintf("/proc/self/fd/%d", fileno(initramfs));
	struct boot boot = { .kernel = guest_files.kernel, .initramfs = path, .at_terminal = true };
	const char *const *command;
	int status = 0;
	pid_t pid;

	boot.gdb_socket = options->gdb ? gdb_make_socket_path() : NULL;
	command = machine_command(options, &boot);
	unblock_signals();
	pid = fork();
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		execvp(command[0], (char *const *)command);
		die("cannot run %s: %s", command[0], strerror(errno));
	}
	if (pid > 0 && options->gdb)
		gdb_invite(pid);
	while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
		kill(pid, SIGTERM);
	block_signals();
	gdb_clean_up();
	if (pid < 0)
		die("cannot start %s", command[0]);
	process_obey_interrupt();
	fclose(initramfs);
	free(path);
	return status ? EXIT_USAGE : 0;
}

static void print_output(const char *text)
{
	for (; *text; text++) {
		if (*text == OUTPUT_ESCAPE && text[1] && text[2]) {
			putchar((int)strtol((char[]) { text[1], text[2], 0 }, NULL, 16));
			text += 2;
		} else {
			putchar(*text);
		}
	}
	fflush(stdout);
}

/* Typed into the console, the commands would be echoed, and lost during the boot. */
static FILE *pack_commands(const struct plan *plan, const struct options *options)
{
	char *commands = NULL;
	size_t size = 0;
	FILE *initramfs;
	ssize_t length;

	unblock_signals();
	length = getdelim(&commands, &size, '\0', stdin);
	block_signals();
	process_obey_interrupt();
	if (length <= 0)
		die("--shell needs a terminal, or commands on standard input");
	initramfs = initramfs_for_shell(options, plan, commands);
	free(commands);
	return initramfs;
}

static int run_commands(const struct plan *plan, const struct options *options)
{
	struct vm *vm = vm_start(options, pack_commands(plan, options));
	const struct message *message;
	int status = KSFT_FAIL;

	while ((message = vm_next(vm)) && message->text[0] != RECORD_EXIT) {
		vm_lift_deadline(vm);
		if (message->text[0] == RECORD_OUTPUT)
			print_output(message->text + 1);
	}
	vm_stop_all();
	if (!vm->has_begun)
		vm_die_unbooted(vm);
	if (message) {
		status = (int)strtol(message->text + 1, NULL, 10);
	} else if (console_says(&vm->console, "reboot: Power down")) {
		status = 0;
	} else {
		vm_print_console(vm);
		warnx("%s", vm->error ?: "the guest died before the commands ended");
	}
	vm_free_all();
	finish_output();
	return status;
}

int guest_shell(const struct plan *plan, const struct options *options)
{
	/* A binary then prints its own command. */
	setting_set("RERUN", "");
	setting_set("COMMAND", "");
	return isatty(STDIN_FILENO) ? run_at_terminal(plan, options) : run_commands(plan, options);
}
