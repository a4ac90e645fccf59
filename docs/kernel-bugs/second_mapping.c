// SPDX-License-Identifier: GPL-2.0
/*
 * Each second mmap() of a ring buffer leaks its size from the user's perf_event_mlock_kb. The leak
 * lasts while the user has a process, so run this as root: it changes to an unused user.
 */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNUSED_UID 54321
#define PAGES 65

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = 1,
	};
	/* Well beyond the default of 516 KiB for each CPU. */
	long round, rounds = 8 * sysconf(_SC_NPROCESSORS_ONLN);
	size_t size = (size_t)(getpagesize() > 4096 ? 3 : PAGES) * getpagesize();
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

	if (fd < 0 || setrlimit(RLIMIT_MEMLOCK, &(struct rlimit) { 0, 0 }) || setuid(UNUSED_UID))
		err(2, "opening the event and changing the user");
	for (round = 0; round < rounds; round++) {
		void *first = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
		void *second = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);

		if (first == MAP_FAILED || second == MAP_FAILED)
			break;
		munmap(first, size);
		munmap(second, size);
	}
	printf("got: %ld rounds\n", round);
	printf("expected: %ld rounds\n", rounds);
	return round != rounds;
}
