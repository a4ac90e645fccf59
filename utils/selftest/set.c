// SPDX-License-Identifier: GPL-2.0
/* What the suite cannot see of counter sets: memory, threads, and a lack of descriptors. */
#include <pthread.h>
#include <sys/resource.h>

#include "kselftest_harness.h"

#include "lib/base/util.h"
#include "pmu/set.h"

#define THREADS 4
#define PAGES 64

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define has_leaks() __lsan_do_recoverable_leak_check()
#else
#define has_leaks() 0
#endif

static u64 faults_in_own_set(void)
{
	const size_t size = PAGES * (size_t)getpagesize();
	char *memory = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct counter_set *set;
	u64 value = 0;

	/* The unknown name goes through libpfm, which has no lock of its own. */
	counter_set_open(&set, "NO_SUCH:MASK", counters_of_task(0, 0), NULL);
	if (!counter_set_open(&set, "{faults:u,dummy:u}", counters_of_task(0, 0), NULL) &&
	    !counter_set_enable(set)) {
		for (size_t at = 0; at < size; at += size / PAGES)
			(void)*(volatile char *)(memory + at);
		counter_read_value(set, 0, &value);
	}
	counter_set_close(set);
	munmap(memory, size);
	return value;
}

/* The sanitizer's own pages add to a count. */
static void *count_own_faults(void *min_faults)
{
	for (int round = 0; round < 20; round++) {
		u64 faults = faults_in_own_set();

		*(u64 *)min_faults = round ? MIN(*(u64 *)min_faults, faults) : faults;
	}
	return NULL;
}

TEST(threads_keep_their_sets_apart)
{
	pthread_t threads[THREADS];
	u64 min_faults[THREADS];

	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, count_own_faults, &min_faults[i]));
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], NULL);
		EXPECT_LE(PAGES, min_faults[i]);
		EXPECT_GT(2 * PAGES, min_faults[i]);
	}
}

TEST(failure_leaks_nothing_and_names_its_event)
{
	const int free_fd = dup(STDOUT_FILENO);
	struct event_error error;
	struct counter_set *set;
	struct rlimit files, few;

	close(free_fd);
	EXPECT_EQ(-1, counter_set_open(&set, "cs,faults,cyclse", counters_of_task(0, 0), &error));
	EXPECT_STREQ("cyclse", error.event);
	EXPECT_STREQ("cycles", error.nearest);

	getrlimit(RLIMIT_NOFILE, &files);
	few = (struct rlimit) { free_fd + 2, files.rlim_max };
	setrlimit(RLIMIT_NOFILE, &few);
	EXPECT_EQ(-1, counter_set_open(&set, "{cs:u,dummy:u,faults:u}", counters_of_task(0, 0),
				       &error));
	EXPECT_EQ(EMFILE, errno);
	setrlimit(RLIMIT_NOFILE, &files);
	EXPECT_STREQ("faults:u", error.event);
	EXPECT_NE(NULL, strstr(error.message, "ulimit -n"));
	EXPECT_EQ(free_fd, dup(STDOUT_FILENO));
	EXPECT_EQ(free_fd + 1, dup(STDOUT_FILENO));
	EXPECT_EQ(0, has_leaks());
}

TEST(counters_are_found_by_name)
{
	struct counter_set *set;

	ASSERT_EQ(0, counter_set_open(&set, "dummy:u, faults/name=Mine/u", counters_of_task(0, 0),
				      NULL));
	EXPECT_EQ(1, counter_set_find(set, "mine"));
	EXPECT_EQ(-1, counter_set_find(set, "faults"));
	EXPECT_EQ(-1, counter_fd(set, 2));
	counter_set_close(set);
	EXPECT_EQ(0, has_leaks());
}

TEST_HARNESS_MAIN
