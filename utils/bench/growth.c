// SPDX-License-Identifier: GPL-2.0
/*
 * Prints pairs of numbers: the microseconds of a set of 1,000 events and of one of 100, their bytes
 * of heap, and the microseconds to enable the larger by the library and by bare system calls.
 */
#include <malloc.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "lib/base/clock.h"
#include "pmu/event.h"
#include "pmu/set.h"

#define FEW 100
#define MANY 1000
#define ROUNDS 15

struct cost {
	u64 ns;
	size_t bytes;
};

static size_t heap_in_use(void)
{
	struct mallinfo2 heap = mallinfo2();

	return heap.uordblks + heap.hblkhd;
}

static char *list_of(int count)
{
	static const char *const names[] = { "faults:u", "software/config=3/u", "minor-faults:u",
					     "dummy:u" };
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (int i = 0; i < count; i++)
		fprintf(out, "%s%s", i ? "," : "", names[i % ARRAY_SIZE(names)]);
	fclose(out);
	return text;
}

static struct counter_set *open_set(const char *list)
{
	struct event_error error;
	struct counter_set *set;

	if (counter_set_open(&set, list, counters_of_task(0, 0), &error))
		die("%s", error.message);
	return set;
}

/* Keeps the minimum time, since noise only adds to it. */
static void measure(const char *list, struct cost *cost)
{
	static struct counter_reading readings[MANY];
	size_t before = heap_in_use();
	u64 start = wall_ns(), ns;
	struct counter_set *set = open_set(list);

	if (counter_set_reset(set) || counter_set_snapshot(set, readings, MANY) < 0)
		die("cannot read the set: %s", strerror(errno));
	cost->bytes = heap_in_use() - before;
	counter_set_close(set);
	ns = wall_ns() - start;
	cost->ns = cost->ns ? MIN(cost->ns, ns) : ns;
}

static int enable_bare(struct counter_set *set)
{
	for (size_t i = counter_set_size(set); i--;)
		if (ioctl(counter_fd(set, i), PERF_EVENT_IOC_ENABLE, 0))
			return -1;
	return 0;
}

static void time_enable(const char *list, int (*enable)(struct counter_set *set), u64 *min_ns)
{
	struct counter_set *set = open_set(list);
	u64 start = wall_ns();

	if (enable(set))
		die("cannot enable the set: %s", strerror(errno));
	start = wall_ns() - start;
	*min_ns = MIN(*min_ns, start);
	counter_set_close(set);
}

int main(void)
{
	char *few_events = list_of(FEW), *many_events = list_of(MANY);
	struct cost few = { 0 }, many = { 0 };
	u64 library = ~0ULL, bare = ~0ULL;
	struct rlimit files;

	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
	for (int round = 0; round < ROUNDS; round++) {
		measure(few_events, &few);
		measure(many_events, &many);
		time_enable(many_events, counter_set_enable, &library);
		time_enable(many_events, enable_bare, &bare);
	}
	printf("%llu %llu %zu %zu %llu %llu\n", many.ns / USEC, few.ns / USEC, many.bytes,
	       few.bytes, library / USEC, bare / USEC);
	free(few_events);
	free(many_events);
	return 0;
}
