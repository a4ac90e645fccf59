// SPDX-License-Identifier: GPL-2.0
/* A fork that fails after the child has inherited its events leaves no trace in the parent's. */
#include <poll.h>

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

TEST_HARNESS_MAIN
