// SPDX-License-Identifier: GPL-2.0
/* read() does not disturb an event's count or times. */
#include "lib/test.h"

#define READS 100

SOURCE_FIXTURE(read, ALL_SOURCES);

TEST_F(read, changes_no_count)
{
	struct event events[2], *polled = &events[0], *unpolled = &events[1];
	struct event_result last = { 0 };

	group_init_source(events, 2, variant->source);
	group_open(events, 2);
	ASSERT_OK(event_enable(polled));
	/* A small workload, so that a small error on each read() shows. */
	variant->source->work(variant->source->work_per_unit / 100);
	for (int i = 0; i < READS; i++) {
		ASSERT_OK(event_read(polled));
		if (!EXPECT_RESULT(polled, value, at_least(last.value), "the count is monotonic") ||
		    !EXPECT_RESULT(polled, enabled, at_least(last.enabled),
				   "time_enabled is monotonic"))
			return;
		last = polled->result;
	}
	/* Cycle counts agree only if the work far outweighs the privilege level changes. */
	if (variant->source == &source_cycles)
		source_work(variant->source, 1);
	ASSERT_OK(event_disable(polled));
	read_each(events, 2);
	EXPECT_NOISY_SAME(polled, unpolled, "frequent read() calls do not change the count");

	last = polled->result;
	ASSERT_OK(event_read(polled));
	EXPECT_FROZEN(polled, last, "a disabled event reads the same each time");
}

TEST_HARNESS_MAIN
