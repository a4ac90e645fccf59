// SPDX-License-Identifier: GPL-2.0
/*
 * attr.size versions perf_event_attr. The kernel zero-fills the fields beyond it, and fails with
 * E2BIG if bytes beyond its own struct are non-zero.
 */
#include <sys/mman.h>
#include <sys/syscall.h>

#include "lib/test.h"

FIXTURE(size)
{
	/* At the start of two pages that are followed by a PROT_NONE page. */
	struct perf_event_attr *attr;
	unsigned char *bytes;
	size_t page;
};

FIXTURE_SETUP(size)
{
	struct event e;

	self->page = getpagesize();
	self->bytes = (void *)ASSERT_OK(mmap(NULL, 3 * self->page, PROT_READ | PROT_WRITE,
					     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	ASSERT_OK(mprotect(self->bytes + 2 * self->page, self->page, PROT_NONE));
	event_init_dummy(&e);
	self->attr = memcpy(self->bytes, &e.attr, sizeof(e.attr));
}

FIXTURE_TEARDOWN(size)
{
}

static int try_open(const void *attr)
{
	int fd = syscall(SYS_perf_event_open, attr, 0, -1, -1, 0);

	return fd < 0 ? -1 : close(fd);
}

static int try_size(struct perf_event_attr *attr, size_t size)
{
	attr->size = size;
	return try_open(attr);
}

TEST_F(size, limits)
{
	size_t kernel_size;

	EXPECT_ERRNO(try_size(self->attr, PERF_ATTR_SIZE_VER0 - 1), E2BIG,
		     "attr.size < PERF_ATTR_SIZE_VER0 is rejected");
	kernel_size = self->attr->size;
	EXPECT_VALUE(kernel_size, between(PERF_ATTR_SIZE_VER7, self->page - 1),
		     "E2BIG writes the kernel's size to attr.size");
	EXPECT_ERRNO(try_size(self->attr, 0), 0, "attr.size 0 means PERF_ATTR_SIZE_VER0");
	for (size_t size = PERF_ATTR_SIZE_VER0; size <= kernel_size + 8; size += 4)
		EXPECT_ERRNO(try_size(self->attr, size), 0, "attr.size %zu is accepted", size);
	EXPECT_ERRNO(try_size(self->attr, self->page), 0,
		     "attr.size may be PAGE_SIZE if the tail is zero");
	EXPECT_ERRNO(try_size(self->attr, self->page + 1), E2BIG,
		     "attr.size > PAGE_SIZE is rejected");
	EXPECT_VALUE(self->attr->size, kernel_size, "E2BIG writes the kernel's size to attr.size");

	for (size_t at = kernel_size; at < self->page; at += self->page - 1 - kernel_size) {
		self->bytes[at] = 1;
		EXPECT_ERRNO(try_size(self->attr, at), 0, "bytes beyond attr.size are ignored");
		EXPECT_ERRNO(try_size(self->attr, at + 1), E2BIG,
			     "a non-zero unknown byte at offset %zu is rejected", at);
		EXPECT_VALUE(self->attr->size, kernel_size,
			     "E2BIG writes the kernel's size to attr.size");
		self->bytes[at] = 0;
	}
}

TEST_F(size, newer_fields_are_zero)
{
	self->attr->__reserved_2 = 1;
	EXPECT_ERRNO(try_size(self->attr, PERF_ATTR_SIZE_VER5), EINVAL,
		     "a field within attr.size is checked");
	EXPECT_ERRNO(try_size(self->attr, PERF_ATTR_SIZE_VER4), 0,
		     "a field beyond attr.size is ignored");
	EXPECT_ERRNO(try_size(self->attr, 0), 0,
		     "attr.size 0 ignores fields beyond PERF_ATTR_SIZE_VER0");
}

TEST_F(size, memory_is_checked)
{
	struct perf_event_attr *last = memcpy(self->bytes + 2 * self->page - PERF_ATTR_SIZE_VER0,
					      self->attr, PERF_ATTR_SIZE_VER0);

	EXPECT_ERRNO(try_open(NULL), EFAULT, "a NULL attr is rejected");
	EXPECT_ERRNO(try_size(last, PERF_ATTR_SIZE_VER0), 0,
		     "attr may end at the end of a mapping");
	EXPECT_ERRNO(try_size(last, PERF_ATTR_SIZE_VER1), EFAULT,
		     "all attr.size bytes must be readable");
}

TEST_HARNESS_MAIN
