// SPDX-License-Identifier: GPL-2.0
/* PERF_RECORD_MMAP2 names a file as the task that maps it sees it, so that a profiler can open it. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "lib/test.h"
#include "tests/common/mapping.h"
#include "tests/common/mounts.h"

FIXTURE(file)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(file)
{
	event_init_dummy_with(&self->e, &(struct perf_event_attr) { .mmap_data = 1, .mmap2 = 1 });
	REQUIRE(perf);
	enter_private_tmpfs();
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, RING_BYTES);
}

FIXTURE_TEARDOWN(file)
{
}

static int create(const char *path)
{
	return ASSERT_OK(open(path, O_RDWR | O_CREAT, 0600));
}

/* Maps @fd. Its record is valid until the next call. */
static struct record map(struct ring *ring, int fd)
{
	struct record record;

	count_records(ring, PERF_RECORD_MMAP2);
	ASSERT_OK(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0));
	ASSERT_RECORD(ring, &record, MMAP2, "a new mapping generates a record");
	return record;
}

static void expect_file(struct ring *ring, int fd, const char *path, const char *rule)
{
	struct record record = map(ring, fd);

	EXPECT_VALUE(record.name, path, "%s", rule);
	expect_device_and_inode(&record.mmap);
}

static const char *here(const char *name)
{
	static char path[PATH_MAX];
	size_t length = strlen(must(getcwd(path, sizeof(path))));

	snprintf(path + length, sizeof(path) - length, "/%s", name);
	return path;
}

TEST_F(file, by_its_present_name)
{
	char name[2 * sizeof(u64) + 1] = "";
	int fd = create("old");

	for (size_t i = 0; i < sizeof(name) - 1; i++) {
		name[i] = 'a';
		expect_file(&self->ring, create(name), here(name), "filename may have any length");
	}
	ASSERT_OK(rename("old", "new"));
	expect_file(&self->ring, fd, here("new"), "filename follows a rename");
	ASSERT_OK(link("new", "hard"));
	expect_file(&self->ring, create("hard"), here("hard"),
		    "filename is the link that was opened");
	ASSERT_OK(symlink("new", "soft"));
	expect_file(&self->ring, create("soft"), here("new"), "filename has no symbolic link");
	ASSERT_OK(unlink("new"));
	expect_file(&self->ring, fd, here("new (deleted)"), "filename marks a deleted file");
}

TEST_F(file, through_a_bind_mount_and_a_chroot)
{
	int fd;

	ASSERT_OK(mkdir("source", 0700));
	ASSERT_OK(mkdir("target", 0700));
	ASSERT_OK(mount("source", "target", NULL, MS_BIND, NULL));
	fd = create("target/file");
	expect_file(&self->ring, fd, here("target/file"), "filename has the mount that was used");
	if (!chroot("target"))
		EXPECT_VALUE(map(&self->ring, fd).name, "/file",
			     "filename starts at the task's root");
}

TEST_F(file, beyond_path_max)
{
	char name[NAME_MAX + 1] = "";

	memset(name, 'a', NAME_MAX);
	for (int depth = 0; depth <= PATH_MAX / NAME_MAX; depth++) {
		ASSERT_OK(mkdir(name, 0700));
		ASSERT_OK(chdir(name));
	}
	EXPECT_VALUE(map(&self->ring, create("file")).name, "//toolong",
		     "a path beyond PATH_MAX is named //toolong");
}

/* The mapping is of a backing file in one of the layers, which a container cannot see. */
TEST_F(file, on_overlayfs)
{
	static const char rule[] = "filename is the path on overlayfs, not in its layer";

	ASSERT_OK(mkdir("lower", 0700));
	close(create("lower/old"));
	mount_overlay();
	expect_file(&self->ring, ASSERT_OK(open("merged/old", O_RDONLY)), here("merged/old"), rule);
	/* Opening it for writing copies it up. */
	expect_file(&self->ring, create("merged/old"), here("merged/old"), rule);
	expect_file(&self->ring, create("merged/new"), here("merged/new"), rule);
}

/* It tells a file from an earlier one with the same inode number. */
TEST_F(file, has_its_generation)
{
	union {
		struct file_handle head;
		char buffer[sizeof(struct file_handle) + MAX_HANDLE_SZ];
	} handle = { { .handle_bytes = MAX_HANDLE_SZ } };
	int fd = create("file"), mount_id, named;
	__u32 generation;

	named = name_to_handle_at(fd, "", &handle.head, &mount_id, AT_EMPTY_PATH);
	if (named && (errno == ENOSYS || errno == EOPNOTSUPP || errno == EPERM))
		case_skip(
			"needs CONFIG_FHANDLE and CONFIG_TMPFS, and no seccomp filter on name_to_handle_at()");
	ASSERT_OK(named);
	/* A file handle of tmpfs starts with it. */
	memcpy(&generation, handle.buffer + sizeof(handle.head), sizeof(generation));
	EXPECT_VALUE(map(&self->ring, fd).mmap.inode_generation, generation,
		     "MMAP2 has the inode's generation");
}

TEST_HARNESS_MAIN
