// SPDX-License-Identifier: GPL-2.0
/* PERF_RECORD_NAMESPACES reports a task's namespaces at fork and when it changes one. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include "lib/base/procfs.h"
#include "lib/require/privilege.h"
#include "lib/test.h"

static void expect_namespaces(struct ring *ring, pid_t pid, pid_t tid)
{
	static const char *const names[NR_NAMESPACES] = {
		[NET_NS_INDEX] = "net",	      [UTS_NS_INDEX] = "uts",	[IPC_NS_INDEX] = "ipc",
		[PID_NS_INDEX] = "pid",	      [USER_NS_INDEX] = "user", [MNT_NS_INDEX] = "mnt",
		[CGROUP_NS_INDEX] = "cgroup",
	};
	struct record record;

	ASSERT_RECORD(ring, &record, NAMESPACES, "fork or unshare generates a NAMESPACES record");
	EXPECT_VALUE(record.pid, pid, "the record has the task's pid");
	EXPECT_VALUE(record.tid, tid, "the record has the task's tid");
	if (!EXPECT_VALUE(record.namespaces.count / 2, at_least(NR_NAMESPACES),
			  "nr_namespaces covers every namespace type"))
		return;
	for (size_t i = 0; i < NR_NAMESPACES; i++) {
		/* A namespace type that is not configured is reported as zero. */
		struct stat link = { 0 };
		char path[64];

		snprintf(path, sizeof(path), "/proc/%d/ns/%s", pid_to_procfs(tid), names[i]);
		stat(path, &link);
		EXPECT_VALUE(record.namespaces.words[2 * i], link.st_dev, "dev matches %s", path);
		EXPECT_VALUE(record.namespaces.words[2 * i + 1], link.st_ino, "inode matches %s",
			     path);
	}
	ASSERT_RECORD(ring, NULL, NONE, "fork or unshare generates only one record");
}

FIXTURE(namespaces)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(namespaces)
{
	int opened;

	if (!has_capabilities(CAPABILITY(SYS_ADMIN)))
		case_skip("needs CAP_SYS_ADMIN: run as root");
	event_init_dummy(&self->e);
	self->e.attr.namespaces = 1;
	opened = event_open(&self->e);
	if (opened && errno == EACCES && !perf_is_permitted(NEEDS_PERFMON))
		case_skip("needs CAP_PERFMON in the initial user namespace");
	ASSERT_OK(opened);
	ring_attach(&self->ring, &self->e, 1);
}

FIXTURE_TEARDOWN(namespaces)
{
}

static void skip_if_forbidden(int result)
{
	if (result < 0 && (errno == EPERM || errno == EACCES || errno == ENOSPC))
		case_skip("needs permission to create a mount namespace");
	ASSERT_OK(result);
}

TEST_F(namespaces, at_birth)
{
	pid_t child = child_start()->pid;

	expect_namespaces(&self->ring, child, child);
	expect_namespaces(&self->ring, getpid(), child_start_thread()->pid);
}

static int wait_for_signal(void *unused)
{
	return pause();
}

TEST_F(namespaces, at_a_birth_into_new_ones)
{
	static char stack[32 * 1024] __attribute__((aligned(16)));
	pid_t child = clone(wait_for_signal, stack + sizeof(stack), CLONE_NEWNS | SIGCHLD, NULL);

	skip_if_forbidden(child);
	expect_namespaces(&self->ring, child, child);
	ASSERT_OK(kill(child, SIGKILL));
	ASSERT_OK(waitpid(child, NULL, 0));
}

TEST_F(namespaces, at_a_change)
{
	skip_if_forbidden(unshare(CLONE_NEWNS));
	expect_namespaces(&self->ring, getpid(), gettid());
}

TEST_F(namespaces, at_setns)
{
	int own = ASSERT_OK(open("/proc/self/ns/mnt", O_RDONLY));
	struct record record;
	struct stat link;

	skip_if_forbidden(unshare(CLONE_NEWNS));
	count_records(&self->ring, PERF_RECORD_NAMESPACES);
	EXPECT_ERRNO(setns(own, CLONE_NEWUTS), EINVAL, "setns() checks the namespace's type");
	ASSERT_RECORD(&self->ring, NULL, NONE, "a failed setns() generates no record");
	skip_if_forbidden(setns(own, CLONE_NEWNS));
	ASSERT_RECORD(&self->ring, &record, NAMESPACES, "setns() generates a NAMESPACES record");
	ASSERT_OK(fstat(own, &link));
	EXPECT_VALUE(record.namespaces.words[2 * MNT_NS_INDEX + 1], link.st_ino,
		     "the record has the new namespace");
}

TEST_HARNESS_MAIN
