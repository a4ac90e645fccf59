// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "utils/pmu/command.h"
#include "utils/pmu/tool.h"

#define EXIT_CANNOT_EXECUTE 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

static pid_t running_child;

static __noreturn void wait_and_execute(int go_pipe, int error_pipe, char **argv)
{
	int error;
	char go;

	if (read(go_pipe, &go, 1) == 1) {
		execvp(argv[0], argv);
		error = errno;
		if (write(error_pipe, &error, sizeof(error)) < 0)
			_exit(EXIT_CANNOT_EXECUTE);
	}
	_exit(EXIT_NOT_FOUND);
}

void command_hold(struct held_command *command, char **argv)
{
	int go[2], error[2];

	/* An inherited SIG_IGN would reap the child before waitpid(). */
	signal(SIGCHLD, SIG_DFL);
	if (pipe2(go, O_CLOEXEC) || pipe2(error, O_CLOEXEC))
		die("cannot make a pipe: %s", strerror(errno));
	*command = (struct held_command) { argv[0], fork(), go[1], error[0] };
	if (command->pid < 0)
		die("cannot fork: %s", strerror(errno));
	if (!command->pid) {
		close(go[1]);
		wait_and_execute(go[0], error[1], argv);
	}
	close(error[1]);
}

static void forward_signal(int signal_number)
{
	kill(running_child, signal_number);
}

int command_run(struct held_command *command)
{
	int status, error;

	/* The terminal sends these two to the command too. The counts outlive it. */
	signal(SIGINT, SIG_IGN);
	signal(SIGQUIT, SIG_IGN);
	running_child = command->pid;
	signal(SIGTERM, forward_signal);
	if (write(command->go_pipe, "", 1) < 0 || waitpid(command->pid, &status, 0) < 0)
		die("cannot wait for the command: %s", strerror(errno));
	signal(SIGTERM, SIG_DFL);
	if (read(command->error_pipe, &error, sizeof(error)) == sizeof(error)) {
		fputs("pmu: cannot run '", stderr);
		print_plain(stderr, command->name, 0);
		fprintf(stderr, "': %s\n", strerror(error));
		exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}
