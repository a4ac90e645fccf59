// SPDX-License-Identifier: GPL-2.0
/* Records stay intact and in order across page boundaries and ring buffer wraparound. */
#include "lib/test.h"

static void check_wraparound(size_t pages, unsigned int batch)
{
	struct ring ring;
	struct event e;
	unsigned int done = 0;

	event_init_dummy(&e);
	e.attr.comm = 1;
	e.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, pages * getpagesize());
	for (; done * COMM_RECORD_SIZE < ring.size + 2 * (size_t)getpagesize(); done += batch) {
		emit_comms(done, batch);
		EXPECT_VALUE(ring_head(&ring), (done + batch) * COMM_RECORD_SIZE,
			     "data_head counts every byte, and does not wrap");
		ASSERT_COMMS(&ring, done, done + batch - 1, "records arrive in order");
	}
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, lost, 0, "a ring buffer that is drained in time loses nothing");
}

TEST(one_page)
{
	check_wraparound(1, 50);
}

TEST(several_pages)
{
	check_wraparound(8, 500);
}

TEST_HARNESS_MAIN
