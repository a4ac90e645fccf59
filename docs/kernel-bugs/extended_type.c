// SPDX-License-Identifier: GPL-2.0
/* A hardware event whose extended type is the software PMU opens on a core PMU, if there is one. */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.exclude_kernel = 1,
	};
	int fd;

	if (syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0)
		err(2, "plain cycles");
	attr.config |= (unsigned long long)PERF_TYPE_SOFTWARE << PERF_PMU_TYPE_SHIFT;
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	printf("got: %s, for the software PMU's cycles\n", fd < 0 ? strerror(errno) : "success");
	printf("expected: %s\n", strerror(ENOENT));
	return fd >= 0;
}
