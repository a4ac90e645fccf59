// SPDX-License-Identifier: GPL-2.0
/* Once an inherited group that is too large for the PMU is enabled, fork() fails with EINVAL. */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_MEMBERS 40

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.disabled = 1,
		.inherit = 1,
		.exclude_kernel = 1,
	};
	int leader = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0), members = 1;
	pid_t child;

	if (leader < 0)
		err(2, "perf_event_open");
	while (members < MAX_MEMBERS && syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0) >= 0)
		members++;
	if (ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP))
		err(2, "PERF_EVENT_IOC_ENABLE");
	child = fork();
	if (!child)
		_exit(0);
	printf("got: fork() with a group of %d: %s\n", members, strerror(child < 0 ? errno : 0));
	printf("expected: %s\n", strerror(0));
	return child < 0;
}
