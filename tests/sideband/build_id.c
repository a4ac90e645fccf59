// SPDX-License-Identifier: GPL-2.0
/* With attr.build_id, MMAP2 has the build ID of a file that has one, and else its inode. */
#include <elf.h>
#include <sys/mman.h>

#include "lib/test.h"
#include "tests/common/mapping.h"

#define MAX_ID_SIZE 20
#define SEGMENTS 2

struct note {
	Elf32_Nhdr header;
	char name[4];
	unsigned char id[MAX_ID_SIZE + 4];
};

/* The kernel reads the headers and the notes, and both classes have the same notes. */
#define IMAGE(bits)                                  \
	struct {                                     \
		Elf##bits##_Ehdr header;             \
		Elf##bits##_Phdr segments[SEGMENTS]; \
		struct note other, decoy, build_id;  \
	}

static struct note make_note(const char name[4], unsigned int type, size_t size)
{
	struct note note = { { sizeof(note.name), size, type } };

	memcpy(note.name, name, sizeof(note.name));
	for (size_t i = 0; i < sizeof(note.id); i++)
		note.id[i] = name[0] + type + i;
	return note;
}

/* The build ID is the second note of the second segment. */
#define WRITE_IMAGE(fd, bits, last)                                                       \
	do {                                                                              \
		IMAGE(bits) image = { .build_id = (last) };                               \
		memcpy(image.header.e_ident, ELFMAG, SELFMAG);                            \
		image.header.e_ident[EI_CLASS] = ELFCLASS##bits;                          \
		image.header.e_type = ET_DYN;                                             \
		image.header.e_phoff = sizeof(image.header);                              \
		image.header.e_phentsize = sizeof(image.segments[0]);                     \
		image.header.e_phnum = SEGMENTS;                                          \
		image.other = make_note("GNU", NT_GNU_ABI_TAG, sizeof(image.other.id));   \
		image.decoy = make_note("Xen", NT_GNU_BUILD_ID, sizeof(image.decoy.id));  \
		for (int i = 0; i < SEGMENTS; i++) {                                      \
			image.segments[i].p_type = PT_NOTE;                               \
			image.segments[i].p_offset =                                      \
				offsetof(typeof(image), other) + i * sizeof(struct note); \
			image.segments[i].p_filesz = (1 + i) * sizeof(struct note);       \
		}                                                                         \
		ASSERT_OK(write(fd, &image, sizeof(image)));                              \
	} while (0)

FIXTURE(file)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(file)
{
	event_init_dummy_with(
		&self->e, &(struct perf_event_attr) { .mmap_data = 1, .mmap2 = 1, .build_id = 1 });
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, RING_BYTES);
}

FIXTURE_TEARDOWN(file)
{
}

static int create(void)
{
	int fd = memfd_create("image", 0);

	if (fd < 0 && errno == ENOSYS)
		case_skip("needs CONFIG_MEMFD_CREATE");
	return ASSERT_OK(fd);
}

static void expect_build_id(struct ring *ring, int fd, const unsigned char *id, size_t size)
{
	struct record record;

	count_records(ring, PERF_RECORD_MMAP2);
	ASSERT_OK(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0));
	ASSERT_RECORD(ring, &record, MMAP2, "a new mapping generates a record");
	if (!EXPECT_VALUE(record.mmap.build_id.count, size,
			  "build_id_size is that of the file's note"))
		return;
	if (size)
		EXPECT_THAT(!memcmp(record.mmap.build_id.bytes, id, size),
			    "the build ID matches the file's");
	else
		expect_device_and_inode(&record.mmap);
}

TEST_F(file, of_each_class_and_size)
{
	/* Those of lld's fast hash, MD5 and SHA-1, and one that does not fit. */
	static const size_t sizes[] = { 8, 16, MAX_ID_SIZE, MAX_ID_SIZE + 1 };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(sizes); i++) {
		size_t size = sizes[i / 2];
		struct note note = make_note("GNU", NT_GNU_BUILD_ID, size);
		int fd = create();

		if (i % 2)
			WRITE_IMAGE(fd, 32, note);
		else
			WRITE_IMAGE(fd, 64, note);
		expect_build_id(&self->ring, fd, note.id, size <= MAX_ID_SIZE ? size : 0);
	}
}

TEST_F(file, that_is_no_elf_file)
{
	int fd = create();

	expect_build_id(&self->ring, fd, NULL, 0);
	WRITE_IMAGE(fd, 64, make_note("GNU", NT_GNU_BUILD_ID, MAX_ID_SIZE));
	ASSERT_OK(pwrite(fd, "#!", 2, 0));
	expect_build_id(&self->ring, fd, NULL, 0);
}

TEST_HARNESS_MAIN
