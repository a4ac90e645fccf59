// SPDX-License-Identifier: GPL-2.0
/* Uses nothing that a minimal kernel can lack: no signalfd, timerfd, epoll or alarm(). */
#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/base/clock.h"
#include "lib/base/procfs.h"
#include "lib/case/limits.h"
#include "lib/fixture/sample_rate.h"
#include "lib/harness/process.h"
#include "lib/harness/stopped.h"
#include "pmu/file.h"

/* How long a process gets to act on a signal. After SIGKILL, it is then stuck in the kernel. */
#define GRACE (2 * SEC)
/* The shortest time between two looks for a stopped task, and the least delay that is a stop. */
#define STOP_POLL (100 * MSEC)
/* A case that nobody continues must not hang a CI for ever. */
#define MAX_STOPPED (900 * SEC)

static const int handled_signals[] = { SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM };
static sigset_t waiting_mask;
/* Those that we handle, or inherited as ignored. */
static sigset_t changed_signals;
static volatile sig_atomic_t interrupt;
/* Those that SIGKILL did not end. Each is reported, and waited for, only once. */
static pid_t *stuck;
static size_t stuck_count;

static void note_signal(int signal)
{
	if (signal != SIGCHLD)
		interrupt = signal;
}

static void find_ignored_signals(void)
{
	struct sigaction old;

	for (int number = 1; number < NSIG; number++)
		if (!sigaction(number, NULL, &old) && old.sa_handler == SIG_IGN)
			sigaddset(&changed_signals, number);
}

void process_supervise(void)
{
	struct sigaction action = { .sa_handler = note_signal };
	sigset_t blocked;

	limits_reset();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	sigemptyset(&waiting_mask);
	sigemptyset(&blocked);
	find_ignored_signals();
	for (size_t i = 0; i < ARRAY_SIZE(handled_signals); i++) {
		/* nohup */
		if (handled_signals[i] == SIGHUP && sigismember(&changed_signals, SIGHUP))
			continue;
		sigaddset(&changed_signals, handled_signals[i]);
		sigaddset(&blocked, handled_signals[i]);
		sigaction(handled_signals[i], &action, NULL);
	}
	sigprocmask(SIG_SETMASK, &blocked, NULL);
}

/* Signals are unblocked only here, so none is missed between a check and the wait. */
static void await(int fd, u64 ns)
{
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };
	struct timespec timeout = timespec_from_ns(ns);

	ppoll(&pollfd, 1, &timeout, &waiting_mask);
}

void process_obey_interrupt(void)
{
	await(-1, 0);
	if (!interrupt)
		return;
	sample_rate_restore();
	signal(interrupt, SIG_DFL);
	sigprocmask(SIG_SETMASK, &waiting_mask, NULL);
	raise(interrupt);
	_exit(128 + interrupt);
}

static void reset_changed_signals(void)
{
	for (int number = 1; number < NSIG; number++)
		if (sigismember(&changed_signals, number) > 0)
			signal(number, SIG_DFL);
	sigprocmask(SIG_SETMASK, &waiting_mask, NULL);
}

void process_reset_signals(void)
{
	find_ignored_signals();
	reset_changed_signals();
}

static void become_supervised(int pipe_ends[2])
{
	int null = open("/dev/null", O_RDONLY);

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (null > STDIN_FILENO) {
		dup2(null, STDIN_FILENO);
		close(null);
	}
	dup2(pipe_ends[1], STDOUT_FILENO);
	dup2(pipe_ends[1], STDERR_FILENO);
	close(pipe_ends[0]);
	close(pipe_ends[1]);
	reset_changed_signals();
}

pid_t process_fork(struct process *process)
{
	int pipe_ends[2];
	pid_t pid;

	fflush(NULL);
	if (pipe2(pipe_ends, O_CLOEXEC))
		return -1;
	pid = fork();
	if (pid < 0) {
		close(pipe_ends[0]);
		close(pipe_ends[1]);
		return -1;
	}
	if (!pid) {
		become_supervised(pipe_ends);
		return 0;
	}
	setpgid(pid, pid);
	close(pipe_ends[1]);
	fcntl(pipe_ends[0], F_SETFL, O_NONBLOCK);
	*process = (struct process) { .pid = pid, .output = pipe_ends[0] };
	return pid;
}

static bool has_ended(struct process *process)
{
	if (!process->ended)
		process->ended = waitpid(process->pid, &process->status, WNOHANG) == process->pid;
	return process->ended;
}

/*
 * Waits for up to half of the time that is left. A look into /proc can disturb a measurement, so a
 * case that ends in good time never sees one.
 */
static void await_output(struct process *process, int fd, u64 left)
{
	u64 ns = MIN(left, MAX(left / 2, STOP_POLL)), start = wall_ns(), waited, stopped_ns = 0;
	bool was_stopped = process->was_stopped;

	await(fd, ns);
	waited = wall_ns() - start;
	process->was_stopped =
		waited >= ns && (was_stopped || ns >= STOP_POLL) && has_stopped_task(process->pid);
	if (was_stopped || process->was_stopped || waited > ns + STOP_POLL)
		stopped_ns = waited;
	process->stopped_ns = MIN(process->stopped_ns + stopped_ns, MAX_STOPPED);
}

int process_read_byte(struct process *process, u64 deadline)
{
	if (deadline != process->deadline)
		process->stopped_ns = 0;
	process->deadline = deadline;
	while (process->next == process->filled) {
		/* In this order, so that the last output of a process that has ended is seen. */
		bool ended = has_ended(process);
		ssize_t got = read(process->output, process->buffer, sizeof(process->buffer));
		u64 left = saturating_sub(deadline + process->stopped_ns, wall_ns());

		if (got <= 0 && ended)
			return PROCESS_ENDED;
		if (got > 0) {
			process->next = 0;
			process->filled = got;
		}
		/* Pending output extends the deadline once, as we may have been stopped. */
		if (!left && (got <= 0 || process->was_late))
			return ended ? PROCESS_ENDED : PROCESS_TIMEOUT;
		process->was_late = !left && !ended;
		if (got > 0)
			await(-1, 0);
		else
			await_output(process, got < 0 ? process->output : -1, left);
		if (interrupt)
			return PROCESS_INTERRUPTED;
	}
	return process->buffer[process->next++];
}

bool line_add(struct line *line, unsigned char byte)
{
	if (byte == '\r')
		return false;
	if (byte != '\n')
		line->text[line->length++] = iscntrl(byte) && byte != '\t' ? '?' : (char)byte;
	if (byte != '\n' && line->length < sizeof(line->text) - 1)
		return false;
	line->text[line->length] = '\0';
	line->length = 0;
	return true;
}

int process_read_line(struct process *process, struct line *line, u64 deadline)
{
	for (;;) {
		int byte = process_read_byte(process, deadline);

		if (byte == PROCESS_ENDED && line->length)
			byte = '\n';
		if (byte < 0)
			return byte;
		if (line_add(line, byte))
			return 0;
	}
}

static bool is_stuck(pid_t pid)
{
	for (size_t i = 0; i < stuck_count; i++)
		if (stuck[i] == pid)
			return true;
	return false;
}

/* Kills our own children, those that we adopted too. Returns how many there were. */
static int kill_children(bool give_up)
{
	pid_t self = pid_to_procfs(getpid());
	DIR *proc = opendir("/proc");
	struct dirent *entry;
	int count = 0;

	while (proc && (entry = readdir(proc))) {
		pid_t pid = strtol(entry->d_name, NULL, 10);
		long parent;

		if (!pid || pmu_file_read_field(&parent, "PPid", "/proc/%d/status", pid) ||
		    parent != self)
			continue;
		pid = pid_from_procfs(pid);
		if (!pid || is_stuck(pid))
			continue;
		kill(pid, SIGKILL);
		count++;
		if (give_up)
			APPEND(stuck, stuck_count, pid);
	}
	if (proc)
		closedir(proc);
	return count;
}

static bool has_live_children(void)
{
	pid_t pid;

	do
		pid = waitpid(-1, NULL, WNOHANG);
	while (pid > 0);
	return !pid;
}

static void signal_and_wait(struct process *process, int signal)
{
	u64 deadline = wall_ns() + GRACE, now;

	if (has_ended(process))
		return;
	kill(-process->pid, signal);
	while (!has_ended(process) && (now = wall_ns()) < deadline)
		await(-1, deadline - now);
}

bool process_stop_children(pid_t spared)
{
	u64 deadline = wall_ns() + GRACE;
	bool any = false;

	if (spared)
		APPEND(stuck, stuck_count, spared);
	/* As the subreaper we inherit their children, even those in other process groups. */
	while (has_live_children() && kill_children(wall_ns() > deadline)) {
		any = true;
		await(-1, 10 * MSEC);
	}
	return any;
}

bool process_stop(struct process *process, int signal)
{
	close(process->output);
	signal_and_wait(process, signal);
	if (signal != SIGKILL)
		signal_and_wait(process, SIGKILL);
	return process_stop_children(0);
}

const char *process_describe_end(const struct process *process)
{
	static char text[80];

	if (WIFSIGNALED(process->status))
		snprintf(text, sizeof(text), "was killed by signal %d (%s)",
			 WTERMSIG(process->status), strsignal(WTERMSIG(process->status)));
	else
		snprintf(text, sizeof(text), "exited with status %d", WEXITSTATUS(process->status));
	return text;
}
