// SPDX-License-Identifier: GPL-2.0
/* With inherit_stat, a context swap exchanges the counts of different events. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_CPU (-1)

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

static volatile char untouched[1 << 20];

int main(void)
{
	struct perf_event_attr faults = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.inherit = 1,
		.inherit_stat = 1,
	}, dummy = faults;
	int cpu = stay_on_this_cpu(), dummy_fd;
	unsigned long long count;

	/* The parent lists them as they were opened, a child by CPU. */
	dummy.config = PERF_COUNT_SW_DUMMY;
	dummy_fd = open_event(&dummy, cpu);
	open_event(&faults, NO_CPU);
	untouched[sizeof(untouched) / 2] = 1;
	/* The switch from the parent straight to the child swaps their contexts. */
	if (!fork())
		_exit(0);
	if (wait(NULL) < 0 || read(dummy_fd, &count, sizeof(count)) != sizeof(count))
		err(2, "wait or read");
	printf("got: a dummy event has counted %llu\n", count);
	printf("expected: 0\n");
	return count != 0;
}
