// SPDX-License-Identifier: GPL-2.0
/* The kernel suspends rotation while it forks. It resumes however the fork ends, in both tasks. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "tests/common/oversized.h"

FIXTURE(forked)
{
	struct mux mux;
};

FIXTURE_SOURCES(forked, INSTRUCTIONS);

/* Fills the counters, and leaves one more event to be opened. */
FIXTURE_SETUP(forked)
{
	struct mux *mux = &self->mux;

	REQUIRE(multiplex);
	mux_init(mux, variant->source, source_capacity(variant->source) + 1);
	for (unsigned int i = 0; i < mux->count - 1; i++) {
		mux->events[i].attr.inherit = 1;
		ASSERT_OK(event_open(&mux->events[i]));
	}
}

FIXTURE_TEARDOWN(forked)
{
}

static void expect_rotation(void *data)
{
	struct mux *mux = data;
	struct event *last = &mux->events[mux->count - 1];

	ASSERT_OK(event_open(last));
	EXPECT_THAT(mux_work_until_run(mux, last), "events rotate after a fork");
}

TEST_F(forked, in_the_parent)
{
	child_start();
	expect_rotation(&self->mux);
}

TEST_F(forked, in_the_child)
{
	child_call(child_start(), expect_rotation, &self->mux);
}

TEST_F(forked, after_a_late_failure)
{
	EXPECT_ERRNO(fork_and_fail_late(), EFAULT,
		     "a fork that fails after inheriting events keeps its errno");
	expect_rotation(&self->mux);
}

TEST_F(forked, after_a_failure_to_inherit)
{
	struct event members[MAX_COUNTERS];
	unsigned int count = open_oversized_group(members, variant->source);
	pid_t child;

	ASSERT_OK(event_enable_group(members));
	child = fork();
	if (!child)
		_exit(0);
	if (child > 0) {
		ASSERT_OK(waitpid(child, NULL, 0));
		case_skip("needs a driver that can fail to inherit a group");
	}
	while (count)
		event_close(&members[--count]);
	expect_rotation(&self->mux);
}

TEST_HARNESS_MAIN
