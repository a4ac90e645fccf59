// SPDX-License-Identifier: GPL-2.0
/*
 * On RISC-V a throttled event keeps overflowing.
 * It needs a core PMU, and kernel.perf_event_max_sample_rate=1000.
 */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RING_BYTES (256 * 1024)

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
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 100000,
		.disabled = 1,
	};
	long page = getpagesize();
	int fd = open_event(&attr), throttled = 0, late = 0, max_late = -1;
	struct perf_event_mmap_page *ring =
		mmap(NULL, page + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct perf_event_header *record;

	if (ring == MAP_FAILED || ioctl(fd, PERF_EVENT_IOC_ENABLE, 0))
		err(2, "setting up");
	for (volatile int i = 0; i < 10000000; i++)
		;
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	for (size_t at = 0; at < ring->data_head; at += record->size) {
		record = (void *)((char *)ring + page + at);
		if (record->type == PERF_RECORD_THROTTLE)
			throttled = 1;
		if (record->type == PERF_RECORD_UNTHROTTLE)
			throttled = late = 0;
		late += throttled && record->type == PERF_RECORD_SAMPLE;
		if (throttled && late > max_late)
			max_late = late;
	}
	if (max_late < 0)
		errx(2, "the event was never throttled");
	printf("got: up to %d samples between THROTTLE and UNTHROTTLE\n", max_late);
	printf("expected: at most 1, of the overflow that was throttled\n");
	return max_late > 1;
}
