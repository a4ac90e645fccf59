// SPDX-License-Identifier: GPL-2.0
/* An event that is opened on a task running on another CPU counts without a context switch. */
#include "lib/test.h"

#define MEMBERS 2

FIXTURE(running)
{
	struct event members[MEMBERS];
	struct child *child;
	u64 first_unit;
};

#define ATTACH_SOURCES(X, f) X(f, instructions) X(f, page_faults) X(f, watchpoint) X(f, task_clock)
FIXTURE_SOURCES(running, ATTACH_SOURCES);

FIXTURE_SETUP(running)
{
	group_init_source(self->members, MEMBERS, variant->source);
	self->members->attr.read_format |= PERF_FORMAT_GROUP;
	self->child = child_start();
	move_to_cpu(self->child->pid, target_other_cpu());
	overhead_restart();
	child_keep_working(self->child, variant->source);
	self->first_unit = child_units(self->child);
}

FIXTURE_TEARDOWN(running)
{
}

static void attach(FIXTURE_DATA(running) * self, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		ASSERT_OK(event_open_with_options(&self->members[i], self->child->pid, -1,
						  i ? self->members->fd : -1));
}

/* The group is read while it is active. A unit of work may be in progress at either end. */
static void expect_counting(FIXTURE_DATA(running) * self, unsigned int count, const char *rule)
{
	const struct source *source = source_of(self->members);
	u64 started = child_units(self->child), units;
	struct range range;

	child_await_units(self->child, 2);
	units = child_units(self->child) - started - 1;
	ASSERT_OK(event_read_group(self->members, count));
	child_stop_working(self->child);
	range = source_range(source, units, child_units(self->child) - self->first_unit);
	for (struct event *e = self->members; e < self->members + count; e++)
		EXPECT_NOISY(e, e->result.value, source_bound(source, range), "%s", rule);
}

TEST_F(running, first_event)
{
	self->members->attr.disabled = 0;
	attach(self, 1);
	expect_counting(self, 1, "a running task's first event counts immediately");
}

TEST_F(running, new_sibling)
{
	self->members->attr.disabled = 0;
	attach(self, MEMBERS);
	expect_counting(self, MEMBERS, "a group read on another CPU updates each member");
}

/* Closing the last event leaves the task with an inactive context. */
TEST_F(running, after_the_last_was_closed)
{
	struct event closed = self->members[1];

	ASSERT_OK(event_open_with_pid(&closed, self->child->pid));
	event_close(&closed);
	attach(self, 1);
	ASSERT_OK(event_enable(self->members));
	expect_counting(self, 1, "an event in an emptied context counts once it is enabled");
}

TEST_HARNESS_MAIN
