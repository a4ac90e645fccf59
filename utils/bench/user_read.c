// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the instructions of one user-space read: by event_read_user(), by event_read_user_value()
 * and by libperf's perf_evsel__read(). The kernel's are counted too, so a system call would show.
 */
#include <perf/core.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>

#include "lib/base/util.h"
#include "pmu/user_read.h"

#define READS 1000
#define ROUNDS 20

static struct event meter, ours;
static struct perf_evsel *theirs;
static struct perf_counts_values values;

static void check(int result)
{
	if (result)
		die("a call failed; is kernel.perf_user_access 1?");
}

/* The minimum of several rounds, as an interrupt only adds. Each includes the call's arguments. */
#define DEFINE_COUNT(name, call)                               \
	static u64 name(void)                                  \
	{                                                      \
		u64 min = ~0ULL;                               \
                                                               \
		for (int round = 0; round < ROUNDS; round++) { \
			int failed = event_reset(&meter);      \
                                                               \
			for (int i = 0; i < READS; i++)        \
				failed |= (call);              \
			check(failed | event_read(&meter));    \
			min = MIN(min, meter.result.value);    \
		}                                              \
		return min;                                    \
	}

static inline int nothing(void)
{
	int zero = 0;

	asm volatile("" : "+r"(zero));
	return zero;
}

DEFINE_COUNT(count_null, nothing())
DEFINE_COUNT(count_ours, event_read_user(&ours))
DEFINE_COUNT(count_our_value, event_read_user_value(&ours, &ours.result.value))
DEFINE_COUNT(count_theirs, perf_evsel__read(theirs, 0, 0, &values))

int main(void)
{
	struct perf_thread_map *self = must(perf_thread_map__new_dummy());
	double null;

	libperf_init(NULL);
	event_init_opts(&meter, PERF_COUNT_HW_INSTRUCTIONS, PERF_TYPE_HARDWARE, "meter");
	ours = meter;
	event_request_user_read(&ours);
	theirs = must(perf_evsel__new(&ours.attr));
	perf_thread_map__set_pid(self, 0, 0);
	check(event_open(&ours) || event_map_page(&ours));
	check(perf_evsel__open(theirs, NULL, self) || perf_evsel__mmap(theirs, 0));
	check(event_open(&meter));
	null = count_null();
	printf("%.0f %.0f %.0f\n", (count_ours() - null) / READS,
	       (count_our_value() - null) / READS, (count_theirs() - null) / READS);
	return 0;
}
