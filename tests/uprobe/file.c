// SPDX-License-Identifier: GPL-2.0
/* A uprobe belongs to an inode. It is in each private mapping of that, and never in the file. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "lib/source/trace.h"
#include "lib/test.h"
#include "tests/common/mounts.h"

/* Enough for the instruction decoder of any architecture. */
#define TEXT_BYTES 16

FIXTURE(file)
{
	struct event e;
	unsigned char text[TEXT_BYTES];
};

/* Works in a tmpfs of its own, with a copy of a function's first bytes in lower/text. */
FIXTURE_SETUP(file)
{
	int exe = ASSERT_OK(open("/proc/self/exe", O_RDONLY)), fd;

	need_time_for_rcu();
	event_init_source(&self->e, &source_uprobe);
	ASSERT_OK(pread(exe, self->text, TEXT_BYTES, self->e.attr.probe_offset));
	self->e.attr.probe_offset = 0;
	enter_private_tmpfs();
	ASSERT_OK(mkdir("lower", 0700));
	fd = ASSERT_OK(open("lower/text", O_WRONLY | O_CREAT, 0700));
	ASSERT_OK(write(fd, self->text, TEXT_BYTES));
	close(fd);
}

FIXTURE_TEARDOWN(file)
{
}

static void *map(const char *path, int open_flags, int map_flags)
{
	return (void *)ASSERT_OK(
		mmap(NULL, TEXT_BYTES, PROT_READ, map_flags, ASSERT_OK(open(path, open_flags)), 0));
}

static bool is_patched(FIXTURE_DATA(file) * self, const void *mapping)
{
	return memcmp(mapping, self->text, TEXT_BYTES) != 0;
}

static void probe_file(FIXTURE_DATA(file) * self, const char *path, const char *other_name)
{
	void *earlier = map(other_name, O_RDONLY, MAP_PRIVATE), *later;

	self->e.attr.uprobe_path = (uintptr_t)path;
	ASSERT_OK(event_open(&self->e));
	later = map(other_name, O_RDONLY, MAP_PRIVATE);
	EXPECT_THAT(is_patched(self, earlier), "a uprobe is installed in an existing mapping");
	EXPECT_THAT(is_patched(self, later), "a uprobe is installed in a new mapping");
	EXPECT_THAT(!is_patched(self, map("lower/text", O_RDWR, MAP_SHARED)),
		    "a uprobe leaves the file and its shared mappings alone");
	event_close(&self->e);
	EXPECT_THAT(!is_patched(self, earlier) && !is_patched(self, later),
		    "closing a uprobe restores each mapping");
}

TEST_F(file, by_another_name)
{
	ASSERT_OK(link("lower/text", "hard"));
	ASSERT_OK(symlink("lower/text", "soft"));
	probe_file(self, "soft", "hard");
}

/* As a JIT compiler or a loader does it. */
TEST_F(file, follows_mprotect_and_mremap)
{
	void *text = map("lower/text", O_RDONLY, MAP_PRIVATE);

	self->e.attr.uprobe_path = (uintptr_t)"lower/text";
	ASSERT_OK(event_open(&self->e));
	ASSERT_OK(mprotect(text, TEXT_BYTES, PROT_READ | PROT_EXEC));
	EXPECT_THAT(is_patched(self, text), "a uprobe is in a mapping that becomes executable");
	text = (void *)ASSERT_OK(
		mremap(text, TEXT_BYTES, TEXT_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED, fresh_page()));
	EXPECT_THAT(is_patched(self, text), "a uprobe moves with its mapping");
	event_close(&self->e);
	EXPECT_THAT(!is_patched(self, text), "closing a uprobe restores a mapping that has moved");
}

/* The mapping has the layer's inode, and the path that of overlayfs. */
TEST_F(file, on_overlayfs)
{
	mount_overlay();
	probe_file(self, "merged/text", "merged/text");
}

TEST_HARNESS_MAIN
