// SPDX-License-Identifier: GPL-2.0
/* Prints the nanoseconds of event_read() and of a bare read(2), on the same event. */
#include "lib/base/clock.h"
#include "pmu/event.h"

#define ROUNDS 2001
#define READS 500

static struct event e;

static u64 time_library(void)
{
	u64 start = wall_ns();

	for (int i = 0; i < READS; i++)
		if (event_read(&e))
			die("cannot read the event: %s", strerror(errno));
	return wall_ns() - start;
}

static u64 time_bare(void)
{
	u64 start = wall_ns(), words[3];

	for (int i = 0; i < READS; i++)
		if (read(e.fd, words, sizeof(words)) != sizeof(words))
			die("cannot read the event: %s", strerror(errno));
	return wall_ns() - start;
}

static double median_read(u64 *rounds)
{
	return (double)median(rounds, ROUNDS) / READS;
}

int main(void)
{
	static u64 library[ROUNDS], bare[ROUNDS];

	event_init_opts(&e, PERF_COUNT_SW_PAGE_FAULTS, PERF_TYPE_SOFTWARE, "page-faults");
	e.attr.exclude_kernel = 1;
	if (event_open(&e))
		die("cannot open an event: %s", strerror(errno));
	/* Interleaved, so that a change in CPU speed affects both equally. */
	for (int round = 0; round < ROUNDS; round++) {
		library[round] = time_library();
		bare[round] = time_bare();
	}
	printf("%.1f %.1f\n", median_read(library), median_read(bare));
	return 0;
}
