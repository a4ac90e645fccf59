// SPDX-License-Identifier: GPL-2.0
/* Events are scheduled in priority order: CPU pinned, task pinned, CPU flexible, task flexible. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

FIXTURE(priority)
{
	struct mux low;
};

FIXTURE_VARIANT(priority)
{
	struct {
		bool cpu_wide, pinned;
	} high, low;
};

#define CPU_PINNED { true, true }
#define TASK_PINNED { false, true }
#define CPU_FLEXIBLE { true, false }
#define TASK_FLEXIBLE { false, false }

FIXTURE_VARIANT_ADD(priority, cpu_pinned_over_task_pinned) { CPU_PINNED, TASK_PINNED };
FIXTURE_VARIANT_ADD(priority, cpu_pinned_over_cpu_flexible) { CPU_PINNED, CPU_FLEXIBLE };
FIXTURE_VARIANT_ADD(priority, cpu_pinned_over_task_flexible) { CPU_PINNED, TASK_FLEXIBLE };
FIXTURE_VARIANT_ADD(priority, task_pinned_over_cpu_flexible) { TASK_PINNED, CPU_FLEXIBLE };
FIXTURE_VARIANT_ADD(priority, cpu_flexible_over_task_flexible) { CPU_FLEXIBLE, TASK_FLEXIBLE };

FIXTURE_SETUP(priority)
{
	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	if (variant->high.cpu_wide && variant->high.pinned)
		REQUIRE(intrusive);
	mux_init(&self->low, &source_instructions, source_capacity(&source_instructions));
}

FIXTURE_TEARDOWN(priority)
{
}

static void open_as(struct event *e, bool cpu_wide, bool pinned)
{
	e->attr.pinned = pinned;
	ASSERT_OK(event_open_with_options(e, cpu_wide ? -1 : 0, target_cpu(), -1));
}

TEST_F(priority, late_event_gets_a_counter)
{
	struct event high = self->low.events[0];

	for (unsigned int i = 0; i < self->low.count; i++)
		open_as(&self->low.events[i], variant->low.cpu_wide, variant->low.pinned);
	open_as(&high, variant->high.cpu_wide, variant->high.pinned);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&high));
	EXPECT_RESULT(&high, running, high.result.enabled,
		      "a higher-priority event is scheduled immediately");

	/* A context switch reschedules the task's events. */
	leave_cpu();
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&high));
	EXPECT_RESULT(&high, running, high.result.enabled,
		      "a higher-priority event stays scheduled across a context switch");
	/* Other tasks add to a CPU-wide count. */
	EXPECT_NOISY(&high, high.result.value,
		     source_bound(source_of(&high),
				  between(source_range(&source_instructions, 2, 2).min,
					  variant->high.cpu_wide ?
						  ~0ULL :
						  source_range(&source_instructions, 2, 2).max)),
		     "a higher-priority event counts the whole workload");
}

TEST_F(priority, enabled_event_gets_a_counter)
{
	struct event high = self->low.events[0];

	high.attr.disabled = 1;
	for (unsigned int i = 0; i < self->low.count; i++)
		open_as(&self->low.events[i], variant->low.cpu_wide, variant->low.pinned);
	open_as(&high, variant->high.cpu_wide, variant->high.pinned);
	ASSERT_OK(event_enable(&high));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&high));
	EXPECT_RESULT(&high, running, MAX(high.result.enabled, 1),
		      "a higher-priority event is scheduled as soon as it is enabled");
}

static void pin_at_exec(bool over_cpu_wide)
{
	struct child *child;
	struct event pinned;
	struct mux mux;

	REQUIRE(multiplex);
	mux_init(&mux, &source_instructions, source_capacity(&source_instructions));
	child = child_start();
	pinned = mux.events[0];
	pinned.attr.pinned = pinned.attr.disabled = pinned.attr.enable_on_exec = 1;
	ASSERT_OK(event_open_with_pid(&pinned, child->pid));
	for (unsigned int i = 0; i < mux.count; i++)
		ASSERT_OK(event_open_with_options(&mux.events[i], over_cpu_wide ? -1 : child->pid,
						  target_cpu(), -1));
	child_exec(child);
	if (EXPECT_ERRNO(event_read(&pinned), 0, "exec gives a pinned event a counter"))
		EXPECT_RESULT(&pinned, running, MAX(pinned.result.enabled, 1),
			      "a pinned event preempts flexible ones when exec enables it");
}

TEST(exec_pins_over_task_flexible)
{
	pin_at_exec(false);
}

TEST(exec_pins_over_cpu_flexible)
{
	REQUIRE(cpu_wide);
	pin_at_exec(true);
}

/* The CPU-wide events take every counter while the task sleeps. */
TEST(pinned_event_wakes_to_a_counter)
{
	struct mux mux;
	struct event pinned;

	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	mux_init(&mux, &source_instructions, source_capacity(&source_instructions));
	pinned = mux.events[0];
	open_as(&pinned, false, true);
	for (unsigned int i = 0; i < mux.count; i++)
		open_as(&mux.events[i], true, false);
	work_sleep(2 * mux.interval_ns);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&pinned));
	EXPECT_RESULT(&pinned, running, pinned.result.enabled,
		      "a pinned task event preempts flexible CPU-wide events");
}

TEST(task_keeps_what_rotating_groups_leave)
{
	struct event own, *second;
	struct mux mux;
	unsigned int size;

	REQUIRE(multiplex);
	REQUIRE(intrusive);
	source_need_events(&source_instructions, 3);
	require_result(source_probe_unshared(&source_instructions));
	size = over_half_the_counters(&source_instructions);
	mux_init(&mux, &source_instructions, 2 * size);
	own = mux.events[0];
	second = &mux.events[size];
	for (unsigned int i = 0; i < mux.count; i++)
		ASSERT_OK(event_open_with_options(&mux.events[i], -1, target_cpu(),
						  i < size ? mux.events->fd : second->fd));
	ASSERT_OK(event_open(&own));
	EXPECT_THAT(mux_work_until_run(&mux, second) && mux_work_until_inactive(&mux, second),
		    "the CPU-wide groups rotate");
	ASSERT_OK(event_read(&own));
	EXPECT_VALUE(inactive_ns(&own), 0,
		     "a task event that fits next to them is not multiplexed");
}

TEST_HARNESS_MAIN
