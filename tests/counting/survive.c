// SPDX-License-Identifier: GPL-2.0
/*
 * A per-task count is preserved across sleep, preemption and migration, and does not advance while
 * the task is scheduled out.
 */
#include "lib/test.h"

FIXTURE(survive)
{
	struct event e;
};

FIXTURE_SOURCES(survive, ALL_SOURCES);

FIXTURE_SETUP(survive)
{
	event_init_source(&self->e, variant->source);
	self->e.attr.disabled = 0;
}

FIXTURE_TEARDOWN(survive)
{
}

TEST_F(survive, sleep)
{
	ASSERT_OK(event_open(&self->e));
	for (int i = 0; i < 2; i++) {
		source_work(variant->source, 1);
		work_sleep(MSEC);
	}
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 2, "sleeping does not change the count");
}

TEST_F(survive, preemption)
{
	struct child *competitor = child_start();
	unsigned int units = 0;
	u64 switches;

	ASSERT_OK(event_open(&self->e));
	child_keep_working(competitor, variant->source);
	switches = context_switches();
	do {
		source_work(variant->source, 1);
		units++;
	} while (context_switches() == switches);
	ASSERT_OK(event_read(&self->e));
	child_stop_working(competitor);
	EXPECT_NOISY_COUNT(&self->e, units, "a preempted task counts only its own work");
}

TEST_F(survive, migration)
{
	int cpus[] = { target_other_cpu(), target_cpu() };

	ASSERT_OK(event_open(&self->e));
	source_work(variant->source, 1);
	for (unsigned int i = 0; i < ARRAY_SIZE(cpus); i++) {
		move_to_cpu(0, cpus[i]);
		source_work(variant->source, 1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_NOISY_COUNT(&self->e, i + 2, "the count follows its task to CPU %d",
				   cpus[i]);
	}
}

TEST_HARNESS_MAIN
