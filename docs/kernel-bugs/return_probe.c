// SPDX-License-Identifier: GPL-2.0
/* Under a uretprobe, a callchain has the trampoline instead of the caller. Run it as root. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern const char __executable_start[];

static int open_event(struct perf_event_attr *attr)
{
	int fd;

	attr->size = sizeof(*attr);
	fd = syscall(SYS_perf_event_open, attr, 0, -1, -1, 0);
	if (fd < 0)
		err(2, "perf_event_open");
	return fd;
}

/* Asking for its address gives the function a frame, and the calls keep it from being a leaf. */
static __attribute__((noinline)) void *take_a_fault(int fd)
{
	volatile char *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	(void)*page;
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	return __builtin_frame_address(0);
}

static uint64_t sample_the_caller(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
		.disabled = 1,
		.exclude_kernel = 1,
	};
	void *(*volatile function)(int) = take_a_fault;
	int fd = open_event(&attr);
	uint64_t *ring = mmap(NULL, 2 * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

	if (ring == MAP_FAILED)
		err(2, "mmap");
	function(fd);
	/* After the header, nr, PERF_CONTEXT_USER and the sampled IP. */
	return ring[getpagesize() / sizeof(*ring) + 4];
}

int main(void)
{
	struct perf_event_attr probe = {
		.config = 1,
		.uprobe_path = (uintptr_t)"/proc/self/exe",
		.probe_offset = (uintptr_t)take_a_fault - (uintptr_t)__executable_start,
	};
	FILE *file = fopen("/sys/bus/event_source/devices/uprobe/type", "r");
	uint64_t (*volatile sample)(void) = sample_the_caller;
	unsigned long long expected = sample(), seen;
	char type[16];

	if (!file || !fgets(type, sizeof(type), file))
		err(2, "the uprobe PMU");
	fclose(file);
	probe.type = strtoul(type, NULL, 10);
	open_event(&probe);
	seen = sample();
	printf("got: the caller is at %#llx\n", seen);
	printf("expected: %#llx\n", expected);
	return seen != expected;
}
