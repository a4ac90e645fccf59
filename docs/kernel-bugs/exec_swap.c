// SPDX-License-Identifier: GPL-2.0
/* A child's exec() after a context swap clears enable_on_exec for all later children. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILDREN 20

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

static void stay_on_this_cpu(void)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(sched_getcpu(), &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(2, "sched_setaffinity");
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
	};
	unsigned long long before = 0, count;
	int fd, counted = 0;

	if (argc > 1)
		return 0;
	stay_on_this_cpu();
	fd = open_event(&attr);
	for (int i = 0; i < CHILDREN; i++) {
		/* The switch from the parent straight to the child swaps their contexts. */
		if (!fork())
			_exit(execl("/proc/self/exe", argv[0], "child", NULL));
		if (wait(NULL) < 0 || read(fd, &count, sizeof(count)) != sizeof(count))
			err(2, "wait and read");
		counted += count > before;
		before = count;
	}
	printf("got: %d of %d children counted after their exec\n", counted, CHILDREN);
	printf("expected: %d\n", CHILDREN);
	return counted != CHILDREN;
}
