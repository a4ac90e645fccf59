// SPDX-License-Identifier: GPL-2.0
/* An inherited event that is inactive when the child exits loses its time_enabled. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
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

static void spin(long ns)
{
	clock_t end = clock() + ns / (1000000000 / CLOCKS_PER_SEC);

	while (clock() < end)
		;
}

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	struct {
		unsigned long long value, enabled, running;
	} got;
	int other_cpu = !stay_on_this_cpu(), fd;

	/* An event that is not inherited keeps parent and child from swapping contexts. */
	open_event(&attr, -1);
	attr.inherit = 1;
	fd = open_event(&attr, other_cpu);
	if (!fork()) {
		spin(50000000);
		_exit(0);
	}
	if (wait(NULL) < 0)
		err(2, "wait");
	if (read(fd, &got, sizeof(got)) != sizeof(got))
		err(2, "read");
	printf("got: enabled %llu ns, after a child has run for 50 ms\n", got.enabled);
	printf("expected: about 50000000 ns\n");
	return got.enabled < 25000000;
}
