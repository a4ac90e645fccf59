// SPDX-License-Identifier: GPL-2.0
/*
 * A child inherits a whole group, and a PERF_FORMAT_GROUP read sums each member's count and the
 * times over the parent and all children.
 */
#include "lib/test.h"

#define MEMBERS 3
#define SPIN (300 * USEC)

SOURCE_FIXTURE(group, DISCRETE_SOURCES);

static void open_inherited(struct event *members, unsigned int count, const struct source *source)
{
	group_init_source(members, count, source);
	for (unsigned int i = 0; i < count; i++) {
		members[i].attr.inherit = 1;
		members[i].attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	}
	group_open(members, count);
}

TEST_F(group, adds_up_living_and_dead)
{
	struct event members[MEMBERS];
	struct child *children[3];

	open_inherited(members, MEMBERS, variant->source);
	prevent_context_swap();
	ASSERT_OK(event_disable(&members[1]));
	for (int i = 0; i < 3; i++)
		children[i] = child_start();
	ASSERT_OK(event_enable(members));
	for (int i = 0; i < 3; i++) {
		child_work(children[i], variant->source, 1);
		child_spin(children[i], SPIN);
		if (!i)
			child_finish(children[i]);
		ASSERT_OK(event_enable(&members[1]));
	}
	ASSERT_OK(event_read_group(members, MEMBERS));
	for (int i = 0; i < MEMBERS; i++) {
		EXPECT_NOISY_COUNT(&members[i], i == 1 ? 2 : 3,
				   "each member sums its own inherited events");
		EXPECT_RESULT(&members[i], id, id_of(&members[i]), "each member keeps its id");
	}
	EXPECT_NOISY(members, members->result.enabled, time_bound(3 * SPIN),
		     "the times include those of inherited events");
	EXPECT_NOISY(members, members->result.running, time_bound(3 * SPIN),
		     "the times include those of inherited events");
}

TEST(refuses_to_add_up_different_groups)
{
	struct event members[MEMBERS];
	struct child *child;

	open_inherited(members, 2, &source_page_faults);
	prevent_context_swap();
	child = child_start();
	members[2] = members[1];
	ASSERT_OK(event_open_with_group(&members[2], members->fd));
	EXPECT_ERRNO(event_read_group(members, MEMBERS), ECHILD,
		     "a group read fails if a sibling was added after fork");
	event_close(&members[1]);
	members[1] = members[2];
	EXPECT_ERRNO(event_read_group(members, 2), ECHILD,
		     "a group read fails if a sibling was replaced after fork");
	event_close(&members[1]);
	EXPECT_ERRNO(event_read_group(members, 1), ECHILD,
		     "a group read fails for a changed group of the same size");
	child_finish(child);
	ASSERT_OK(event_read_group(members, 1));
	child = child_start();
	EXPECT_ERRNO(event_read_group(members, 1), 0, "a later child inherits the current group");
	child_finish(child);
}

TEST(waiting_child_has_not_run)
{
	struct child *child;
	struct event e;

	event_init_source(&e, &source_page_faults);
	e.attr.inherit = 1;
	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, 0, target_other_cpu(), -1));
	prevent_context_swap();
	child = child_start();
	child_spin(child, SPIN);
	for (int exited = 0; exited <= 1; exited++) {
		if (exited)
			child_finish(child);
		ASSERT_OK(event_read(&e));
		EXPECT_RESULT(&e, enabled, between(SPIN, elapsed_ns()),
			      "an inactive inherited event accrues time_enabled");
		EXPECT_RESULT(&e, running, 0,
			      "an inactive inherited event accrues no time_running");
	}
}

TEST_HARNESS_MAIN
