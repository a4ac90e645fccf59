// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_SET_OUTPUT treats a compat task's -1 as a file descriptor. Build for 32 bits. */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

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

int main(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY };
	int failed = ioctl(open_event(&attr), PERF_EVENT_IOC_SET_OUTPUT, -1L);

	printf("got: %s for SET_OUTPUT -1 in a %zu-bit program\n",
	       failed ? strerror(errno) : "success", 8 * sizeof(long));
	printf("expected: success\n");
	return failed != 0;
}
