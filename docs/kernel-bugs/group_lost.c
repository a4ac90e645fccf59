// SPDX-License-Identifier: GPL-2.0
/* A group read reports an inherited event's PERF_FORMAT_LOST count, 0, instead of the parent's. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_event(struct perf_event_attr *attr, int cpu)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, attr, 0, cpu, -1, 0);
	if (fd < 0)
		err(2, "perf_event_open");
	return fd;
}

static int stay_on_this_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(2, "sched_setaffinity");
	return cpu;
}

static unsigned long long read_lost(int fd)
{
	struct {
		unsigned long long members, value, lost;
	} got;

	if (read(fd, &got, sizeof(got)) != sizeof(got))
		err(2, "read");
	return got.lost;
}

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_LOST,
		.comm = 1,
		.inherit = 1,
	};
	int fd = open_event(&attr, stay_on_this_cpu());
	unsigned long long before, after;
	pid_t child;

	if (mmap(NULL, 2 * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) ==
		    MAP_FAILED ||
	    ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 1))
		err(2, "setting up");
	/* A paused ring buffer loses the COMM record. */
	prctl(PR_SET_NAME, "renamed");
	before = read_lost(fd);
	child = fork();
	if (child < 0)
		err(2, "fork");
	if (!child)
		_exit(pause());
	after = read_lost(fd);
	kill(child, SIGKILL);
	wait(NULL);
	printf("got: %llu lost before a fork, %llu after it\n", before, after);
	printf("expected: no fewer after it\n");
	return after < before;
}
