// SPDX-License-Identifier: GPL-2.0
/* A breakpoint that has reached its PERF_EVENT_IOC_REFRESH limit never counts again. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROUNDS 3

static volatile long long watched;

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
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = HW_BREAKPOINT_W,
		.bp_addr = (unsigned long)&watched,
		.bp_len = sizeof(watched),
		.sample_period = 1,
		.disabled = 1,
	};
	int fd = open_event(&attr);
	unsigned long long count;

	for (int i = 0; i < ROUNDS; i++) {
		if (ioctl(fd, PERF_EVENT_IOC_REFRESH, 1))
			err(2, "REFRESH");
		watched = i;
		/* The kernel disables the event shortly after its last overflow. */
		usleep(10000);
	}
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(2, "read");
	printf("got: count %llu after %d times REFRESH and a store\n", count, ROUNDS);
	printf("expected: %d\n", ROUNDS);
	return count != ROUNDS;
}
