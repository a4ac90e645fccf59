// SPDX-License-Identifier: GPL-2.0
/* A fork that fails after the child has inherited its events leaves no trace in the parent's. */
#include <poll.h>
#include <sys/wait.h>

#include "lib/require/privilege.h"
#include "lib/source/trace.h"
#include "lib/test.h"

SOURCE_FIXTURE(failed, DISCRETE_SOURCES);

static void fail_to_fork(void *unused)
{
	EXPECT_ERRNO(fork_and_fail_late(), EFAULT, "CLONE_PIDFD needs an address");
}

TEST_F(failed, leaves_no_trace)
{
	struct child *child = child_start();
	struct ring ring;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.inherit = e.attr.inherit_stat = e.attr.task = 1;
	ASSERT_OK(event_open_with_options(&e, child->pid, target_cpu(), -1));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(event_enable(&e));
	child_work(child, variant->source, 1);
	child_call(child, fail_to_fork, NULL);
	child_work(child, variant->source, 1);

	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 2, "an event counts on after a failed fork");
	ASSERT_RECORD(&ring, NULL, NONE, "a failed fork writes no FORK, EXIT or READ record");
	child_finish(child);
	EXPECT_VALUE(poll_now(&e), POLLHUP, "a failed fork leaves no inherited event behind");
}

/* A child's uprobe is made as if by perf_event_open(), and so needs the privilege again. */
static void fork_without_privilege(void *is_pinned)
{
	struct event probe, dummy;
	pid_t pid;

	event_init_source(&probe, &source_uprobe);
	probe.attr.disabled = 0;
	probe.attr.inherit = 1;
	probe.attr.pinned = !!is_pinned;
	event_init_dummy_with(&dummy,
			      &(struct perf_event_attr) { .inherit = 1, .pinned = !is_pinned });
	ASSERT_OK(event_open(&probe));
	ASSERT_OK(event_open(&dummy));
	drop_privilege(0);
	pid = fork();
	if (!pid) {
		probed_function(0);
		_exit(0);
	}
	if (pid < 0) {
		EXPECT_ERRNO(pid, EACCES, "a fork fails for the reason that an event gives");
		return;
	}
	ASSERT_OK(waitpid(pid, NULL, 0));
	ASSERT_OK(event_read(&probe));
	EXPECT_RESULT(&probe, value, 1, "a fork fails, or its child inherits each event");
}

TEST(inherits_all_or_fails)
{
	need_time_for_rcu();
	source_use(&source_uprobe);
	child_call(child_start(), fork_without_privilege, NULL);
	child_call(child_start(), fork_without_privilege, "pinned");
}

TEST_HARNESS_MAIN
