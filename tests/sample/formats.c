// SPDX-License-Identifier: GPL-2.0
/* For every read_format, PERF_SAMPLE_READ matches what read() would return at sample time. */
#include "lib/test.h"

/* Give the group members different counts and different lost counts. */
static void open_with_lost_records(struct event *members, struct ring *rings, u64 format)
{
	event_init_sampler(members, &source_page_faults, PERF_SAMPLE_READ);
	members->attr.sample_period = 1;
	event_init_dummy_with(&members[1], &(struct perf_event_attr) { .comm = 1 });
	members->attr.read_format = format;
	group_open(members, 2);
	for (int i = 0; i < 2; i++) {
		ring_attach(&rings[i], &members[i], 1);
		ASSERT_OK(pause_output(&members[i], 1));
	}
	begin_exact_faults(members);
	(void)*(volatile char *)fresh_page();
	emit_comms(0, 2);
	end_exact_faults(members);
	ASSERT_OK(pause_output(members, 0));
}

static void read_members(struct event *members, u64 format)
{
	ASSERT_OK(format & PERF_FORMAT_GROUP ? event_read_group(members, 2) : event_read(members));
}

static void sample_in_format(u64 format)
{
	struct event_result before;
	struct event members[2];
	struct record record;
	struct ring rings[2];

	open_with_lost_records(members, rings, format);
	read_members(members, format);
	before = members->result;
	sample_load(members, fresh_page(), 0);
	read_members(members, format);
	ASSERT_RECORD(rings, &record, LOST, "PERF_RECORD_LOST precedes the next record");
	ASSERT_RECORD(rings, &record, SAMPLE, "a page fault generates a sample");
	for (size_t i = 0; i < (format & PERF_FORMAT_GROUP ? 2 : 1); i++) {
		struct event_result seen = values_of(members, &record.sample.read, i);

		EXPECT_VALUE(seen.value, i ? 0 : 2, "read_format %#llx has the count", format);
		EXPECT_VALUE(seen.id, members[i].result.id, "read_format %#llx has the id", format);
		if (format & PERF_FORMAT_LOST)
			EXPECT_VALUE(seen.lost, 1 + i, "read_format %#llx has the lost count",
				     format);
		if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
			EXPECT_VALUE(seen.enabled,
				     between(before.enabled + 1, members->result.enabled),
				     "read_format %#llx has time_enabled", format);
		if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
			EXPECT_VALUE(seen.running,
				     between(before.running + 1, members->result.running),
				     "read_format %#llx has time_running", format);
	}
	for (int i = 2; i--;) {
		ring_unmap(&rings[i]);
		event_close(&members[i]);
	}
}

TEST(every_format)
{
	for (u64 format = 0; format < READ_FORMATS && !case_record->failures; format++)
		sample_in_format(format);
}

TEST_HARNESS_MAIN
