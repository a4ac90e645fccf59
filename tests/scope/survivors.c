// SPDX-License-Identifier: GPL-2.0
/* Inherited events outlive the task that the event was opened on, and are inherited in turn. */
#include "lib/test.h"

#define MEMBERS 2

FIXTURE(survivors)
{
	struct event members[MEMBERS];
	struct child *heir;
};

FIXTURE_SOURCES(survivors, DISCRETE_SOURCES);

/* Without context swaps, each task exits with its own events. */
static void start_heir(void *heir)
{
	prevent_context_swap();
	*(struct child **)heir = child_start_thread();
}

FIXTURE_SETUP(survivors)
{
	struct event *members = self->members;
	struct child *target;

	group_init_source(members, MEMBERS, variant->source);
	members->attr.read_format |= PERF_FORMAT_GROUP;
	target = child_start_thread();
	for (int i = 0; i < MEMBERS; i++) {
		members[i].attr.inherit = 1;
		ASSERT_OK(event_open_with_options(&members[i], target->pid, -1, members->fd));
	}
	child_call(target, start_heir, &self->heir);
	child_finish(target);
}

FIXTURE_TEARDOWN(survivors)
{
}

static void expect_units(struct event *members, unsigned int units, const char *rule)
{
	ASSERT_OK(event_read_group(members, MEMBERS));
	for (int i = 0; i < MEMBERS; i++)
		EXPECT_NOISY_COUNT(&members[i], units, "%s", rule);
}

TEST_F(survivors, obey_the_ioctls)
{
	struct event *members = self->members;

	ASSERT_OK(event_enable(members));
	child_work(self->heir, variant->source, 1);
	expect_units(members, 1, "an exited event still enables and reads its inherited ones");
	ASSERT_OK(event_disable(members));
	child_work(self->heir, variant->source, 1);
	expect_units(members, 1, "an exited event still disables its inherited ones");
	ASSERT_OK(event_reset_group(members));
	expect_units(members, 0, "an exited event still resets its inherited ones");
}

/* perf: Fix cloning */
TEST_F(survivors, are_inherited_in_turn)
{
	struct child *youngest;

	ASSERT_OK(event_enable(self->members));
	child_call(self->heir, start_heir, &youngest);
	child_work(youngest, variant->source, 1);
	expect_units(self->members, 1, "an event is inherited after its own task has exited");
	child_work(self->heir, variant->source, 1);
	child_finish(self->heir);
	child_finish(youngest);
	expect_units(self->members, 2, "an exited event takes the counts of later exits");
}

TEST_HARNESS_MAIN
