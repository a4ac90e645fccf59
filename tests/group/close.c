// SPDX-License-Identifier: GPL-2.0
/* Closing one member of a group does not affect the counts of the others. */
#include "lib/test.h"

#define MEMBERS 3

FIXTURE(close)
{
	struct event members[MEMBERS];
};

FIXTURE_SOURCES(close, ALL_SOURCES);

FIXTURE_SETUP(close)
{
	group_init_source(self->members, MEMBERS, variant->source);
	for (int i = 0; i < MEMBERS; i++)
		self->members[i].attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	group_open(self->members, MEMBERS);
}

FIXTURE_TEARDOWN(close)
{
}

TEST_F(close, sibling_leaves_the_group)
{
	struct event *members = self->members;
	u64 id, words[3 + 2 * (MEMBERS - 1)];

	ASSERT_OK(event_enable(members));
	source_work(variant->source, 1);
	event_close(&members[1]);
	members[1] = members[2];
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(members));

	for (int i = 0; i < MEMBERS - 1; i++)
		EXPECT_VALUE(read(members[i].fd, words, sizeof(words)), sizeof(words),
			     "a PERF_FORMAT_GROUP read shrinks by one member");
	ASSERT_OK(event_read_group(members, MEMBERS - 1));
	ASSERT_OK(event_id(&members[1], &id));
	EXPECT_RESULT(&members[1], id, id, "the next sibling takes the closed one's position");
	EXPECT_NOISY_COUNT(&members[0], 2, "the leader keeps counting");
	EXPECT_NOISY_COUNT(&members[1], 2, "the other sibling keeps counting");
}

TEST_F(close, leader_leaves_single_events)
{
	struct event *first = &self->members[1], *second = &self->members[2];

	ASSERT_OK(event_enable(self->members));
	source_work(variant->source, 1);
	event_close(self->members);
	source_work(variant->source, 1);
	leave_cpu();
	ASSERT_OK(event_disable_group(first));
	source_work(variant->source, 1);

	/* Each is now a group of one. */
	ASSERT_OK(event_read_group(first, 1));
	ASSERT_OK(event_read_group(second, 1));
	EXPECT_NOISY_COUNT(first, 2, "a sibling keeps counting after its leader is closed");
	EXPECT_NOISY_COUNT(second, 3, "closing the leader makes each sibling a singleton");
}

TEST_F(close, disabled_leader_sets_siblings_free)
{
	struct event *sibling = &self->members[1];

	source_work(variant->source, 1);
	overhead_restart();
	event_close(self->members);
	/* A close does not reschedule the events that are left; a context switch does. */
	leave_cpu();
	source_work(variant->source, 1);
	ASSERT_OK(event_read_group(sibling, 1));
	EXPECT_NOISY_COUNT(sibling, 1,
			   "an enabled sibling counts once its disabled leader is closed");
}

TEST(orphan_gains_no_time_in_retrospect)
{
	struct event members[2], *orphan = &members[1], witness;
	u64 age = wall_ns(), since_close;

	/* A close can sleep, as on PREEMPT_RT, so the wall clock would bound it too loosely. */
	event_init_source(&witness, &source_page_faults);
	ASSERT_OK(event_open(&witness));
	group_init_source(members, 2, &source_page_faults);
	group_open(members, 2);
	work_spin(500 * USEC);
	overhead_restart();
	ASSERT_OK(event_enable(&witness));
	event_close(members);
	ASSERT_OK(event_read(orphan));
	ASSERT_OK(event_read(&witness));
	age = wall_ns() - age;
	since_close = MIN(witness.result.enabled, overhead_ns());
	EXPECT_RESULT(orphan, enabled, between(0, age + clock_drift(age)),
		      "time_enabled does not exceed the context's age");
	EXPECT_RESULT(orphan, running, between(0, since_close),
		      "time_running excludes time under a disabled leader");
	EXPECT_RESULT(orphan, enabled, between(0, since_close),
		      "time_enabled excludes time under a disabled leader");
}

TEST_HARNESS_MAIN
