// SPDX-License-Identifier: GPL-2.0
/* After PERF_EVENT_IOC_PERIOD an active software event overflows, then keeps the old period. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FAULTS 100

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
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1000000,
	};
	long page = getpagesize();
	volatile char *fresh = mmap(NULL, FAULTS * page, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int fd = open_event(&attr);
	struct perf_event_mmap_page *ring =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	unsigned long long period = 10, samples;

	if (fresh == MAP_FAILED || ring == MAP_FAILED)
		err(2, "mmap");
	madvise((void *)fresh, FAULTS * page, MADV_NOHUGEPAGE);
	if (ioctl(fd, PERF_EVENT_IOC_PERIOD, &period))
		err(2, "PERIOD");
	for (int i = 0; i < FAULTS; i++)
		fresh[i * page] = 1;
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	samples = ring->data_head / sizeof(struct perf_event_header);
	printf("got: %llu samples in %d faults with period %llu\n", samples, FAULTS, period);
	printf("expected: %llu\n", FAULTS / period);
	return samples != FAULTS / period;
}
