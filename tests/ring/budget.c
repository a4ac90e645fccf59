// SPDX-License-Identifier: GPL-2.0
/*
 * Ring buffers are locked memory. They are charged to the user's perf_event_mlock_kb (per CPU),
 * then to the process's RLIMIT_MEMLOCK, and are uncharged on munmap().
 */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>

#include "lib/require/privilege.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/io_uring.h"

#define MAX_RINGS 256

struct mlock_config {
	long user_pages, rlimit_pages;
	u64 capabilities;
	bool unlimited;
	/* These come first, before and after the change of user, and must leave nothing charged. */
	void (*as_root)(void);
	void (*as_user)(void);
};

static long pinned_pages(void)
{
	long kb;

	ASSERT_OK(pmu_file_read_field(&kb, "VmPin", "/proc/self/status"));
	return kb * 1024 / getpagesize();
}

/* Returns NULL if the mapping exceeds the locked memory limit. */
static void *map_pages(size_t pages)
{
	struct event e;
	void *ring;

	event_init_dummy(&e);
	ASSERT_OK(event_open(&e));
	ring = mmap(NULL, pages * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, e.fd, 0);
	if (ring == MAP_FAILED)
		EXPECT_ERRNO(-1, EPERM, "a small mmap() fails only on the locked memory limit");
	event_close(&e);
	return ring == MAP_FAILED ? NULL : ring;
}

static void set_rlimit(size_t pages)
{
	const struct rlimit limit = { pages * getpagesize(), pages * getpagesize() };

	ASSERT_OK(setrlimit(RLIMIT_MEMLOCK, &limit));
}

static void map_until_limit(void *data)
{
	const struct mlock_config *config = data;
	const size_t page = getpagesize();
	const long max_pages = config->user_pages + config->rlimit_pages;

	set_rlimit(config->rlimit_pages);
	if (config->as_root)
		config->as_root();
	drop_privilege(config->capabilities);
	if (config->as_user)
		config->as_user();
	for (int round = 0; round < 2; round++) {
		void *first = map_pages(2), *rings[MAX_RINGS];
		long count = 0;

		EXPECT_THAT(first, "mmap() succeeds within the locked memory limit");
		while (count < MIN(max_pages, MAX_RINGS) && (rings[count] = map_pages(1)))
			count++;
		EXPECT_VALUE(2 + count,
			     config->unlimited ? 2 + MIN(max_pages, MAX_RINGS) : max_pages,
			     "the limit is perf_event_mlock_kb plus RLIMIT_MEMLOCK");
		EXPECT_VALUE(pinned_pages(), saturating_sub(2 + count, config->user_pages),
			     "pages beyond perf_event_mlock_kb are charged to VmPin");
		munmap(first, 2 * page);
		while (count)
			munmap(rings[--count], page);
		EXPECT_VALUE(pinned_pages(), 0, "munmap() uncharges VmPin");
	}
}

static void set_sysctls(long paranoid, long pages_per_cpu)
{
	ASSERT_OK(sysctl_set("perf_event_paranoid", paranoid));
	ASSERT_OK(sysctl_set("perf_event_mlock_kb", pages_per_cpu * getpagesize() / 1024));
}

static void check_mlock_limit(long paranoid, long pages_per_cpu, struct mlock_config config)
{
	struct child *child;

	config.user_pages = pages_per_cpu * cpu_mask_count(&machine_pmus()->online);
	if (config.user_pages + config.rlimit_pages > MAX_RINGS)
		case_skip("needs a machine with fewer CPUs");
	set_sysctls(paranoid, pages_per_cpu);
	child = child_start();
	child_call(child, map_until_limit, &config);
	child_finish(child);
}

TEST(is_exact)
{
	check_mlock_limit(2, 1, (struct mlock_config) { .rlimit_pages = 3 });
	check_mlock_limit(0, 2, (struct mlock_config) { .rlimit_pages = 0 });
	check_mlock_limit(2, 0, (struct mlock_config) { .rlimit_pages = 2 });
}

TEST(is_lifted)
{
	check_mlock_limit(-1, 1, (struct mlock_config) { .rlimit_pages = 1, .unlimited = true });
	check_mlock_limit(2, 1,
			  (struct mlock_config) { .rlimit_pages = 1,
						  .capabilities = CAPABILITY(IPC_LOCK),
						  .unlimited = true });
}

/* Root is exempt from the limit, but is still charged. */
TEST(follows_the_allowance)
{
	const size_t page = getpagesize();
	struct ring first, ring;
	struct event e, other;

	event_init_dummy(&e);
	other = e;
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_open(&other));
	ASSERT_OK(sysctl_set("perf_event_mlock_kb", 1 << 20));
	ring_attach(&first, &other, 4 * page);
	EXPECT_VALUE(pinned_pages(), 0, "VmPin is not charged within perf_event_mlock_kb");
	ASSERT_OK(sysctl_set("perf_event_mlock_kb", 0));
	ring_attach(&ring, &e, page);
	EXPECT_VALUE(pinned_pages(), 2,
		     "after perf_event_mlock_kb is lowered, mmap() charges only its own pages");
	ring.page->aux_offset = ring.page->aux_size = 2 * page;
	EXPECT_THAT(mmap(NULL, 2 * page, PROT_READ, MAP_SHARED, e.fd, 2 * page) == MAP_FAILED,
		    "a software event has no AUX area");
	ring_unmap(&first);
	EXPECT_VALUE(pinned_pages(), 2, "munmap() uncharges only what that buffer was charged");
	ring_unmap(&ring);
	EXPECT_VALUE(pinned_pages(), 0, "munmap() uncharges VmPin after a failed AUX mmap()");
}

static void *early_ring;

static void map_early(void)
{
	early_ring = map_pages(2);
}

static void unmap_early(void)
{
	ASSERT_OK(munmap(early_ring, (size_t)2 * getpagesize()));
}

TEST(is_returned_to_the_user_who_mapped)
{
	check_mlock_limit(2, 2,
			  (struct mlock_config) { .rlimit_pages = 1,
						  .as_root = map_early,
						  .as_user = unmap_early });
}

static void map_and_move(void)
{
	size_t size = 2 * getpagesize();
	void *to =
		(void *)ASSERT_OK(mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

	map_early();
	early_ring = (void *)ASSERT_OK(
		mremap(early_ring, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to));
	unmap_early();
}

TEST(is_returned_after_mremap)
{
	check_mlock_limit(2, 2,
			  (struct mlock_config) { .rlimit_pages = 1, .as_user = map_and_move });
}

static void map_twice(void)
{
	struct ring rings[2];
	struct event e;

	event_init_dummy(&e);
	ASSERT_OK(event_open(&e));
	for (int i = 0; i < 2; i++)
		ring_attach(&rings[i], &e, 1);
	for (int i = 0; i < 2; i++)
		ring_unmap(&rings[i]);
	event_close(&e);
}

TEST(is_returned_after_a_second_mapping)
{
	check_mlock_limit(2, 2, (struct mlock_config) { .rlimit_pages = 1, .as_user = map_twice });
}

/* io_uring frees its charges some time after the exit, so they must not be NOBODY's. */
static void become_a_user_of_io_uring(long pages_per_cpu, size_t rlimit_pages)
{
	set_sysctls(2, pages_per_cpu);
	set_rlimit(rlimit_pages);
	if (setresuid(NOBODY - 1, NOBODY - 1, NOBODY - 1))
		case_skip("root cannot become another user: needs CONFIG_MULTIUSER and CAP_SETUID");
}

static int register_pages(struct uring *uring, size_t pages)
{
	struct iovec buffer = { .iov_len = pages * getpagesize() };

	buffer.iov_base = (void *)ASSERT_OK(mmap(NULL, buffer.iov_len, PROT_READ | PROT_WRITE,
						 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	return uring_register(uring, IORING_REGISTER_BUFFERS, &buffer, 1);
}

TEST(allowance_is_not_charged_to_io_uring)
{
	struct uring uring;

	become_a_user_of_io_uring(128, 64);
	uring_open(&uring);
	EXPECT_THAT(map_pages(1 + 64), "mmap() succeeds within the locked memory limit");
	EXPECT_ERRNO(register_pages(&uring, 1), 0,
		     "pages within perf_event_mlock_kb leave RLIMIT_MEMLOCK to others");
}

TEST(io_uring_leaves_the_allowance)
{
	const long allowance = 2L * cpu_mask_count(&machine_pmus()->online);
	struct uring uring;
	long before;

	become_a_user_of_io_uring(2, allowance + 64);
	uring_open(&uring);
	ASSERT_OK(register_pages(&uring, allowance));
	before = pinned_pages();
	EXPECT_THAT(map_pages(2), "mmap() succeeds within the locked memory limit");
	EXPECT_VALUE(pinned_pages() - before, 0,
		     "a user's other pinned pages do not use up perf_event_mlock_kb");
}

TEST_HARNESS_MAIN
