// SPDX-License-Identifier: GPL-2.0
/* A software sibling on a different PMU from its leader is not scheduled in when enabled. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int open_event(struct perf_event_attr *attr, int group)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, attr, 0, -1, group, 0);
	if (fd < 0)
		err(2, "perf_event_open");
	return fd;
}

static void spin(long ns)
{
	clock_t end = clock() + ns / (1000000000 / CLOCKS_PER_SEC);

	while (clock() < end)
		;
}

int main(void)
{
	struct perf_event_attr faults = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
	};
	struct perf_event_attr task_clock = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
	};
	struct {
		unsigned long long value, enabled, running;
	} got;
	int sibling = open_event(&task_clock, open_event(&faults, -1));

	if (ioctl(sibling, PERF_EVENT_IOC_ENABLE, 0))
		err(2, "ENABLE");
	spin(100000);
	if (read(sibling, &got, sizeof(got)) != sizeof(got))
		err(2, "read");
	printf("got: value %llu, enabled %llu ns, running %llu ns\n", got.value, got.enabled,
	       got.running);
	printf("expected: running equal to enabled\n");
	return got.running != got.enabled;
}
