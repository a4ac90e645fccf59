// SPDX-License-Identifier: GPL-2.0
/* An inherited uprobe misses the calls of a task that has swapped contexts. Run it as root. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILDREN 10

/* The linker's name for the address at which the file begins. */
extern char __executable_start[];

static int open_event(struct perf_event_attr *attr)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, attr, 0, -1, -1, 0);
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

static __attribute__((noinline)) void probed(void)
{
	__asm__ volatile("nop");
}

static unsigned long long count_calls(struct perf_event_attr *attr)
{
	unsigned long long count;
	int fd = open_event(attr);

	for (int i = 0; i < CHILDREN; i++) {
		/* The switch from the parent straight to the child swaps their contexts. */
		if (!fork()) {
			probed();
			_exit(0);
		}
		if (wait(NULL) < 0)
			err(2, "wait");
	}
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(2, "read");
	close(fd);
	return count;
}

int main(void)
{
	struct perf_event_attr dummy = { .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY };
	struct perf_event_attr attr = {
		.uprobe_path = (unsigned long)"/proc/self/exe",
		.probe_offset = (char *)probed - __executable_start,
		.inherit = 1,
	};
	FILE *file = fopen("/sys/bus/event_source/devices/uprobe/type", "r");
	unsigned long long swapped, unswapped;
	char type[16];

	if (!file || !fgets(type, sizeof(type), file))
		err(2, "the uprobe PMU");
	fclose(file);
	attr.type = atoi(type);
	stay_on_this_cpu();
	swapped = count_calls(&attr);
	/* An event that is not inherited prevents the swap. */
	open_event(&dummy);
	unswapped = count_calls(&attr);
	printf("got: %llu calls with context swaps, %llu without\n", swapped, unswapped);
	printf("expected: %d both times\n", CHILDREN);
	return swapped != CHILDREN || unswapped != CHILDREN;
}
