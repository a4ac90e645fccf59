// SPDX-License-Identifier: GPL-2.0
/* An address filter names a range of the kernel or of a file, which the core finds in memory. */
#include <fcntl.h>
#include <sys/mman.h>

#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/tracer.h"

#define FILE_PAGES 4
#define PAGE ((size_t)getpagesize())

static __printf(2, 3) int set_filter(struct tracer *tracer, const char *format, ...)
{
	FORMAT_ARGS(text, format);

	return event_ioctl(&tracer->e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)text);
}

FIXTURE(filter)
{
	struct tracer tracer;
	/* A file that nothing else maps. */
	int fd;
	char path[32];
};

FIXTURE_SETUP(filter)
{
	tracer_init_known(&self->tracer);
	strcpy(self->path, "/tmp/filter.XXXXXX");
	self->fd = ASSERT_OK(mkstemp(self->path));
	ASSERT_OK(unlink(self->path));
	ASSERT_OK(ftruncate(self->fd, FILE_PAGES * PAGE));
	snprintf(self->path, sizeof(self->path), "/proc/self/fd/%d", self->fd);
	self->tracer.e.attr.mmap = 1;
	tracer_start(&self->tracer, false);
}

FIXTURE_TEARDOWN(filter)
{
}

/* With an inaccessible page on either side, so that no two mappings merge. */
static const char *map_pages(FIXTURE_DATA(filter) * self, size_t first, size_t count, int prot)
{
	char *room = mmap(NULL, (count + 2) * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ASSERT_OK(room);
	ASSERT_OK(mmap(room + PAGE, count * PAGE, prot, MAP_PRIVATE | MAP_FIXED, self->fd,
		       first * PAGE));
	return room + PAGE;
}

static const char *map_code(FIXTURE_DATA(filter) * self, size_t first, size_t count)
{
	return map_pages(self, first, count, PROT_READ | PROT_EXEC);
}

static bool is_traced(struct tracer *tracer, const char *address)
{
	u64 head = aux_head(tracer);

	test_pmu_trace(1, address);
	leave_cpu();
	return aux_head(tracer) != head;
}

/* The first address comes first: a context switch would hide that the event was not restarted. */
static void expect_range_traced(struct tracer *tracer, const char *start, size_t size,
				const char *rule)
{
	if (!EXPECT_THAT(is_traced(tracer, start), "%s", rule))
		return;
	EXPECT_THAT(is_traced(tracer, start + size - 1), "%s", rule);
	EXPECT_THAT(!is_traced(tracer, start - 1), "%s", rule);
	EXPECT_THAT(!is_traced(tracer, start + size), "%s", rule);
}

TEST_F(filter, of_addresses)
{
	static const char space[0x400];

	ASSERT_OK(set_filter(&self->tracer, "filter %p/0x10, filter %p/32", space + 0x100,
			     space + 0x200));
	expect_range_traced(&self->tracer, space + 0x100, 0x10, "a filter takes an address");
	expect_range_traced(&self->tracer, space + 0x200, 32, "each of two filters holds");
	EXPECT_ERRNO(set_filter(&self->tracer, "stop %p", space), EOPNOTSUPP,
		     "the driver can refuse a filter");
	expect_range_traced(&self->tracer, space + 0x100, 0x10, "a refusal keeps the old filters");
	ASSERT_OK(set_filter(&self->tracer, "filter %p/1", space + 0x300));
	expect_range_traced(&self->tracer, space + 0x300, 1, "a new filter takes effect at once");
	EXPECT_THAT(!is_traced(&self->tracer, space + 0x100), "a new filter replaces the old ones");
}

TEST_F(filter, of_a_mapped_file)
{
	const char *code = map_code(self, 1, 2);

	ASSERT_OK(set_filter(&self->tracer, "filter %#zx/0x20@%s", PAGE + 0x10, self->path));
	expect_range_traced(&self->tracer, code + 0x10, 0x20,
			    "a file offset is found in an existing mapping");
}

TEST_F(filter, follows_mmap)
{
	const char *code;

	ASSERT_OK(set_filter(&self->tracer, "filter %#zx/0x20@%s", PAGE + 0x10, self->path));
	for (int i = 0; i < 2; i++) {
		code = map_code(self, 0, FILE_PAGES);
		expect_range_traced(&self->tracer, code + PAGE + 0x10, 0x20,
				    "a filter moves to the newest executable mapping");
	}
	map_pages(self, 0, FILE_PAGES, PROT_READ);
	expect_range_traced(&self->tracer, code + PAGE + 0x10, 0x20,
			    "a filter ignores a new mapping of data");
}

TEST_F(filter, follows_mmap_without_mmap_records)
{
	struct tracer *tracer = &self->tracer;

	tracer_close(tracer);
	tracer->e.attr.mmap = 0;
	tracer_start(tracer, false);
	ASSERT_OK(set_filter(tracer, "filter 0x10/0x20@%s", self->path));
	expect_range_traced(tracer, map_code(self, 0, 1) + 0x10, 0x20,
			    "a filter follows mmap() without attr.mmap");
}

TEST_F(filter, is_cut_to_the_mapping)
{
	ASSERT_OK(set_filter(&self->tracer, "filter %#zx/%#zx@%s", PAGE / 2, 2 * PAGE, self->path));
	expect_range_traced(&self->tracer, map_code(self, 0, 1) + PAGE / 2, PAGE / 2,
			    "a filter ends with the mapping");
	expect_range_traced(&self->tracer, map_code(self, 1, 1), PAGE,
			    "a filter covers a mapping that lies inside it");
	expect_range_traced(&self->tracer, map_code(self, 2, 2), PAGE / 2,
			    "a filter starts with the mapping");
}

TEST_F(filter, ignores_adjacent_mappings)
{
	ASSERT_OK(set_filter(&self->tracer, "filter %#zx/%#zx@%s", PAGE, PAGE, self->path));
	for (size_t neighbour = 0; neighbour <= 2; neighbour += 2) {
		const char *code = map_code(self, 1, 1);

		map_code(self, neighbour, 1);
		expect_range_traced(&self->tracer, code, PAGE,
				    "a mapping that only borders on a filter does not take it");
	}
}

/* The core parses them, before any driver sees them. */
TEST(refusals)
{
	static const struct {
		const char *text;
		int error;
	} filters[] = {
		{ "filter", EINVAL },
		{ "0x1000/0x10", EINVAL },
		{ "trace 0x1000/0x10", EINVAL },
		{ "filter filter 0x1000/0x10", EINVAL },
		{ "filter 0x1000", EINVAL },
		{ "filter 0x1000/0", EINVAL },
		{ "filter 0/0x10@/", EINVAL },
		{ "filter 0/0x10@/no/such/file", ENOENT },
		{ "filter 0/0x10@/proc/self/exe", 0 },
	};
	struct tracer tracer;

	tracer_init_any(&tracer);
	if (!pmu_file_exists("%s/nr_addr_filters", tracer.pmu->path))
		case_skip("needs an AUX PMU with address filters");
	ASSERT_OK(event_open(&tracer.e));
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		EXPECT_ERRNO(set_filter(&tracer, "%s", filters[i].text), filters[i].error,
			     "a filter is an action and a range of a regular file: %s",
			     filters[i].text);
}

TEST(of_a_file_needs_a_task)
{
	struct tracer tracer;

	tracer_init_known(&tracer);
	ASSERT_OK(event_open_with_cpu(&tracer.e, target_cpu()));
	EXPECT_ERRNO(set_filter(&tracer, "filter 0/0x10@/proc/self/exe"), EOPNOTSUPP,
		     "a CPU-wide event takes no filter of a file");
}

TEST_HARNESS_MAIN
