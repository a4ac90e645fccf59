// SPDX-License-Identifier: GPL-2.0
/* What a side-band record says, and whether it is written, depends on the event that gets it. */
#include <sched.h>

#include "lib/fixture/cgroup.h"
#include "lib/fixture/multiplex.h"
#include "lib/require/privilege.h"
#include "lib/test.h"

struct observer {
	struct event e;
	struct ring ring;
};

static void observe(struct observer *observer, pid_t pid)
{
	const struct perf_event_attr attr = { .comm = 1,
					      .mmap_data = 1,
					      .task = 1,
					      .namespaces = perf_is_permitted(NEEDS_PERFMON),
					      .inherit = 1,
					      .sample_id_all = 1,
					      .sample_type = PERF_SAMPLE_TID };

	event_init_dummy_with(&observer->e, &attr);
	ASSERT_OK(event_open_with_options(&observer->e, pid, target_cpu(), -1));
	ring_attach(&observer->ring, &observer->e, RING_BYTES);
}

static void rename_and_map(void *unused)
{
	emit_comm(1);
	fresh_page();
}

/* The records are of the process @pid, whose parent is @parent, and of its one other thread. */
static pid_t expect_ids(struct observer *observer, unsigned int pid, unsigned int parent)
{
	unsigned int tid = 0, seen = 0,
		     all = 1 << PERF_RECORD_FORK | 1 << PERF_RECORD_COMM | 1 << PERF_RECORD_MMAP |
			   1 << PERF_RECORD_EXIT |
			   observer->e.attr.namespaces << PERF_RECORD_NAMESPACES;
	struct record record;

	while (next_record(&observer->ring, &record)) {
		const char *name = record_type_name(record.header.type);
		unsigned int type = record.header.type;
		bool by_creator = type == PERF_RECORD_FORK || type == PERF_RECORD_NAMESPACES;

		EXPECT_VALUE(record.pid, pid, "%s has the pid in the opener's PID namespace", name);
		EXPECT_VALUE(record.origin.pid, pid, "so has the sample_id of %s", name);
		if (type == PERF_RECORD_MMAP && record.tid == pid)
			continue;
		tid = tid ?: record.tid;
		seen |= 1 << type;
		EXPECT_VALUE(record.tid, tid, "%s has the tid in the opener's PID namespace", name);
		EXPECT_VALUE(record.origin.tid, by_creator ? pid : tid,
			     "sample_id has the task that writes %s", name);
		if (type == PERF_RECORD_FORK || type == PERF_RECORD_EXIT) {
			EXPECT_VALUE(record.task.parent_pid, by_creator ? pid : parent,
				     "%s has the ppid in the opener's PID namespace", name);
			EXPECT_VALUE(record.task.parent_tid, by_creator ? pid : parent,
				     "%s has the ptid in the opener's PID namespace", name);
		}
	}
	EXPECT_VALUE(seen, all, "a thread has records of each type");
	return tid;
}

static void observe_from_inside(void *unused)
{
	struct observer inside;
	struct child *thread;
	pid_t tid;

	observe(&inside, 0);
	thread = child_start_thread();
	tid = thread->pid;
	child_call(thread, rename_and_map, NULL);
	child_finish(thread);
	/* The parent is outside the namespace. */
	EXPECT_VALUE(expect_ids(&inside, 1, 0), tid, "the records have the thread's tid");
}

/* The kernel fills one record for all events, and each needs other numbers. */
TEST(in_each_pid_namespace)
{
	struct observer outside;
	struct child *child;

	target_enter(false);
	REQUIRE(perf);
	if (unshare(CLONE_NEWPID))
		case_skip("needs CONFIG_PID_NS and CAP_SYS_ADMIN");
	child = child_start();
	observe(&outside, child->pid);
	child_call(child, observe_from_inside, NULL);
	EXPECT_VALUE(expect_ids(&outside, child->pid, getpid()), between(3, INT_MAX),
		     "the thread has another tid outside its namespace");
}

TEST(of_a_cgroup)
{
	struct cgroup watched, below, other;
	struct ring ring;
	struct event e;

	REQUIRE(cgroup);
	target_enter(false);
	cgroup_make(&watched, NULL, "watched");
	cgroup_make(&below, &watched, "below");
	cgroup_make(&other, NULL, "other");
	event_init_dummy_with(&e, &(struct perf_event_attr) { .comm = 1 });
	ASSERT_OK(event_open_in_cgroup(&e, &watched, target_cpu(), -1));
	ring_attach(&ring, &e, 1);

	emit_comm(0);
	cgroup_enter(&watched, 0);
	emit_comm(1);
	cgroup_enter(&below, 0);
	emit_comm(2);
	cgroup_enter(&other, 0);
	emit_comm(3);
	ASSERT_COMMS(&ring, 1, 2, "a cgroup event gets the records of its cgroup and those below");
	ASSERT_RECORD(&ring, NULL, NONE, "a cgroup event gets no record from outside");
}

/* Its later samples would be in mappings that the profiler never heard of. */
TEST(without_a_counter)
{
	struct event waiting, failed;
	struct ring rings[2];
	struct mux mux;

	REQUIRE(multiplex);
	mux_init(&mux, &source_instructions, source_capacity(&source_instructions));
	for (unsigned int i = 0; i < mux.count; i++) {
		mux.events[i].attr.pinned = 1;
		ASSERT_OK(event_open(&mux.events[i]));
	}
	failed = mux.events[0];
	failed.attr.comm = 1;
	waiting = failed;
	waiting.attr.pinned = 0;
	ASSERT_OK(event_open(&failed));
	ASSERT_OK(event_open(&waiting));
	ring_attach(&rings[0], &waiting, 1);
	ring_attach(&rings[1], &failed, 1);

	emit_comm(1);
	ASSERT_OK(event_read(&waiting));
	EXPECT_RESULT(&waiting, running, 0, "pinned events leave no counter to a flexible one");
	ASSERT_COMMS(&rings[0], 1, 1, "an inactive event gets its side-band records");
	ASSERT_RECORD(&rings[1], NULL, NONE, "an event in the error state gets no record");
}

TEST_HARNESS_MAIN
