// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>

#include "lib/base/util.h"
#include "utils/guest/init/relay.h"
#include "utils/guest/init/shell.h"

#define BUSYBOX "/" GUEST_BUSYBOX
#define POLL_MS 10

static pid_t must_fork(void)
{
	pid_t pid = fork();

	if (pid < 0)
		die("cannot fork: %s", strerror(errno));
	return pid;
}

static void set_up(void)
{
	int status = 0;

	mount("devtmpfs", "/dev", "devtmpfs", 0, NULL);
	mount("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL);
	setenv("PATH", "/bin", 1);
	if (!must_fork()) {
		execl(BUSYBOX, "busybox", "--install", "-s", "/bin", NULL);
		_exit(127);
	}
	if (wait(&status) < 0 || status)
		die("the guest cannot run its BusyBox: it must be static, and for this guest");
}

/* /dev/console cannot be a controlling terminal, and without one Ctrl-C does nothing. */
static void take_terminal(void)
{
	unsigned int device;
	int fd;

	setsid();
	if (ioctl(STDIN_FILENO, TIOCGDEV, &device) || mknod("/dev/serial", S_IFCHR | 0600, device))
		return;
	fd = open("/dev/serial", O_RDWR | O_CLOEXEC);
	for (int standard = 0; fd >= 0 && standard <= STDERR_FILENO; standard++)
		dup2(fd, standard);
}

void shell_at_terminal(void)
{
	pid_t shell;

	set_up();
	puts("The tests are in /" GUEST_TESTS "; pmu-selftests runs them, and pmu is here too.\n"
	     "To end the guest, exit or type Ctrl-A X.");
	fflush(stdout);
	shell = must_fork();
	if (!shell) {
		take_terminal();
		execl(BUSYBOX, "sh", NULL);
		_exit(127);
	}
	while (wait(NULL) != shell)
		;
	tcdrain(STDOUT_FILENO);
	/* With -no-reboot, QEMU exits. Not every kernel can power off. */
	reboot(RB_AUTOBOOT);
}

/* Returns whether there was any. */
static bool relay_output(int fd, int timeout_ms)
{
	unsigned char bytes[256];
	char text[3 * sizeof(bytes) + 1], *end = text;
	ssize_t got;

	if (poll(&(struct pollfd) { fd, POLLIN }, 1, timeout_ms) <= 0)
		return false;
	got = read(fd, bytes, sizeof(bytes));
	for (ssize_t i = 0; i < got; i++) {
		if (bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != OUTPUT_ESCAPE)
			*end++ = (char)bytes[i];
		else
			end += sprintf(end, "%c%02x", OUTPUT_ESCAPE, bytes[i]);
	}
	*end = '\0';
	send_record(RECORD_OUTPUT, text);
	return got > 0;
}

void shell_run_commands(void)
{
	int output[2], status;
	char text[16];
	pid_t shell;

	set_up();
	if (pipe2(output, O_CLOEXEC))
		die("cannot make a pipe: %s", strerror(errno));
	send_record(RECORD_BEGIN, GUEST_MAGIC);
	shell = must_fork();
	if (!shell) {
		must(freopen("/dev/null", "r", stdin));
		dup2(output[1], STDOUT_FILENO);
		dup2(output[1], STDERR_FILENO);
		execl(BUSYBOX, "sh", "/" GUEST_COMMANDS, NULL);
		_exit(127);
	}
	/* The shell's exit is the end: a job in the background may hold the pipe for ever. */
	while (waitpid(-1, &status, WNOHANG) != shell)
		relay_output(output[0], POLL_MS);
	kill(-1, SIGKILL);
	while (relay_output(output[0], 0))
		;
	snprintf(text, sizeof(text), "%d",
		 WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
	send_record(RECORD_EXIT, text);
}
