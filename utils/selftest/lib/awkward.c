// SPDX-License-Identifier: GPL-2.0
/* awkward CONDITION COMMAND...: runs a command in a state that no shell can set up. */
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib/base/util.h"
#include "pmu/capacity.h"

#define NOBODY 65534

/* As a container's runtime does. */
static int filter_perf(int error)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(steps), steps };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

/* The event stays open for as long as the command runs. */
static int keep_event(struct event *e, pid_t pid, int cpu)
{
	return event_open_with_options(e, pid, cpu, -1) || fcntl(e->fd, F_SETFD, 0);
}

/* Pinned, this is what the NMI watchdog does; else it is perf stat -a. */
static int count_on_each_cpu(u64 config, bool pinned)
{
	struct event e;

	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		event_init_opts(&e, config, PERF_TYPE_HARDWARE, "other");
		e.attr.pinned = pinned;
		if (keep_event(&e, -1, cpu))
			return -1;
	}
	return 0;
}

/* As a monitoring agent that takes every counter. */
static int hold_all_counters(void)
{
	for (int i = 0; i < MOST_COUNTERS; i++)
		if (count_on_each_cpu(PERF_COUNT_HW_CPU_CYCLES, true))
			return -1;
	return 0;
}

/* As an agent, or perf stat -a, that leaves some counters free. */
static int hold_some_counters(bool pinned)
{
	return count_on_each_cpu(PERF_COUNT_HW_CPU_CYCLES, pinned) ||
	       count_on_each_cpu(PERF_COUNT_HW_INSTRUCTIONS, pinned) ||
	       count_on_each_cpu(PERF_COUNT_HW_INSTRUCTIONS, pinned);
}

/* As perf stat COMMAND. */
static int count_the_command(void)
{
	struct event e;

	event_init_opts(&e, PERF_COUNT_SW_TASK_CLOCK, PERF_TYPE_SOFTWARE, "other");
	e.attr.inherit = 1;
	e.attr.exclude_kernel = 1;
	return keep_event(&e, 0, -1);
}

static int become_nobody(void)
{
	return !geteuid() && (setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY));
}

static int shrink_pipe(void)
{
	return fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 4096) < 0 ||
	       fcntl(STDOUT_FILENO, F_SETFL, O_NONBLOCK);
}

static int set_up(const char *condition)
{
	if (!strcmp(condition, "seccomp-eperm"))
		return filter_perf(EPERM);
	if (!strcmp(condition, "seccomp-enosys"))
		return filter_perf(ENOSYS);
	if (!strcmp(condition, "seccomp-einval"))
		return filter_perf(EINVAL);
	if (!strcmp(condition, "watchdog"))
		return count_on_each_cpu(PERF_COUNT_HW_INSTRUCTIONS, true);
	if (!strcmp(condition, "perf-stat-all"))
		return count_on_each_cpu(PERF_COUNT_HW_INSTRUCTIONS, false);
	if (!strcmp(condition, "agent"))
		return hold_all_counters();
	if (!strcmp(condition, "some-pinned"))
		return hold_some_counters(true);
	if (!strcmp(condition, "some-flexible"))
		return hold_some_counters(false);
	if (!strcmp(condition, "perf-stat"))
		return count_the_command();
	if (!strcmp(condition, "fifo"))
		return sched_setscheduler(0, SCHED_FIFO,
					  &(struct sched_param) { .sched_priority = 50 });
	if (!strcmp(condition, "nobody"))
		return become_nobody();
	if (!strcmp(condition, "nonblocking-pipe"))
		return shrink_pipe();
	die("unknown condition '%s'", condition);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		die("needs a condition and a command");
	if (!set_up(argv[1]))
		execvp(argv[2], argv + 2);
	die("%s %s: %s", argv[1], argv[2], strerror(errno));
}
