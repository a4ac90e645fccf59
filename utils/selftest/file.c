// SPDX-License-Identifier: GPL-2.0
/* NULs in a one-value file: only an event's file may have them, and only at its end. */
#include <sys/mman.h>

#include "kselftest_harness.h"

#include "pmu/file.h"

#define PATH_OF(bytes) "/proc/self/fd/%d", file_with(bytes, sizeof(bytes) - 1)

static int file_with(const char *bytes, size_t size)
{
	int fd = memfd_create("file", 0);

	return write(fd, bytes, size) == (ssize_t)size ? fd : -1;
}

TEST(event_may_be_padded)
{
	char text[32];

	ASSERT_EQ(0, pmu_file_read_event(text, sizeof(text), PATH_OF("event=0xc2\0\0\0")));
	EXPECT_STREQ("event=0xc2", text);
	ASSERT_EQ(0, pmu_file_read_event(text, sizeof(text), PATH_OF("event=0x73\n\0")));
	EXPECT_STREQ("event=0x73", text);
}

TEST(any_other_nul_is_refused)
{
	char text[32];

	EXPECT_EQ(-1, pmu_file_read_event(text, sizeof(text), PATH_OF("event=0xc2\0,edge")));
	EXPECT_EQ(EILSEQ, errno);
	EXPECT_EQ(-1, pmu_file_read(text, sizeof(text), PATH_OF("event=0xc2\0")));
	EXPECT_EQ(EILSEQ, errno);
}

TEST_HARNESS_MAIN
