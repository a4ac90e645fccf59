// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_PHYS_ADDR and PERF_SAMPLE_DATA_PAGE_SIZE describe the page at the data address. */
#include <fcntl.h>
#include <glob.h>
#include <linux/hw_breakpoint.h>
#include <sys/mman.h>

#include "lib/test.h"
#include "pmu/file.h"

#define PFN_BITS 55
#define OFFSET 8
/* Larger ones can seldom be had after the boot. */
#define MAX_HUGE_BYTES (32L << 20)

FIXTURE(memory)
{
	struct event e;
	struct ring ring;
	struct record record;
};

/* Use a watchpoint: unlike at a page fault, the page is present when it fires. */
FIXTURE_SETUP(memory)
{
	if (!ARCH_REPORTS_PAGE_SIZES)
		case_skip("this architecture cannot walk page tables in an interrupt");
	event_init_sampler(&self->e, &source_watchpoint, 0);
	self->e.attr.sample_period = 1;
	self->e.attr.bp_addr += OFFSET;
}

FIXTURE_TEARDOWN(memory)
{
}

static const struct record_sample *sample_a_store(FIXTURE_DATA(memory) * self, u64 fields)
{
	self->e.attr.sample_type = fields;
	self->e.attr.disabled = 0;
	watched_word()[0] = 1;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
	watched_word()[OFFSET / sizeof(int)] = 1;
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a store generates a sample");
	return &self->record.sample;
}

TEST_F(memory, page_size)
{
	const struct record_sample *sample =
		sample_a_store(self, PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_PAGE_SIZE);

	EXPECT_VALUE(sample->addr, self->e.attr.bp_addr, "PERF_SAMPLE_ADDR is bp_addr");
	EXPECT_VALUE(sample->data_page_size, getpagesize(),
		     "PERF_SAMPLE_DATA_PAGE_SIZE is the page size");
}

/* 0 without CONFIG_PROC_PAGE_MONITOR or privilege. */
static u64 pfn_of(uintptr_t address)
{
	int map = open("/proc/self/pagemap", O_RDONLY);
	u64 entry = 0;

	if (map >= 0)
		ASSERT_OK(pread(map, &entry, sizeof(entry),
				(off_t)(address / getpagesize() * sizeof(entry))));
	return entry & ((1ULL << PFN_BITS) - 1);
}

TEST_F(memory, physical_address)
{
	u64 address, pfn;

	REQUIRE(kernel_counting);
	pfn = pfn_of(self->e.attr.bp_addr);
	address = sample_a_store(self, PERF_SAMPLE_PHYS_ADDR)->physical_addr;
	if (pfn_of(self->e.attr.bp_addr) != pfn)
		case_too_noisy("/proc/self/pagemap shows that the page was migrated");
	EXPECT_VALUE(address % getpagesize(), OFFSET, "phys_addr keeps the page offset");
	EXPECT_THAT(address != self->e.attr.bp_addr, "phys_addr is not the virtual address");
	if (pfn)
		EXPECT_VALUE(address / getpagesize(), pfn,
			     "phys_addr matches the PFN in /proc/self/pagemap");
}

TEST_F(memory, of_a_read_only_page)
{
	volatile unsigned int *word = watched_word() + OFFSET / sizeof(int);

	REQUIRE(kernel_counting);
	self->e.attr.bp_type = HW_BREAKPOINT_RW;
	sample_a_store(self, PERF_SAMPLE_PHYS_ADDR);
	ASSERT_OK(mprotect((void *)watched_word(), getpagesize(), PROT_READ));
	(void)*word;
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a load generates a sample");
	EXPECT_VALUE(self->record.sample.physical_addr % getpagesize(), OFFSET,
		     "phys_addr is reported for a read-only page");
}

/* The store goes to the last small page, whose address is not that of the huge one. */
static void expect_huge_page(FIXTURE_DATA(memory) * self, char *start, long size)
{
	volatile unsigned int *word = (void *)(start + size - getpagesize() + OFFSET);
	const struct record_sample *sample = &self->record.sample;

	self->e.attr.sample_type = PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_DATA_PAGE_SIZE;
	self->e.attr.bp_addr = (uintptr_t)word;
	self->e.attr.disabled = 0;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
	*word = 1;
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a store generates a sample");
	EXPECT_VALUE(sample->data_page_size, size, "PERF_SAMPLE_DATA_PAGE_SIZE is the huge page's");
	EXPECT_VALUE(sample->physical_addr % size, size - getpagesize() + OFFSET,
		     "phys_addr keeps the offset in a huge page");
	ring_unmap(&self->ring);
	event_close(&self->e);
}

TEST_F(memory, of_a_transparent_huge_page)
{
	long size, before, after;
	char *start;

	REQUIRE(kernel_counting);
	if (pmu_file_read_number(&size, "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size") ||
	    size > MAX_HUGE_BYTES ||
	    pmu_file_read_field(&before, "AnonHugePages", "/proc/self/smaps_rollup"))
		case_skip("needs CONFIG_TRANSPARENT_HUGEPAGE, with huge pages of at most 32 MB");
	start = (char *)ASSERT_OK(
		mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	start += -(uintptr_t)start % size;
	ASSERT_OK(madvise(start, size, MADV_HUGEPAGE));
	*(volatile char *)start = 1;
	ASSERT_OK(pmu_file_read_field(&after, "AnonHugePages", "/proc/self/smaps_rollup"));
	if (after == before)
		case_skip("got no transparent huge page: enable them, or free some memory");
	expect_huge_page(self, start, size);
}

/* Some kernels refuse each write for a gigantic size, and so would refuse the undo. */
static bool allow_a_surplus_page(const char *path)
{
	char now[32];

	return !pmu_file_read(now, sizeof(now), "%s", path) && !system_write(path, now) &&
	       !system_set(path, "1");
}

/* On arm64, some sizes are contiguous entries of a page table. */
TEST_F(memory, of_each_hugetlb_size)
{
	glob_t pools;

	REQUIRE(intrusive);
	if (glob("/sys/kernel/mm/hugepages/hugepages-*kB/nr_overcommit_hugepages", 0, NULL, &pools))
		case_skip("needs CONFIG_HUGETLBFS");
	for (size_t i = 0; i < pools.gl_pathc; i++) {
		long size = 1024 * strtol(strchr(pools.gl_pathv[i], '-') + 1, NULL, 10);
		int flags = MAP_HUGETLB | __builtin_ctzl(size) << MAP_HUGE_SHIFT;
		char *start;

		if (size > MAX_HUGE_BYTES || !allow_a_surplus_page(pools.gl_pathv[i]))
			continue;
		start = mmap(NULL, size, PROT_READ | PROT_WRITE,
			     flags | MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
		if (start == MAP_FAILED)
			continue;
		expect_huge_page(self, start, size);
		munmap(start, size);
	}
	globfree(&pools);
	if (self->record.header.type != PERF_RECORD_SAMPLE)
		case_skip("got no huge page: free some memory");
}

TEST_HARNESS_MAIN
