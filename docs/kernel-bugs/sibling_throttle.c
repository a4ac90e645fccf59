// SPDX-License-Identifier: GPL-2.0
/*
 * The tick does not unthrottle a sibling.
 * It needs high-resolution timers, and kernel.perf_event_max_sample_rate=1000.
 */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define RING_BYTES (64 * 1024)

static int open_clock(unsigned long long period, int leader)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = period,
		.disabled = leader < 0,
	};
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);

	if (fd < 0)
		err(2, "perf_event_open");
	return fd;
}

/* With sample_type 0, a sample is only a header. */
static int samples_in_100_ms(int leader)
{
	long page = getpagesize();
	int fd = open_clock(100000, leader), samples = 0;
	struct perf_event_mmap_page *ring =
		mmap(NULL, page + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	clock_t end = clock() + CLOCKS_PER_SEC / 10;
	struct perf_event_header *record;

	if (ring == MAP_FAILED || ioctl(leader < 0 ? fd : leader, PERF_EVENT_IOC_ENABLE, 0))
		err(2, "setting up");
	while (clock() < end)
		;
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	for (size_t at = 0; at < ring->data_head; at += record->size) {
		record = (void *)((char *)ring + page + at);
		samples += record->type == PERF_RECORD_SAMPLE;
	}
	return samples;
}

int main(void)
{
	int alone = samples_in_100_ms(-1), as_sibling = samples_in_100_ms(open_clock(0, -1));

	if (alone < 50 || alone > 500)
		errx(2, "%d samples: the limit is not 1000 a second", alone);
	printf("got: %d samples of a sibling, %d of an event alone\n", as_sibling, alone);
	printf("expected: about as many\n");
	return as_sibling < alone / 2;
}
