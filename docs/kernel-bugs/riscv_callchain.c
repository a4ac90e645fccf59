// SPDX-License-Identifier: GPL-2.0
/* On RISC-V a user callchain omits the caller of a sampled non-leaf function. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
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

/* Asking for the frame's address gives the function a frame pointer, whatever the flags. */
static __attribute__((noinline)) void *sampled(int fd, void *volatile *fresh)
{
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	*fresh = __builtin_frame_address(0);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	return __builtin_return_address(0);
}

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
		.disabled = 1,
	};
	long page = getpagesize();
	void *fresh = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int fd = open_event(&attr);
	char *ring = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct {
		struct perf_event_header header;
		unsigned long long entries, marker, ip, caller;
	} *sample = (void *)(ring + page);
	unsigned long caller;

	if (fresh == MAP_FAILED || ring == MAP_FAILED)
		err(2, "mmap");
	caller = (unsigned long)sampled(fd, fresh);
	if (sample->header.type != PERF_RECORD_SAMPLE || sample->entries < 3)
		errx(2, "no callchain");
	printf("got: %#llx called from %#llx\n", sample->ip, sample->caller);
	printf("expected: called from %#lx\n", caller);
	return sample->caller != caller;
}
