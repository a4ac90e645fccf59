// SPDX-License-Identifier: GPL-2.0
/* PERF_RECORD_MMAP and PERF_RECORD_MMAP2 report each new mapping: address, protection and file. */
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/mapping.h"

typedef ElfW(Phdr) elf_segment;
typedef ElfW(Nhdr) elf_note;

FIXTURE(mapping)
{
	struct event e;
	struct ring ring;
	struct stat file;
	char path[PATH_MAX];
	int fd;
};

FIXTURE_VARIANT(mapping)
{
	unsigned int type;
	bool build_id;
};

FIXTURE_VARIANT_ADD(mapping, mmap) { PERF_RECORD_MMAP };
FIXTURE_VARIANT_ADD(mapping, mmap2) { PERF_RECORD_MMAP2 };
FIXTURE_VARIANT_ADD(mapping, build_id) { PERF_RECORD_MMAP2, true };

FIXTURE_SETUP(mapping)
{
	struct event other;

	/* Another event's attr.mmap2 and attr.build_id must not affect our records. */
	event_init_dummy_with(&other, &(struct perf_event_attr) { .mmap = 1,
								  .mmap2 = 1,
								  .build_id = !variant->build_id });
	ASSERT_OK(event_open(&other));
	self->fd = ASSERT_OK(open("/proc/self/exe", O_RDONLY));
	ASSERT_OK(fstat(self->fd, &self->file));
	ASSERT_OK(readlink("/proc/self/exe", self->path, sizeof(self->path) - 1));
	event_init_dummy(&self->e);
	self->e.attr.disabled = 1;
	self->e.attr.mmap = 1;
	self->e.attr.mmap_data = 1;
	self->e.attr.mmap2 = variant->type == PERF_RECORD_MMAP2;
	self->e.attr.build_id = variant->build_id;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, RING_BYTES);
	ASSERT_OK(event_enable(&self->e));
}

FIXTURE_TEARDOWN(mapping)
{
}

static void expect_mapping(struct ring *ring, struct record *record, const char *start,
			   size_t length, int prot, int flags)
{
	bool mmap2 = ring->event->attr.mmap2;

	if (mmap2)
		ASSERT_RECORD(ring, record, MMAP2, "a new mapping generates a record");
	else
		ASSERT_RECORD(ring, record, MMAP, "a new mapping generates a record");
	EXPECT_VALUE(record->pid, getpid(), "the record has the task's pid");
	EXPECT_VALUE(record->tid, gettid(), "the record has the task's tid");
	EXPECT_VALUE(record->mmap.addr, (uintptr_t)start, "the record has the address");
	EXPECT_VALUE(record->mmap.length, length, "the record has the length");
	EXPECT_VALUE(record->header.misc & ~PERF_RECORD_MISC_MMAP_BUILD_ID,
		     PERF_RECORD_MISC_USER | (prot & PROT_EXEC ? 0 : PERF_RECORD_MISC_MMAP_DATA),
		     "only non-executable mappings set PERF_RECORD_MISC_MMAP_DATA");
	EXPECT_VALUE(record->mmap.prot, mmap2 ? prot : 0, "MMAP2 has the protection");
	EXPECT_VALUE(record->mmap.flags, mmap2 ? flags : 0, "MMAP2 has the flags");
}

/* This program's build ID, from its ELF notes. Empty if the linker emitted none. */
static struct record_bytes own_build_id(void)
{
	const elf_segment *segments = (void *)getauxval(AT_PHDR);
	const char *image = (char *)((uintptr_t)segments & -getpagesize());

	for (size_t i = 0; i < getauxval(AT_PHNUM); i++) {
		const char *next = image + segments[i].p_offset, *end = next + segments[i].p_filesz;

		while (segments[i].p_type == PT_NOTE && next < end) {
			const elf_note *note = (void *)next;

			next += sizeof(*note) + roundup(note->n_namesz, 4);
			if (note->n_type == NT_GNU_BUILD_ID)
				return (struct record_bytes) { (void *)next, note->n_descsz };
			next += roundup(note->n_descsz, 4);
		}
	}
	return (struct record_bytes) { (void *)image, 0 };
}

TEST_F(mapping, of_a_file)
{
	static const int kinds[][2] = { { PROT_READ | PROT_EXEC, MAP_PRIVATE },
					{ PROT_READ, MAP_SHARED },
					{ PROT_READ | PROT_WRITE, MAP_PRIVATE },
					{ PROT_NONE, MAP_PRIVATE } };
	struct record_bytes id = own_build_id();
	size_t page = getpagesize();
	struct record record;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		/* A mapping may lie beyond the end of its file. */
		u64 offset = i * page +
			     (kinds[i][0] == PROT_NONE && sizeof(off_t) == 8 ? 1ULL << 33 : 0);
		char *start;

		count_records(&self->ring, variant->type);
		start = (char *)ASSERT_OK(
			mmap(NULL, 2 * page, kinds[i][0], kinds[i][1], self->fd, offset));
		expect_mapping(&self->ring, &record, start, 2 * page, kinds[i][0], kinds[i][1]);
		EXPECT_VALUE(record.mmap.offset, offset, "pgoff is the file offset in bytes");
		EXPECT_THAT(strlen(record.name) > 1 && strstr(self->path, record.name),
			    "filename ('%s') is the file's path", record.name);
		EXPECT_VALUE(record.mmap.build_id.count, variant->build_id ? id.count : 0,
			     "MMAP2 has a build ID only with attr.build_id");
		if (record.mmap.build_id.count)
			EXPECT_THAT(!memcmp(record.mmap.build_id.bytes, id.bytes, id.count),
				    "the build ID matches the file's");
		else if (variant->type == PERF_RECORD_MMAP2)
			expect_device_and_inode(&record.mmap);
		munmap(start, 2 * page);
	}
}

TEST_F(mapping, without_a_file)
{
	size_t page = getpagesize();
	/* Guard pages on both sides prevent VMA merging. */
	char *start = (char *)ASSERT_OK(
			      mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
		      page;
	struct record record;

	count_records(&self->ring, variant->type);
	ASSERT_OK(mprotect(start, page, PROT_READ | PROT_EXEC));
	expect_mapping(&self->ring, &record, start, page, PROT_READ | PROT_EXEC, MAP_PRIVATE);
	EXPECT_VALUE(record.name, "//anon", "anonymous memory is named //anon");
	EXPECT_VALUE(record.mmap.inode | record.mmap.major | record.mmap.minor |
			     (record.header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID),
		     0, "anonymous memory has no device, inode or build ID");

	if (mmap(start, page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_LOCKED, -1,
		 0) == start)
		expect_mapping(&self->ring, &record, start, page, PROT_READ,
			       MAP_PRIVATE | MAP_LOCKED);
	ASSERT_OK(munmap(start, page));
	ASSERT_RECORD(&self->ring, NULL, NONE, "munmap() generates no record");
}

TEST_F(mapping, of_the_heap)
{
	unsigned long end = syscall(SYS_brk, 0), page = getpagesize();
	char *start = (char *)roundup(end, page);
	struct record record;

	if ((unsigned long)syscall(SYS_brk, start + 2 * page) == end)
		case_skip("the heap cannot grow: raise ulimit -d");
	count_records(&self->ring, variant->type);
	ASSERT_OK(mprotect(start, page, PROT_READ));
	syscall(SYS_brk, end);
	expect_mapping(&self->ring, &record, start, page, PROT_READ, MAP_PRIVATE);
	EXPECT_VALUE(record.name, "[heap]", "a heap mapping is named [heap]");
}

TEST_F(mapping, at_exec)
{
	struct child *child = child_start();
	bool program = false, stack = false;
	struct event e = self->e;
	struct record record;
	struct ring ring;

	e.attr.enable_on_exec = 1;
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	ring_attach(&ring, &e, RING_BYTES);
	child_exec(child);
	while (next_record(&ring, &record)) {
		EXPECT_VALUE(record.pid, child->pid, "the record has the task's pid");
		program |= strstr(self->path, record.name) &&
			   !(record.header.misc & PERF_RECORD_MISC_MMAP_DATA);
		stack |= !strcmp(record.name, "[stack]");
	}
	EXPECT_THAT(program, "exec reports the program's text mapping");
	EXPECT_THAT(stack, "exec reports the [stack] mapping");
}

/* The kernel fills one record for all events, and what it changes for one must not reach the next. */
TEST(each_event_has_its_own_format)
{
	static const struct perf_event_attr formats[] = {
		{ .mmap = 1 },
		{ .mmap = 1, .mmap2 = 1 },
		{ .mmap = 1, .mmap2 = 1, .build_id = 1 },
	};
	/* Each format comes straight after each other, from whichever end the kernel starts. */
	static const int order[] = { 0, 1, 2, 0, 2, 1, 0 };
	int fd = ASSERT_OK(open("/proc/self/exe", O_RDONLY)), prot = PROT_READ | PROT_EXEC;
	struct event events[ARRAY_SIZE(order)];
	struct ring rings[ARRAY_SIZE(order)];
	size_t id_size = own_build_id().count;
	struct record record;
	char *start;

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		event_init_dummy_with(&events[i], &formats[order[i]]);
		events[i].attr.sample_id_all = i % 2;
		events[i].attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_ID;
		ASSERT_OK(event_open(&events[i]));
		ring_attach(&rings[i], &events[i], 1);
	}
	start = (char *)ASSERT_OK(mmap(NULL, getpagesize(), prot, MAP_PRIVATE, fd, 0));
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct perf_event_attr *attr = &events[i].attr;

		expect_mapping(&rings[i], &record, start, getpagesize(), prot, MAP_PRIVATE);
		if (EXPECT_VALUE(!!(record.header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID),
				 attr->build_id && id_size,
				 "only attr.build_id sets PERF_RECORD_MISC_MMAP_BUILD_ID") &&
		    attr->mmap2 && !attr->build_id)
			expect_device_and_inode(&record.mmap);
		if (attr->sample_id_all)
			expect_sample_id(&events[i], &record,
					 &(struct expected_sample_id) { getpid(), gettid() });
	}
}

/* Takes the records up to one of a mapping that has @address. */
static bool find_mapping(struct ring *ring, struct record *record, uintptr_t address)
{
	while (next_record(ring, record))
		if (address - record->mmap.addr < record->mmap.length)
			return true;
	return false;
}

/* Neither goes through mmap() or mprotect(). */
TEST_F(mapping, that_grows)
{
	unsigned long end = syscall(SYS_brk, 0), page = getpagesize();
	uintptr_t new_end = roundup(end, page) + page;
	struct record record;
	char *start;

	if ((unsigned long)syscall(SYS_brk, new_end) == end)
		case_skip("the heap cannot grow: raise ulimit -d");
	syscall(SYS_brk, end);
	if (EXPECT_THAT(find_mapping(&self->ring, &record, new_end - 1), "brk() reports the heap"))
		EXPECT_VALUE(record.mmap.addr + record.mmap.length, new_end,
			     "the record ends at the new break");

	/* A stack keeps stack_guard_gap, of 256 pages by default, from the mapping below it. */
	start = (char *)ASSERT_OK(
		mmap(NULL, 1024 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	ASSERT_OK(munmap(start, 1024 * page));
	start = (char *)ASSERT_OK(mmap(start + 1023 * page, page, PROT_READ | PROT_WRITE,
				       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_GROWSDOWN, -1,
				       0)) -
		page;
	count_records(&self->ring, variant->type);
	*(volatile char *)start = 1;
	expect_mapping(&self->ring, &record, start, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE);
}

TEST_F(mapping, of_huge_pages)
{
	const int flags = MAP_PRIVATE | MAP_HUGETLB;
	struct record record;
	char *start;
	long kb;

	if (pmu_file_read_field(&kb, "Hugepagesize", "/proc/meminfo"))
		case_skip("needs CONFIG_HUGETLBFS");
	count_records(&self->ring, variant->type);
	/* So it needs no page from the pool. */
	start = (char *)ASSERT_OK(
		mmap(NULL, kb * 1024, PROT_READ, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
	expect_mapping(&self->ring, &record, start, kb * 1024, PROT_READ, flags);
}

TEST_HARNESS_MAIN
