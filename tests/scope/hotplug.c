// SPDX-License-Identifier: GPL-2.0
/* Taking a CPU offline stops its CPU-wide events permanently, and does not affect task events. */
#include "lib/test.h"
#include "tests/common/hotplug.h"

FIXTURE(hotplug)
{
	int cpu;
};

#define HOTPLUG_SOURCES(X, f) X(f, instructions) X(f, page_faults) X(f, watchpoint)
FIXTURE_SOURCES(hotplug, HOTPLUG_SOURCES);

FIXTURE_SETUP(hotplug)
{
	REQUIRE(intrusive);
	source_need_events(variant->source, 2);
	self->cpu = cpu_make_spare();
}

FIXTURE_TEARDOWN(hotplug)
{
}

TEST_F(hotplug, away_and_back)
{
	const struct source *source = variant->source;
	struct event task_event, cpu_event, late;
	struct event_result mark;
	struct child *child;
	struct ring ring;

	source_need_overflow(source);
	event_init_source(&task_event, source);
	task_event.attr.disabled = 0;
	late = cpu_event = task_event;
	child = child_start();
	move_to_cpu(child->pid, self->cpu);
	ASSERT_OK(event_open_with_pid(&task_event, child->pid));
	ASSERT_OK(event_open_with_cpu(&cpu_event, self->cpu));
	child_work(child, source, 1);

	cpu_take_offline(self->cpu);
	mark = read_mark(&cpu_event);
	EXPECT_RESULT(&cpu_event, value, at_least(source->per_unit),
		      "a CPU-wide event keeps its count when the CPU goes offline");
	EXPECT_THAT(event_open_with_cpu(&late, self->cpu) &&
			    (errno == ENODEV || (errno == ENOENT && source_is_hardware(source))),
		    "opening an event on an offline CPU fails");
	ASSERT_OK(event_read(&task_event));
	EXPECT_RESULT(&task_event, value, between(source->per_unit, source->per_unit * 3 / 2),
		      "a task event keeps its count when the CPU goes offline");
	ASSERT_OK(event_reset(&task_event));
	/* It may now run anywhere, even on another kind of core. */
	move_to_cpu(child->pid, MIN(target_cpu(), target_other_cpu()));
	child_work(child, source, 1);

	cpu_bring_online(self->cpu);
	move_to_cpu(child->pid, self->cpu);
	ASSERT_OK(event_open_with_cpu(&late, self->cpu));
	child_work(child, source, 1);
	ASSERT_OK(event_read(&task_event));
	ASSERT_OK(event_read(&cpu_event));
	ASSERT_OK(event_read(&late));
	EXPECT_NOISY_COUNT(&task_event, 2,
			   "a task event keeps counting across CPU offline and online");
	EXPECT_FROZEN(&cpu_event, mark,
		      "a CPU-wide event does not restart when the CPU comes online");
	EXPECT_RESULT(&late, value, at_least(source->per_unit),
		      "new events count once the CPU is back online");

	event_close(&late);
	event_init_sampler(&late, source, 0);
	move_to_cpu(0, self->cpu);
	ASSERT_OK(event_open(&late));
	ring_attach(&ring, &late, 1);
	ASSERT_OK(event_enable(&late));
	EXPECT_THAT(work_until_record(&late, &ring), "sampling works once the CPU is back online");
}

TEST_F(hotplug, event_from_while_it_was_away)
{
	struct event e;

	event_init_source(&e, variant->source);
	cpu_take_offline(self->cpu);
	ASSERT_OK(event_open(&e));
	cpu_bring_online(self->cpu);
	move_to_cpu(0, self->cpu);
	ASSERT_OK(event_enable(&e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "a task event counts on a CPU that came online after the open");
}

TEST_HARNESS_MAIN
