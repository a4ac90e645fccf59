// SPDX-License-Identifier: GPL-2.0
/* With inherit_stat, a child that exits after a context swap writes no PERF_RECORD_READ. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILDREN 20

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

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
	};
	int cpu = stay_on_this_cpu(), records = 0;
	long page = getpagesize();

	attr.inherit = 1;
	attr.inherit_stat = 1;
	for (int i = 0; i < CHILDREN; i++) {
		int fd = open_event(&attr, cpu);
		char *ring = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

		if (ring == MAP_FAILED)
			err(2, "mmap");
		/* The switch from the parent straight to the child swaps their contexts. */
		if (!fork())
			_exit(0);
		if (wait(NULL) < 0)
			err(2, "wait");
		records += ((struct perf_event_header *)(ring + page))->type == PERF_RECORD_READ;
		munmap(ring, 2 * page);
		close(fd);
	}
	printf("got: %d READ records from %d children\n", records, CHILDREN);
	printf("expected: %d\n", CHILDREN);
	return records != CHILDREN;
}
