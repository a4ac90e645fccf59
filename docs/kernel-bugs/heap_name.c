// SPDX-License-Identifier: GPL-2.0
/* PERF_RECORD_MMAP calls a part of the heap "//anon", where /proc/self/maps says "[heap]". */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The header, the two ids, the address, the length and the offset. */
#define NAME_OFFSET 40

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = 1,
		.mmap_data = 1,
	};
	long page = getpagesize();
	uintptr_t inside = ((uintptr_t)sbrk(4 * page) + page) & -page;
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	char *ring = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	const char *name;

	if (ring == MAP_FAILED)
		err(2, "opening and mapping the event");
	name = ring + page + ((struct perf_event_mmap_page *)ring)->data_head + NAME_OFFSET;
	if (mprotect((void *)inside, page, PROT_READ))
		err(2, "mprotect");
	printf("got: %s\n", name);
	printf("expected: [heap]\n");
	return strcmp(name, "[heap]") != 0;
}
