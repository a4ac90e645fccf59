// SPDX-License-Identifier: GPL-2.0
/*
 * An exec that leaves its task not dumpable, as that of a set-user-ID program does, removes all of
 * the task's events as an exit would.
 */
#include <poll.h>

#include "lib/require/privilege.h"
#include "lib/test.h"
#include "pmu/file.h"

FIXTURE(privileged)
{
	struct event e;
};

#define EXEC_SOURCES(X, f) X(f, instructions) X(f, page_faults)
FIXTURE_SOURCES(privileged, EXEC_SOURCES);

FIXTURE_SETUP(privileged)
{
	long dumpable;

	if (!pmu_file_read_number(&dumpable, "/proc/sys/fs/suid_dumpable") && dumpable == 1)
		case_skip("every program is dumpable: set fs.suid_dumpable to 0 or 2");
	source_need_events(variant->source, 2);
	event_init_source(&self->e, variant->source);
}

FIXTURE_TEARDOWN(privileged)
{
}

/* perf: Disable monitoring on setuid processes for regular users */
TEST_F(privileged, ends_its_events)
{
	struct event *e = &self->e, on_exec = *e;
	struct child *child = child_start();
	struct event_result mark;
	struct ring ring;

	on_exec.attr.enable_on_exec = 1;
	ASSERT_OK(event_open_with_pid(e, child->pid));
	ASSERT_OK(event_open_with_pid(&on_exec, child->pid));
	ring_attach(&ring, e, 1);
	child_make_exec_privileged(child);
	ASSERT_OK(event_enable(e));
	child_work_and_exec(child, variant->source, 1);
	ASSERT_OK(event_read(e));
	mark = e->result;
	EXPECT_NOISY_COUNT(e, 1, "an event keeps its count at a privileged exec");
	EXPECT_VALUE(poll_now(e), POLLHUP, "a privileged exec gives POLLHUP");

	ASSERT_OK(event_enable(e));
	child_work(child, variant->source, 1);
	ASSERT_OK(event_read(e));
	ASSERT_OK(event_read(&on_exec));
	EXPECT_FROZEN(e, mark, "an earlier event does not count a privileged program");
	EXPECT_NOISY_COUNT(&on_exec, 0, "enable_on_exec does not reach a privileged program");
}

TEST_F(privileged, ends_only_its_inherited_events)
{
	struct event_result mark;
	struct event *e = &self->e;
	struct child *child;

	e->attr.inherit = 1;
	ASSERT_OK(event_open(e));
	prevent_context_swap();
	child = child_start();
	child_make_exec_privileged(child);
	ASSERT_OK(event_enable(e));
	child_work_and_exec(child, variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY_COUNT(e, 1, "a privileged exec adds the child's count to its parent's");

	mark = read_mark(e);
	child_work(child, variant->source, 2);
	source_work(variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, e->result.value - mark.value, count_bound(variant->source, 1),
		     "an inherited event does not count a privileged program");
}

TEST_F(privileged, takes_new_events)
{
	struct child *child = child_start();
	struct event old;

	if (!perf_is_permitted(NEEDS_PERFMON))
		case_skip("needs CAP_PERFMON");
	event_init_dummy(&old);
	ASSERT_OK(event_open_with_pid(&old, child->pid));
	child_make_exec_privileged(child);
	child_exec(child);
	ASSERT_OK(event_open_with_pid(&self->e, child->pid));
	overhead_restart();
	ASSERT_OK(event_enable(&self->e));
	child_work(child, variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "with CAP_PERFMON, a later event counts the program");
}

TEST_HARNESS_MAIN
