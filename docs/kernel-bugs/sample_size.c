// SPDX-License-Identifier: GPL-2.0
/* The maximum sample_stack_user plus PERF_SAMPLE_REGS_INTR overflows the 16-bit header.size. */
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
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR,
		.sample_stack_user = 65528,
		.sample_regs_intr = 1,
		.disabled = 1,
	};
	/* The dump stops at TASK_SIZE, so keep the stack pointer 64 KiB from there. */
	volatile char depth[65536] __attribute__((unused));
	long page = getpagesize();
	volatile char *fresh =
		mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int fd = open_event(&attr);
	char *ring = mmap(NULL, page + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct perf_event_header *header = (void *)(ring + page);

	if (fresh == MAP_FAILED || ring == MAP_FAILED)
		err(2, "mmap");
	depth[0] = 1;
	if (ioctl(fd, PERF_EVENT_IOC_REFRESH, 1))
		err(2, "REFRESH");
	*fresh = 1;
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	if (header->type != PERF_RECORD_SAMPLE)
		errx(2, "no sample");
	printf("got: a sample whose header.size is %u\n", header->size);
	printf("expected: nearly 65536, with the stack truncated to fit\n");
	return header->size < 65000;
}
