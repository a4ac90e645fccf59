// SPDX-License-Identifier: GPL-2.0
/* Closing a disabled leader adds the time that it was disabled to its sibling's time_enabled. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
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
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
	};
	struct {
		unsigned long long value, enabled, running;
	} got;
	int leader = open_event(&attr, -1), sibling;

	attr.disabled = 0;
	sibling = open_event(&attr, leader);
	spin(50000000);
	close(leader);
	if (read(sibling, &got, sizeof(got)) != sizeof(got))
		err(2, "read");
	printf("got: enabled %llu ns, after 50 ms under a disabled leader\n", got.enabled);
	printf("expected: only the microseconds since the close\n");
	return got.enabled > 25000000;
}
