// SPDX-License-Identifier: GPL-2.0
/* Taking a CPU offline stops its CPU-wide events permanently, and does not affect task events. */
#include "lib/fixture/cgroup.h"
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

/* No read() updates the times before the CPU goes. */
TEST_F(hotplug, times_end_with_the_cpu)
{
	u64 start, enabled, inner, outer;
	struct event e;

	event_init_source(&e, variant->source);
	ASSERT_OK(event_open_with_cpu(&e, self->cpu));
	start = wall_ns();
	ASSERT_OK(event_enable(&e));
	enabled = wall_ns();
	work_sleep(MSEC);
	inner = wall_ns() - enabled;
	cpu_take_offline(self->cpu);
	outer = wall_ns() - start;
	work_sleep(MSEC);

	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, enabled, between(inner - clock_drift(inner), outer + clock_drift(outer)),
		      "time_enabled advances until the CPU goes offline");
	EXPECT_RESULT(&e, running, between(inner - clock_drift(inner), e.result.enabled),
		      "time_running advances until the CPU goes offline");
}

/* Going offline has taken it out of the context, and the close must not do so again. */
TEST_F(hotplug, old_cgroup_event_is_closed_later)
{
	struct child *member = child_start();
	struct cgroup cgroup;
	struct event old, e;

	event_init_source(&e, variant->source);
	e.attr.disabled = 0;
	old = e;
	cgroup_make(&cgroup, NULL, "member");
	cgroup_enter(&cgroup, member->pid);
	ASSERT_OK(event_open_in_cgroup(&old, &cgroup, self->cpu, -1));
	cpu_take_offline(self->cpu);
	cpu_bring_online(self->cpu);
	move_to_cpu(member->pid, self->cpu);
	move_to_cpu(0, self->cpu);

	overhead_restart();
	ASSERT_OK(event_open_in_cgroup(&e, &cgroup, self->cpu, -1));
	event_close(&old);
	child_work(member, variant->source, 1);
	source_work(variant->source, 2);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "closing an event from before the offline affects no later one");
}

/* A hybrid PMU does not know the CPUs that are offline, so these are software events. */
TEST(events_come_and_go_while_it_is_away)
{
	struct event closed, bound;
	int cpu;

	REQUIRE(intrusive);
	event_init_source(&closed, &source_page_faults);
	bound = closed;
	closed.attr.disabled = 0;
	cpu = cpu_make_spare();
	ASSERT_OK(event_open_with_cpu(&closed, cpu));
	cpu_take_offline(cpu);
	if (!EXPECT_ERRNO(event_open_with_options(&bound, 0, cpu, -1), 0,
			  "a task event may be bound to an offline CPU"))
		return;
	event_close(&closed);
	cpu_bring_online(cpu);

	overhead_restart();
	ASSERT_OK(event_enable(&bound));
	source_work(&source_page_faults, 2);
	move_to_cpu(0, cpu);
	source_work(&source_page_faults, 1);
	ASSERT_OK(event_read(&bound));
	EXPECT_NOISY_COUNT(&bound, 1, "an event counts once the CPU that it is bound to is online");
}

TEST_HARNESS_MAIN
