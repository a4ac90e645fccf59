// SPDX-License-Identifier: GPL-2.0
/* A hardware sibling puts a software leader back into the state in which it was opened. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_event(struct perf_event_attr attr, int group_fd)
{
	int fd;

	attr.size = sizeof(attr);
	attr.exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, group_fd, 0);
	if (fd < 0)
		err(2, "perf_event_open");
	return fd;
}

int main(void)
{
	const struct perf_event_attr task_clock = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.disabled = 1,
	};
	const struct perf_event_attr cycles = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
	};
	int leader = open_event(task_clock, -1);
	unsigned long long before, after;

	if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0))
		err(2, "PERF_EVENT_IOC_ENABLE");
	open_event(cycles, leader);
	if (read(leader, &before, sizeof(before)) < 0 || read(leader, &after, sizeof(after)) < 0)
		err(2, "read");
	printf("got: the enabled leader counted %llu ns between two reads\n", after - before);
	printf("expected: more than 0\n");
	return after == before;
}
