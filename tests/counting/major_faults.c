// SPDX-License-Identifier: GPL-2.0
/* A fault that has to read its page from a file is a major fault, and not a minor one. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "lib/test.h"

#define PAGES 8
/* From <linux/mount.h>, which conflicts with some versions of libc. */
#define FSCONFIG_CREATE 6

/* A ramfs that is mounted nowhere, or else a directory that is seldom on tmpfs. */
static int open_directory(void)
{
	int context = syscall(SYS_fsopen, "ramfs", 0), directory = -1;

	if (context >= 0 && !syscall(SYS_fsconfig, context, FSCONFIG_CREATE, NULL, NULL, 0))
		directory = syscall(SYS_fsmount, context, 0, 0);
	return directory >= 0 ? directory : open("/var/tmp", O_RDONLY | O_DIRECTORY);
}

/* A hole is not in the page cache, and reading it takes no I/O. */
static const volatile char *map_hole(size_t size)
{
	int directory = open_directory();
	int file = directory < 0 ? -1 : openat(directory, ".", O_TMPFILE | O_RDWR, 0600);
	char *pages;

	if (file < 0 || ftruncate(file, size))
		case_skip("needs CAP_SYS_ADMIN, or a writable /var/tmp");
	pages = (char *)ASSERT_OK(mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0));
	if (madvise(pages, size, MADV_RANDOM))
		case_skip("needs CONFIG_ADVISE_SYSCALLS, to turn readahead off");
	return pages;
}

TEST(one_for_each_page_read)
{
	struct event members[3], *all = &members[0], *minor = &members[1], *major = &members[2];
	size_t page_size = getpagesize();
	const volatile char *pages = map_hole(PAGES * page_size);
	struct rusage before, after;
	struct record record;
	struct ring ring;

	group_init_source(members, ARRAY_SIZE(members), &source_page_faults);
	minor->attr.config = PERF_COUNT_SW_PAGE_FAULTS_MIN;
	major->attr.config = PERF_COUNT_SW_PAGE_FAULTS_MAJ;
	major->attr.sample_period = 1;
	major->attr.sample_type = PERF_SAMPLE_ADDR;
	group_open(members, ARRAY_SIZE(members));
	ring_attach(&ring, major, 1);
	getrusage(RUSAGE_THREAD, &before);
	ASSERT_OK(event_enable(members));
	for (size_t i = 0; i < PAGES; i++)
		(void)pages[i * page_size + i];
	ASSERT_OK(event_disable(members));
	getrusage(RUSAGE_THREAD, &after);
	if (after.ru_majflt - before.ru_majflt < PAGES)
		case_skip("needs CAP_SYS_ADMIN, or a /var/tmp that is not in memory");
	if (after.ru_majflt - before.ru_majflt > PAGES)
		case_too_noisy("getrusage() shows major faults besides the workload's");

	read_each(members, ARRAY_SIZE(members));
	EXPECT_RESULT(major, value, PAGES, "reading a page from its file is one major fault");
	EXPECT_RESULT(minor, value, between(0, after.ru_minflt - before.ru_minflt),
		      "a major fault is not a minor one");
	EXPECT_RESULT(all, value, PAGES + minor->result.value,
		      "page-faults counts the major and the minor ones");
	for (size_t i = 0; i < PAGES; i++) {
		ASSERT_RECORD(&ring, &record, SAMPLE, "each major fault generates a sample");
		EXPECT_VALUE(record.sample.addr,
			     between((uintptr_t)&pages[i * page_size],
				     (uintptr_t)&pages[i * page_size + i]),
			     "a major fault's sample has its address");
	}
}

TEST_HARNESS_MAIN
