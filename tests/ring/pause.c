// SPDX-License-Identifier: GPL-2.0
/*
 * After PERF_EVENT_IOC_PAUSE_OUTPUT, a ring buffer drops new records and counts them as lost. The
 * event keeps counting.
 */
#include "lib/test.h"
#include "pmu/user_read.h"

TEST(drops_and_resumes)
{
	struct record record;
	struct ring ring;
	struct event e;

	event_init_dummy(&e);
	e.attr.comm = 1;
	e.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(pause_output(&e, 0));
	emit_comm(1);
	/* Any non-zero value pauses, and pauses do not nest. */
	for (unsigned int pause = 1; pause <= 2; pause++) {
		ASSERT_OK(pause_output(&e, 2 * pause));
		emit_comms(10, 2);
	}
	ASSERT_COMMS(&ring, 1, 1, "pausing keeps the earlier records");
	ASSERT_RECORD(&ring, NULL, NONE, "a paused ring buffer receives no records");
	ASSERT_OK(pause_output(&e, 0));
	emit_comm(2);
	ASSERT_RECORD(&ring, &record, LOST, "records dropped while paused count as lost");
	EXPECT_VALUE(record.lost.count, 4, "records dropped while paused count as lost");
	ASSERT_COMMS(&ring, 2, 2, "a resumed ring buffer receives records");
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, lost, 4, "records dropped while paused count as lost");
}

TEST(stops_no_count)
{
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, 0);
	e.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(pause_output(&e, 1));
	ASSERT_OK(event_enable(&e));
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "an event counts while its ring buffer is paused");
	EXPECT_RESULT(&e, lost, e.result.value / e.attr.sample_period,
		      "each sample is counted as lost");
	ASSERT_RECORD(&ring, NULL, NONE, "a paused ring buffer receives no records");
}

TEST(needs_data_pages)
{
	struct event e;

	event_init_dummy(&e);
	e.attr.comm = 1;
	e.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(event_open(&e));
	EXPECT_ERRNO(pause_output(&e, 1), EINVAL, "PAUSE_OUTPUT needs a ring buffer");
	emit_comm(1);
	ASSERT_OK(event_map_page(&e));
	EXPECT_ERRNO(pause_output(&e, 0), EINVAL, "PAUSE_OUTPUT needs data pages");
	emit_comm(2);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, lost, 0, "without data pages nothing counts as lost");
}

TEST(holds_a_backward_ring_still)
{
	struct ring ring;
	struct event e;

	event_init_dummy_with(&e, &(struct perf_event_attr) { .comm = 1, .write_backward = 1 });
	ASSERT_OK(event_open(&e));
	ring_attach_overwriting(&ring, &e, 1);
	emit_comms(1, 2);
	ASSERT_OK(pause_output(&e, 1));
	emit_comms(3, 2);
	ring_rewind(&ring);
	ASSERT_COMMS(&ring, 2, 1, "a paused ring buffer receives no records");
}

TEST_HARNESS_MAIN
