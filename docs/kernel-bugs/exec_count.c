// SPDX-License-Identifier: GPL-2.0
/* remove_on_exec drops what an inherited event has counted since its last context switch. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHILDREN 10
#define SPIN_NS 500000ULL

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

static unsigned long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	struct perf_event_attr dummy = { .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY };
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.inherit = 1,
		.remove_on_exec = 1,
	};
	unsigned long long count, own;
	int fd, own_fd;

	if (argc > 1)
		return 0;
	/* It is not inherited, and so prevents context swaps. */
	open_event(&dummy);
	fd = open_event(&attr);
	attr.inherit = 0;
	own_fd = open_event(&attr);
	for (int i = 0; i < CHILDREN; i++) {
		if (!fork()) {
			for (unsigned long long start = now_ns(); now_ns() - start < SPIN_NS;)
				;
			_exit(execl("/proc/self/exe", argv[0], "child", NULL));
		}
		if (wait(NULL) < 0)
			err(2, "wait");
	}
	if (read(own_fd, &own, sizeof(own)) < 0 || read(fd, &count, sizeof(count)) < 0)
		err(2, "read");
	printf("got: %llu ns of task-clock from the children\n", count - own);
	printf("expected: at least %llu\n", CHILDREN * SPIN_NS);
	return count - own < CHILDREN * SPIN_NS / 2;
}
