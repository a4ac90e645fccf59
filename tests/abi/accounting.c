// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel emits COMM and MMAP records only while nr_comm_events and nr_mmap_events are non-zero.
 * A counter that drifts on each open or close reaches zero only soon after boot, so this binary
 * runs first.
 */
#include <sys/mman.h>

#include "lib/test.h"

#define ROUNDS 200

TEST(listeners_come_and_go)
{
	struct event listener, second;
	struct record record;
	struct ring ring;
	char *page = fresh_page();

	event_init_dummy_with(&listener,
			      &(struct perf_event_attr) { .comm = 1, .mmap = 1, .mmap_data = 1 });
	second = listener;
	ASSERT_OK(event_open(&listener));
	ring_attach(&ring, &listener, 1);
	for (int round = 0; round < ROUNDS; round++) {
		count_records(&ring, PERF_RECORD_MMAP);
		emit_comm(round);
		ASSERT_OK(mprotect(page, getpagesize(), round % 2 ? PROT_READ : PROT_NONE));
		ASSERT_COMMS(&ring, round, round,
			     "COMM records survive the open and close of other events");
		ASSERT_RECORD(&ring, &record, MMAP,
			      "MMAP records survive the open and close of other events");
		ASSERT_OK(event_open(&second));
		event_close(&second);
	}
}

TEST_HARNESS_MAIN
