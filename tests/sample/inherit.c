// SPDX-License-Identifier: GPL-2.0
/*
 * An inherited event's samples go to the parent event's ring buffer, with the parent's id and
 * their own stream_id.
 */
#include <sched.h>

#include "lib/test.h"

#define CHILDREN 2

static void open_inherited(struct event *e, struct ring *ring)
{
	e->attr.inherit = 1;
	event_use_clock(e, CLOCK_MONOTONIC_RAW);
	ASSERT_OK(event_open_with_options(e, 0, target_cpu(), -1));
	ring_attach(ring, e, RING_BYTES);
}

SOURCE_FIXTURE(inherit, KNOWN_SOURCES);

TEST_F(inherit, each_child_has_its_stream)
{
	struct child *children[CHILDREN];
	u64 streams[CHILDREN] = { 0 };
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, variant->source, SAMPLE_ID_FIELDS);
	open_inherited(&e, &ring);
	prevent_context_swap();
	children[0] = child_start();
	children[1] = child_start_thread();
	for (int i = 0; i < CHILDREN; i++) {
		u64 start = wall_ns();

		ASSERT_OK(event_enable(&e));
		for (int tries = 0; tries < MAX_OVERFLOW_TRIES && !streams[i]; tries++) {
			child_work(children[i], variant->source,
				   howmany(e.attr.sample_period, variant->source->per_unit));
			while (next_record(&ring, &record)) {
				EXPECT_VALUE(record.origin.id, id_of(&e),
					     "an inherited event reports the parent's id");
				EXPECT_VALUE(record.origin.identifier, id_of(&e),
					     "an inherited event reports the parent's id");
				if (record.origin.tid != (unsigned int)children[i]->pid)
					continue;
				EXPECT_VALUE(record.origin.pid, i ? getpid() : children[i]->pid,
					     "a sample has the task's pid");
				EXPECT_VALUE(record.origin.time, between(start, wall_ns()),
					     "an inherited event uses the parent's clockid");
				streams[i] = record.origin.stream_id;
			}
		}
		ASSERT_OK(event_disable(&e));
		count_records(&ring, PERF_RECORD_SAMPLE);
		EXPECT_THAT(streams[i] && streams[i] != id_of(&e),
			    "an inherited event has its own stream_id");
	}
	EXPECT_THAT(streams[0] != streams[1], "inherited events have distinct stream_ids");
}

static void probe_inherit_sample_read(struct probe_result *result, const void *subject)
{
	struct event e = *(const struct event *)subject;

	if (event_open(&e) && errno == EINVAL)
		probe_unsupported(result, "inherit with PERF_SAMPLE_READ needs Linux 6.12");
	event_close(&e);
}

TEST(values_are_each_tasks_own)
{
	u64 counts[2] = { 0 };
	struct record record;
	struct child *child;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_READ);
	e.attr.sample_period = 1;
	e.attr.inherit = 1;
	EXPECT_ERRNO(event_open(&e), EINVAL,
		     "inherit with PERF_SAMPLE_READ requires PERF_SAMPLE_TID");
	e.attr.sample_type |= PERF_SAMPLE_TID;
	e.attr.read_format |= PERF_FORMAT_ID;
	require_result(probe_once(probe_inherit_sample_read, &e, -1));
	open_inherited(&e, &ring);
	child = child_start();
	ASSERT_OK(event_enable(&e));
	for (int round = 0; round < 3; round++) {
		if (round < 2)
			child_work(child, &source_page_faults, 1);
		else
			child_finish(child);
		work_touch_pages(3);
	}
	ASSERT_OK(event_disable(&e));
	while (next_record(&ring, &record))
		if (!EXPECT_VALUE(values_of(&e, &record.sample.read, 0).id, id_of(&e),
				  "PERF_SAMPLE_READ has the parent event's id") ||
		    !EXPECT_VALUE(values_of(&e, &record.sample.read, 0).value,
				  ++counts[record.origin.tid == (unsigned int)gettid()],
				  "PERF_SAMPLE_READ has only the sampled task's count"))
			break;
	EXPECT_THAT(counts[0] && counts[1], "both tasks have samples");
}

static void expect_pid_1(void *unused)
{
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_TID);
	e.attr.sample_period = 1;
	ASSERT_OK(event_open_with_pid(&e, 1));
	ring_attach(&ring, &e, 1);
	sample_load(&e, fresh_page(), 0);
	ASSERT_RECORD(&ring, &record, SAMPLE, "a page fault generates a sample");
	EXPECT_VALUE(record.origin.pid, 1, "pid and tid are in the opener's (inner) PID namespace");
	EXPECT_VALUE(record.origin.tid, 1, "pid and tid are in the opener's (inner) PID namespace");
}

static void work_in_a_second_task(void *unused)
{
	work_in_a_clone(&source_page_faults, 0);
}

TEST(ids_are_of_the_openers_namespace)
{
	struct record record;
	struct child *child;
	struct ring ring;
	struct event e, anchor;
	unsigned int grandchild_tid = 0;

	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_TID);
	if (unshare(CLONE_NEWPID))
		case_skip("needs CONFIG_PID_NS and CAP_SYS_ADMIN");
	child = child_start();
	e.attr.inherit = 1;
	ASSERT_OK(event_open_with_options(&e, child->pid, target_cpu(), -1));
	ring_attach(&ring, &e, RING_BYTES);
	event_init_dummy(&anchor);
	ASSERT_OK(event_open_with_pid(&anchor, child->pid));
	ASSERT_OK(event_enable(&e));
	child_work(child, &source_page_faults, 1);
	ASSERT_RECORD(&ring, &record, SAMPLE, "the workload generates a sample");
	EXPECT_VALUE(record.origin.pid, child->pid,
		     "pid and tid are in the opener's (outer) PID namespace");
	EXPECT_VALUE(record.origin.tid, child->pid,
		     "pid and tid are in the opener's (outer) PID namespace");
	child_call(child, work_in_a_second_task, NULL);
	while (next_record(&ring, &record))
		if (record.origin.tid != (unsigned int)child->pid)
			grandchild_tid = record.origin.tid;
	EXPECT_VALUE(grandchild_tid, between(3, INT_MAX),
		     "an inherited event uses the opener's PID namespace");
	child_call(child, expect_pid_1, NULL);
}

/* The leader and the siblings have separate code in perf_output_read_group(). */
TEST(group_values_are_each_tasks_own)
{
	struct event members[3], *sampler = &members[1];
	u64 counts[2] = { 0 };
	struct record record;
	struct child *child;
	struct ring ring;

	group_init_source(members, 3, &source_page_faults);
	for (int i = 0; i < 3; i++) {
		members[i].attr.inherit = 1;
		members[i].attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	}
	sampler->attr.sample_period = 1;
	sampler->attr.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID;
	require_result(probe_once(probe_inherit_sample_read, sampler, -1));
	for (int i = 0; i < 3; i++)
		ASSERT_OK(event_open_with_options(&members[i], 0, target_cpu(), members->fd));
	ring_attach(&ring, sampler, RING_BYTES);
	child = child_start();

	ASSERT_OK(event_enable(members));
	child_work(child, &source_page_faults, 1);
	child_finish(child);
	work_touch_pages(3);
	ASSERT_OK(event_disable(members));

	while (next_record(&ring, &record) && !case_record->failures) {
		u64 count = ++counts[record.origin.tid == (unsigned int)gettid()];

		for (int i = 0; i < 3; i++) {
			struct event_result seen = values_of(sampler, &record.sample.read, i);

			EXPECT_VALUE(seen.id, id_of(&members[i]),
				     "each member has its parent event's id");
			/* The other members may not have counted this fault yet. */
			EXPECT_VALUE(seen.value, between(count - (&members[i] != sampler), count),
				     "member %d has only the sampled task's count", i);
		}
	}
	EXPECT_THAT(counts[0] && counts[1], "both tasks have samples");
}

TEST_HARNESS_MAIN
