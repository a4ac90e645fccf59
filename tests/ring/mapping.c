// SPDX-License-Identifier: GPL-2.0
/*
 * mmap() of a ring buffer: it must be MAP_SHARED and have one user page plus 2^n data pages. Also
 * checks its lifetime, its protection and the AUX area's layout.
 */
#include <sys/mman.h>
#include <sys/wait.h>

#include "lib/require/privilege.h"
#include "lib/fixture/newer.h"
#include "lib/test.h"

FIXTURE(mapping)
{
	struct event e;
	size_t page;
};

FIXTURE_SETUP(mapping)
{
	event_init_dummy(&self->e);
	self->e.attr.comm = 1;
	ASSERT_OK(event_open(&self->e));
	self->page = getpagesize();
}

FIXTURE_TEARDOWN(mapping)
{
}

static void *map(const struct event *e, size_t pages, int flags, size_t first_page)
{
	return mmap(NULL, pages * getpagesize(), PROT_READ | PROT_WRITE, flags, e->fd,
		    first_page * getpagesize());
}

/* Returns 0 or -1, as an address could be mistaken for an error. */
static int try_map(const struct event *e, size_t pages, int flags, size_t first_page)
{
	return map(e, pages, flags, first_page) == MAP_FAILED ? -1 : 0;
}

TEST_F(mapping, sizes)
{
	for (size_t pages = 0; pages <= 9; pages++) {
		struct perf_event_mmap_page *user_page;

		if (!powerof2(pages)) {
			EXPECT_ERRNO(try_map(&self->e, 1 + pages, MAP_SHARED, 0), EINVAL,
				     "%zu data pages are not a power of two", pages);
			continue;
		}
		user_page = (void *)ASSERT_OK(map(&self->e, 1 + pages, MAP_SHARED, 0));
		EXPECT_VALUE(user_page->data_offset, self->page, "data_offset is one page");
		EXPECT_VALUE(user_page->data_size, pages * self->page,
			     "data_size covers the rest of the mapping");
		EXPECT_VALUE(user_page->data_head | user_page->data_tail, 0,
			     "a new ring buffer is empty");
		emit_comm(1);
		EXPECT_VALUE(user_page->data_head, pages ? COMM_RECORD_SIZE : 0,
			     "records are written if there is a data page");
		ASSERT_OK(munmap(user_page, (1 + pages) * self->page));
	}
}

/* The largest size that the default perf_event_mlock_kb allows, and the perf tool's default. */
TEST_F(mapping, large)
{
	struct ring ring;

	ring_attach(&ring, &self->e, 512 * 1024);
	emit_comm(1);
	ASSERT_COMMS(&ring, 1, 1, "a large ring buffer receives records");
}

TEST_F(mapping, larger_than_any_memory)
{
	REQUIRE(intrusive);
	if (sizeof(long) < 8)
		case_skip("needs a 64-bit program");
	if (!has_capabilities(CAPABILITY(IPC_LOCK)))
		case_skip("needs CAP_IPC_LOCK");
	EXPECT_ERRNO(try_map(&self->e, 1 + (1UL << 30), MAP_SHARED, 0), ENOMEM,
		     "an oversized ring buffer is rejected without a kernel warning");
}

TEST_F(mapping, can_be_moved)
{
	size_t size = 2 * self->page;
	char *new_addr =
		(char *)ASSERT_OK(mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	struct ring ring;

	ring_attach(&ring, &self->e, self->page);
	emit_comm(1);
	ring.page = (void *)ASSERT_OK(
		mremap(ring.page, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, new_addr));
	ring.data = (unsigned char *)new_addr + self->page;
	emit_comm(2);
	ASSERT_COMMS(&ring, 1, 2, "a ring buffer still works after mremap()");
	ring_unmap(&ring);
	EXPECT_ERRNO(pause_output(&self->e, 0), EINVAL,
		     "munmap() detaches a ring buffer that was moved");
}

TEST_F(mapping, refusals)
{
	struct event inherited = self->e;
	struct ring ring;

	EXPECT_ERRNO(try_map(&self->e, 2, MAP_PRIVATE, 0), EINVAL, "mmap() needs MAP_SHARED");
	EXPECT_ERRNO(try_map(&self->e, 2, MAP_SHARED, 2), EINVAL,
		     "the ring buffer must be mapped before the AUX area");
	inherited.attr.inherit = 1;
	ASSERT_OK(event_open(&inherited));
	EXPECT_ERRNO(try_map(&inherited, 2, MAP_SHARED, 0), EINVAL,
		     "mmap() rejects attr.inherit with cpu == -1");

	ring_attach(&ring, &self->e, 2 * self->page);
	EXPECT_ERRNO(try_map(&self->e, 2, MAP_SHARED, 0), EINVAL,
		     "a second mapping cannot be smaller");
	EXPECT_ERRNO(try_map(&self->e, 5, MAP_SHARED, 0), EINVAL,
		     "a second mapping cannot be larger");
	EXPECT_THAT(mremap(ring.page, 3 * self->page, 5 * self->page, MREMAP_MAYMOVE) == MAP_FAILED,
		    "mremap() cannot grow a ring buffer");
	emit_comm(1);
	ASSERT_COMMS(&ring, 1, 1, "a failed mapping leaves the ring buffer intact");
}

static int try_aux(const struct ring *ring, size_t aux_offset_pages, size_t aux_size_pages,
		   size_t first_page, size_t pages)
{
	ring->page->aux_offset = aux_offset_pages * getpagesize();
	ring->page->aux_size = aux_size_pages * getpagesize();
	return try_map(ring->event, pages, MAP_SHARED, first_page);
}

TEST_F(mapping, aux_area)
{
	struct ring ring;

	ring_attach(&ring, &self->e, self->page);
	EXPECT_ERRNO(try_aux(&ring, 1, 2, 1, 2), EINVAL, "aux_offset must be past the data pages");
	EXPECT_ERRNO(try_aux(&ring, 2, 2, 3, 2), EINVAL, "the mmap() offset must equal aux_offset");
	EXPECT_ERRNO(try_aux(&ring, 2, 2, 2, 1), EINVAL, "the mmap() length must equal aux_size");
	EXPECT_ERRNO(try_aux(&ring, 2, 3, 2, 3), EINVAL, "aux_size must be 2^n pages");
	EXPECT_ERRNO(try_aux(&ring, 2, 2, 2, 2), EOPNOTSUPP, "a software event has no AUX area");
	emit_comm(1);
	ASSERT_COMMS(&ring, 1, 1, "a failed mapping leaves the ring buffer intact");
}

TEST_F(mapping, lasts_until_its_last_mapping_goes)
{
	struct ring first, second;

	ring_attach(&first, &self->e, self->page);
	emit_comm(1);
	ring_attach(&second, &self->e, self->page);
	ring_unmap(&first);
	emit_comm(2);
	event_close(&self->e);
	emit_comm(3);
	ASSERT_COMMS(&second, 1, 3, "a mapping keeps the ring buffer and the event alive");
}

TEST_F(mapping, is_guarded)
{
	struct ring ring;
	int status;

	ring_attach(&ring, &self->e, self->page);
	/* A system call reports the write fault as EFAULT, so no signal handler is needed. */
	EXPECT_ERRNO(uname((void *)ring.data), EFAULT,
		     "the data pages are read-only to user space");
	if (!ASSERT_OK(fork()))
		_exit(msync(ring.page, self->page, MS_ASYNC) && errno == ENOMEM);
	ASSERT_OK(wait(&status));
	EXPECT_VALUE(WEXITSTATUS(status), 1, "a child does not inherit the mapping");
}

static u64 faults_in_reading(const struct ring *ring, size_t first, size_t end)
{
	overhead_restart();
	for (size_t offset = first; offset < end; offset += getpagesize())
		(void)*(const volatile unsigned char *)(ring->data + offset);
	return overhead_faults();
}

TEST(pages_are_mapped_at_once)
{
	struct ring ring;
	struct event e;

	source_use(&source_page_faults);
	event_init_dummy(&e);
	ASSERT_OK(event_open(&e));
	ASSERT_OK(ring_map(&ring, &e, 4, false));
	if (faults_in_reading(&ring, 0, 1) &&
	    faults_in_reading(&ring, getpagesize(), getpagesize() + 1))
		kernel_lacks("ring buffers that are mapped at once", ATTR_SIZE_CONFIG4);
	EXPECT_NOISY(&e, faults_in_reading(&ring, 2 * (size_t)getpagesize(), ring.size),
		     ((struct bound) { exactly(0), .above = 1, .evidence = "the excess is small" }),
		     "reading a ring buffer takes no page fault");
}

/* The buffer is likely to get the pages that this CPU has freed last. */
TEST_F(mapping, starts_out_zeroed)
{
	size_t size = 4 * RING_BYTES, dirty = 0;
	char *used = (char *)ASSERT_OK(
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	struct ring ring;

	target_enter(false);
	ASSERT_OK(munmap(memset(used, 0xff, size), size));
	ring_attach(&ring, &self->e, RING_BYTES);
	for (size_t i = 0; i < ring.size; i++)
		dirty += !!ring.data[i];
	for (size_t i = sizeof(*ring.page); i < self->page; i++)
		dirty += !!((char *)ring.page)[i];
	EXPECT_VALUE(dirty, 0, "a new ring buffer shows nothing of its pages' last use");
}

TEST_F(mapping, keeps_its_mode_when_mapped_again)
{
	for (int overwrite = 0; overwrite <= 1; overwrite++) {
		struct ring first, second;

		ASSERT_OK(ring_map(&first, &self->e, 1, overwrite));
		ASSERT_OK(ring_map(&second, &self->e, 1, !overwrite));
		emit_comms(0, first.size / COMM_RECORD_SIZE + 1);
		EXPECT_VALUE(ring_head(&second),
			     (first.size / COMM_RECORD_SIZE + overwrite) * COMM_RECORD_SIZE,
			     "the first mapping selects overwrite mode");
		ring_unmap(&first);
		ring_unmap(&second);
	}
}

TEST_HARNESS_MAIN
