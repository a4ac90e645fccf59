// SPDX-License-Identifier: GPL-2.0
/* A CPU's flexible groups share one rotation, whichever cgroup each is for, if any. */
#include "lib/fixture/cgroup.h"
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

/* A preempted task misses rotations, so a group may wait for some rounds. */
#define MAX_ROTATIONS 40
#define SCOPES 3

FIXTURE(cgroup)
{
	struct cgroup outer, inner;
	struct mux mux;
};

FIXTURE_SETUP(cgroup)
{
	REQUIRE(multiplex);
	REQUIRE(cgroup);
	source_need_events(&source_instructions, 2);
	/* Another user's flexible events would rotate with these. */
	require_result(source_probe_unshared(&source_instructions));
	cgroup_make(&self->outer, NULL, "outer");
	cgroup_make(&self->inner, &self->outer, "inner");
	cgroup_enter(&self->inner, 0);
}

FIXTURE_TEARDOWN(cgroup)
{
}

/* CPU-wide if @cgroup is NULL. POWER has fewer counters for these, and rejects some siblings. */
static void open_group(struct event *members, unsigned int size, const struct cgroup *cgroup)
{
	for (struct event *e = members; e < members + size; e++) {
		int opened = event_open_with_flags(e, cgroup ? cgroup->fd : -1, target_cpu(),
						   members->fd, cgroup ? PERF_FLAG_PID_CGROUP : 0);

		if (e == members)
			ASSERT_OK(opened);
	}
}

/* By its count, since many releases have defects in a cgroup event's times. */
static bool gets_a_turn(struct mux *mux, struct event *e)
{
	u64 before = read_mark(e).value;

	for (int i = 0; i < MAX_ROTATIONS && e->result.value == before; i++) {
		mux_work_rotations(mux, 1);
		ASSERT_OK(event_read(e));
	}
	return e->result.value != before;
}

/* The kernel keeps a subtree for each cgroup, and merges them by group_index. */
TEST_F(cgroup, levels_take_turns)
{
	const struct cgroup *scopes[SCOPES] = { NULL, &self->outer, &self->inner };
	unsigned int size = over_half_the_counters(&source_instructions);
	struct mux *mux = &self->mux;

	mux_init(mux, &source_instructions, SCOPES * size);
	for (size_t i = 0; i < SCOPES; i++)
		open_group(&mux->events[i * size], size, scopes[i]);
	for (size_t i = 1; i <= SCOPES; i++)
		EXPECT_THAT(gets_a_turn(mux, &mux->events[i % SCOPES * size]),
			    "rotation schedules the group of cgroup level %zu", i % SCOPES);
}

/* With no flexible event active, the kernel must find the first one in a cgroup's subtree. */
TEST_F(cgroup, gets_past_a_group_that_cannot_fit)
{
	unsigned int size = source_capacity(&source_instructions);
	struct event *pinned = self->mux.events, *leader = pinned + 1, *last = leader + size;

	mux_init(&self->mux, &source_instructions, size + 2);
	pinned->attr.pinned = 1;
	leader->attr.disabled = 1;
	open_group(pinned, 1, NULL);
	open_group(leader, size, &self->inner);
	ASSERT_OK(event_enable(leader));
	open_group(last, 1, &self->inner);
	EXPECT_THAT(gets_a_turn(&self->mux, last),
		    "rotation gets past a cgroup's group that does not fit");
	ASSERT_OK(event_read(leader));
	EXPECT_RESULT(leader, value, 0, "a group is never partially scheduled");
}

TEST_HARNESS_MAIN
