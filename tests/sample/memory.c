// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_PHYS_ADDR and PERF_SAMPLE_DATA_PAGE_SIZE describe the page at the data address. */
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <sys/mman.h>

#include "lib/test.h"

#define PFN_BITS 55
#define OFFSET 8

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

TEST_HARNESS_MAIN
