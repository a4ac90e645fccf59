// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_READ has the counts and times at sample time, of the event or of its whole group. */
#include "lib/test.h"

#define PERIODS 4
#define ALL_FORMATS                                                                         \
	(PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID | \
	 PERF_FORMAT_LOST)

SOURCE_FIXTURE(values, KNOWN_SOURCES);

/* The sampled values lie between those of the read() before and the read() after. */
static void expect_between(struct event *e, struct event_result seen, struct event_result before)
{
	u64 format = e->attr.read_format;

	EXPECT_VALUE(seen.value, between(before.value + 1, e->result.value),
		     "a sample has the current count");
	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		EXPECT_VALUE(seen.enabled, between(before.enabled + 1, e->result.enabled),
			     "a sample has the current time_enabled");
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		EXPECT_VALUE(seen.running, between(before.running + 1, e->result.running),
			     "a sample has the current time_running");
	EXPECT_VALUE(seen.id, e->result.id, "a sample has the event's id");
	EXPECT_VALUE(seen.lost, 0, "a sample has the event's lost count");
}

/* @sampler is one of @members. They get different counts, and time_running < time_enabled. */
static void sample_group(struct event *members, unsigned int count, struct event *sampler)
{
	/* The other members may not have counted the overflowing fault or store yet. */
	bool counted_sequentially =
		!source_is_hardware(source_of(members)) && !source_is_clock(source_of(members));
	struct event_result before[3];
	struct record record;
	struct ring ring;

	for (unsigned int i = 0; i < count; i++) {
		members[i].attr.disabled = 0;
		ASSERT_OK(event_open_with_options(&members[i], 0, target_cpu(), members->fd));
		work_events(source_of(members), source_period(source_of(members)) / 4);
	}
	if (target_has_other_cpu()) {
		move_to_cpu(0, target_other_cpu());
		work_spin(100 * USEC);
		move_to_cpu(0, target_cpu());
	}
	ring_attach(&ring, sampler, 1);
	for (int round = 0; round < PERIODS; round++) {
		ASSERT_OK(event_disable(members));
		read_each(members, count);
		count_records(&ring, PERF_RECORD_SAMPLE);
		for (unsigned int i = 0; i < count; i++)
			before[i] = members[i].result;
		ASSERT_OK(event_enable(members));
		work_until_record(sampler, &ring);
		ASSERT_RECORD(&ring, &record, SAMPLE, "the workload generates a sample");
		read_each(members, count);
		EXPECT_VALUE(record.sample.read.members, count, "a sample has the whole group");
		for (unsigned int i = 0; i < count; i++) {
			struct event_result seen = values_of(sampler, &record.sample.read, i);

			/* time_enabled and time_running are the sampling event's. */
			if (&members[i] == sampler)
				expect_between(sampler, seen, before[i]);
			else
				EXPECT_VALUE(seen.value,
					     between(before[i].value + !counted_sequentially,
						     members[i].result.value),
					     "a sample has each member's current count");
			EXPECT_VALUE(seen.id, members[i].result.id,
				     "a sample has each member's id");
		}
	}
}

TEST_F(values, of_the_event)
{
	struct event e;

	event_init_sampler(&e, variant->source, PERF_SAMPLE_READ);
	e.attr.read_format = ALL_FORMATS;
	sample_group(&e, 1, &e);
}

static void sample_member(const struct source *source, unsigned int sampler, u64 format)
{
	struct event members[3];

	group_init_source(members, 3, source);
	event_init_sampler(&members[sampler], source, PERF_SAMPLE_READ);
	for (int i = 0; i < 3; i++)
		members[i].attr.read_format = PERF_FORMAT_GROUP | format;
	sample_group(members, 3, &members[sampler]);
}

TEST_F(values, of_the_group_by_its_leader)
{
	sample_member(variant->source, 0, ALL_FORMATS);
}

/* No times: a sibling's sample would have its own, but read() returns the leader's. */
TEST_F(values, of_the_group_by_a_sibling)
{
	sample_member(variant->source, 1, PERF_FORMAT_ID);
}

TEST(disabled_sibling_stands_still)
{
	struct event leader, siblings[2];
	struct record record;
	struct ring ring;

	event_init_sampler(&leader, &source_page_faults, PERF_SAMPLE_READ);
	leader.attr.read_format |= PERF_FORMAT_GROUP;
	event_init_source(&siblings[0], &source_task_clock);
	event_init_source(&siblings[1], &source_cpu_clock);
	ASSERT_OK(event_open(&leader));
	for (size_t i = 0; i < ARRAY_SIZE(siblings); i++)
		ASSERT_OK(event_open_with_group(&siblings[i], leader.fd));
	ring_attach(&ring, &leader, RING_BYTES);
	ASSERT_OK(event_enable(&leader));
	source_work(&source_page_faults, 1);
	ASSERT_RECORD(&ring, &record, SAMPLE, "the workload generates a sample");
	for (size_t i = 1; i <= ARRAY_SIZE(siblings); i++)
		EXPECT_VALUE(values_of(&leader, &record.sample.read, i).value, 0,
			     "a sample does not update a disabled sibling");
}

TEST_HARNESS_MAIN
