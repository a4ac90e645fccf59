// SPDX-License-Identifier: GPL-2.0
/* A cgroup event follows the changes to its cgroup: tasks that are moved while they run, and rmdir. */
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#include "lib/fixture/cgroup.h"
#include "lib/test.h"

#define UNITS 2

FIXTURE(moved)
{
	struct cgroup counted, other;
	struct child *worker;
	struct event e;
};

/* Writing to cgroup.procs moves every thread of a process. */
FIXTURE_VARIANT(moved)
{
	bool is_thread;
};

FIXTURE_VARIANT_ADD(moved, process) { false };
FIXTURE_VARIANT_ADD(moved, second_thread) { true };

FIXTURE_SETUP(moved)
{
	REQUIRE(cgroup);
	event_init_source(&self->e, &source_page_faults);
	self->e.attr.disabled = 0;
	cgroup_make(&self->counted, NULL, "counted");
	cgroup_make(&self->other, NULL, "other");
	self->worker = variant->is_thread ? child_start_thread() : child_start();
	move_to_cpu(self->worker->pid, target_other_cpu());
	ASSERT_OK(event_open_in_cgroup(&self->e, &self->counted, target_other_cpu(), -1));
}

FIXTURE_TEARDOWN(moved)
{
}

TEST_F(moved, while_it_runs_on_another_cpu)
{
	struct child *worker = self->worker;
	pid_t process = variant->is_thread ? getpid() : worker->pid;
	struct event *e = &self->e;
	struct event_result mark;
	u64 before, entered, inside, most;

	child_keep_working(worker, &source_page_faults);
	before = child_units(worker);
	cgroup_enter(&self->counted, process);
	entered = child_units(worker);
	child_await_units(worker, UNITS + 1);
	inside = child_units(worker) - entered - 1;
	cgroup_enter(&self->other, process);
	most = child_units(worker) - before + 1;
	ASSERT_OK(event_read(e));
	mark = e->result;
	child_await_units(worker, UNITS);
	child_stop_working(worker);

	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, mark.value,
		     source_bound(source_of(e), source_range(source_of(e), inside, most)),
		     "a running task is counted from its move into the cgroup");
	EXPECT_FROZEN(e, mark, "a running task is not counted after its move out of the cgroup");
}

TEST(removed)
{
	struct cgroup removed, other;
	struct event_result mark;
	char path[PATH_MAX] = "";
	struct event e, late;

	REQUIRE(cgroup);
	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	late = e;
	cgroup_make(&removed, NULL, "removed");
	cgroup_make(&other, NULL, "other");
	ASSERT_OK(readlink(xasprintf("/proc/self/fd/%d", removed.fd), path, sizeof(path) - 1));
	ASSERT_OK(event_open_in_cgroup(&e, &removed, target_cpu(), -1));
	cgroup_enter(&removed, 0);
	source_work(&source_page_faults, 1);
	cgroup_enter(&other, 0);

	if (!EXPECT_ERRNO(rmdir(path), 0, "an event does not keep its cgroup from being removed"))
		return;
	/* The case's clean-up removes this one. */
	ASSERT_OK(mkdir(path, 0755));
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "an event keeps its count when its cgroup is removed");
	EXPECT_ERRNO(event_open_in_cgroup(&late, &removed, target_cpu(), -1), ENOENT,
		     "a removed cgroup takes no new event");

	mark = e.result;
	removed.fd = ASSERT_OK(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	cgroup_enter(&removed, 0);
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "an event does not count a new cgroup of the same name");
}

TEST_HARNESS_MAIN
