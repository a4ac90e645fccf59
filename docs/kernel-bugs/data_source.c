// SPDX-License-Identifier: GPL-2.0
/* The default data_src has mem_lvl_num 0, which is not a PERF_MEM_LVLNUM_* value. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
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

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_DATA_SRC,
	};
	long page = getpagesize();
	volatile char *fresh =
		mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int fd = open_event(&attr);
	char *ring = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	volatile struct {
		struct perf_event_header header;
		union perf_mem_data_src source;
	} *sample = (void *)(ring + page);

	if (fresh == MAP_FAILED || ring == MAP_FAILED)
		err(2, "mmap");
	*fresh = 1;
	if (sample->header.type != PERF_RECORD_SAMPLE)
		errx(2, "no sample");
	printf("got: mem_lvl_num %d for a page fault\n", (int)sample->source.mem_lvl_num);
	printf("expected: %d, PERF_MEM_LVLNUM_NA\n", PERF_MEM_LVLNUM_NA);
	return sample->source.mem_lvl_num != PERF_MEM_LVLNUM_NA;
}
