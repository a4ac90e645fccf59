// SPDX-License-Identifier: GPL-2.0
/* PERF_RECORD_COMM reports each comm change; PERF_RECORD_MISC_COMM_EXEC marks those by exec. */
#include <sys/prctl.h>

#include "lib/base/procfs.h"
#include "lib/test.h"

FIXTURE(comm)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(comm)
{
	target_enter(false);
	event_init_dummy(&self->e);
	self->e.attr.comm = 1;
	self->e.attr.comm_exec = 1;
	self->e.attr.inherit = 1;
	ASSERT_OK(event_open_with_options(&self->e, 0, target_cpu(), -1));
	ring_attach(&self->ring, &self->e, 1);
}

FIXTURE_TEARDOWN(comm)
{
}

static void rename_task(void *name)
{
	ASSERT_OK(prctl(PR_SET_NAME, name));
}

static void expect_comm(struct ring *ring, pid_t pid, pid_t tid, const char *name, int misc)
{
	struct record record;

	ASSERT_RECORD(ring, &record, COMM, "a comm change generates a COMM record");
	EXPECT_VALUE(record.name, name, "COMM has the new name");
	EXPECT_VALUE(record.pid, pid, "COMM has the task's pid");
	EXPECT_VALUE(record.tid, tid, "COMM has the task's tid");
	EXPECT_VALUE(record.header.misc, misc, "only exec sets PERF_RECORD_MISC_COMM_EXEC");
	for (size_t i = strlen(record.name); i % sizeof(u64); i++)
		EXPECT_VALUE(record.name[i], 0, "comm is padded with zeros");
}

TEST_F(comm, of_every_length)
{
	for (int length = 15; length >= 0; length--) {
		char name[16];

		snprintf(name, sizeof(name), "%.*s", length, "abcdefghijklmno");
		rename_task(name);
		expect_comm(&self->ring, getpid(), gettid(), name, 0);
	}
	ASSERT_RECORD(&self->ring, NULL, NONE, "a comm change generates only one record");
}

TEST_F(comm, of_a_thread)
{
	struct child *thread = child_start_thread();
	char path[64];

	count_records(&self->ring, PERF_RECORD_FORK);
	child_call(thread, rename_task, "itself");
	expect_comm(&self->ring, getpid(), thread->pid, "itself", 0);
	snprintf(path, sizeof(path), "/proc/self/task/%d/comm", pid_to_procfs(thread->pid));
	if (access(path, W_OK) && errno == EROFS)
		case_skip("/proc is mounted read-only");
	ASSERT_OK(system_write(path, "by another"));
	expect_comm(&self->ring, getpid(), thread->pid, "by another", 0);
}

TEST_F(comm, at_exec)
{
	struct child *child = child_start();

	count_records(&self->ring, PERF_RECORD_FORK);
	child_exec(child);
	expect_comm(&self->ring, child->pid, child->pid, "exe", PERF_RECORD_MISC_COMM_EXEC);
	ASSERT_RECORD(&self->ring, NULL, NONE, "exec generates only one record");
}

TEST_HARNESS_MAIN
