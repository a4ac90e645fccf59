// SPDX-License-Identifier: GPL-2.0
/*
 * After PERF_EVENT_IOC_RESET a read in user space is off by the counter's range.
 * It needs a core PMU, and on arm64 kernel.perf_user_access=1.
 */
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

static unsigned long long read_counter(unsigned int index)
{
#if defined(__x86_64__)
	return __builtin_ia32_rdpmc(index - 1);
#elif defined(__aarch64__)
	unsigned long long raw;

	if (index != 32)
		errx(2, "another event has the cycle counter");
	__asm__ volatile("mrs %0, pmccntr_el0" : "=r"(raw));
	return raw;
#else
	errx(2, "cannot read counter %u on this architecture", index);
#endif
}

/* As the comment on struct perf_event_mmap_page prescribes. */
static long long read_user(volatile struct perf_event_mmap_page *page)
{
	unsigned int lock, index, unused;
	long long count;

	do {
		lock = page->lock;
		index = page->index;
		if (!page->cap_user_rdpmc || !index)
			errx(2, "the kernel offers no counter to user space");
		unused = 64 - page->pmc_width;
		count = page->offset + ((long long)(read_counter(index) << unused) >> unused);
	} while (page->lock != lock);
	return count;
}

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
#ifdef __aarch64__
		.config1 = 2, /* the PMU's "rdpmc" term */
#endif
	};
	int fd = open_event(&attr);
	void *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	long long before, after, count;

	if (page == MAP_FAILED)
		err(2, "mmap");
	before = read_user(page);
	if (ioctl(fd, PERF_EVENT_IOC_RESET, 0))
		err(2, "RESET");
	after = read_user(page);
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(2, "read");
	printf("got: %lld in user space before RESET, %lld after it\n", before, after);
	printf("expected: 0 to %lld after it, which read(2) then gave\n", count);
	return after < 0 || after > count;
}
