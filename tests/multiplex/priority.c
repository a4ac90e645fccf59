// SPDX-License-Identifier: GPL-2.0
/* Counters go first to a CPU's pinned events, then a task's, then to their flexible ones. */
#include "lib/crowd.h"
#include "lib/test.h"

FIXTURE(priority)
{
	struct crowd weak;
};

FIXTURE_VARIANT(priority)
{
	struct {
		bool cpu_wide, pinned;
	} strong, weak;
};

#define CPU_PINNED         \
	{                  \
		true, true \
	}
#define TASK_PINNED         \
	{                   \
		false, true \
	}
#define CPU_FLEXIBLE        \
	{                   \
		true, false \
	}
#define TASK_FLEXIBLE        \
	{                    \
		false, false \
	}

FIXTURE_VARIANT_ADD(priority, cpu_pinned_over_task_pinned) { CPU_PINNED, TASK_PINNED };
FIXTURE_VARIANT_ADD(priority, cpu_pinned_over_cpu_flexible) { CPU_PINNED, CPU_FLEXIBLE };
FIXTURE_VARIANT_ADD(priority, cpu_pinned_over_task_flexible) { CPU_PINNED, TASK_FLEXIBLE };
FIXTURE_VARIANT_ADD(priority, task_pinned_over_cpu_flexible) { TASK_PINNED, CPU_FLEXIBLE };
FIXTURE_VARIANT_ADD(priority, cpu_flexible_over_task_flexible) { CPU_FLEXIBLE, TASK_FLEXIBLE };

FIXTURE_FINISH(priority);

FIXTURE_SETUP(priority)
{
	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	if (variant->strong.cpu_wide && variant->strong.pinned)
		REQUIRE(intrusive);
	crowd_init(&self->weak, &source_instructions, source_capacity(&source_instructions));
}

static void open_as(struct event *e, bool cpu_wide, bool pinned)
{
	e->attr.pinned = pinned;
	ASSERT_OK(event_open_with_options(e, cpu_wide ? -1 : 0, placement_cpu(), -1));
}

TEST_F(priority, late_event_gets_a_counter)
{
	struct event strong = self->weak.events[0];

	for (unsigned int i = 0; i < self->weak.count; i++)
		open_as(&self->weak.events[i], variant->weak.cpu_wide, variant->weak.pinned);
	open_as(&strong, variant->strong.cpu_wide, variant->strong.pinned);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&strong));
	EXPECT_RESULT(&strong, running, strong.result.enabled, "it gets a counter at once");

	/* When the task comes back, its events are scheduled anew. */
	leave_cpu();
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&strong));
	EXPECT_RESULT(&strong, running, strong.result.enabled, "it keeps it over a context switch");
	/* Other tasks add to a CPU's count. */
	EXPECT_COUNT_IN(&strong, strong.result.value,
			between(source_range(&source_instructions, 2, 2).least,
				variant->strong.cpu_wide ?
					~0ULL :
					source_range(&source_instructions, 2, 2).most),
			"it counts all of the work");
}

/* The CPU's events take every counter while the task sleeps. */
TEST(pinned_event_wakes_to_a_counter)
{
	struct crowd crowd;
	struct event pinned;

	REQUIRE(multiplex);
	REQUIRE(cpu_wide);
	crowd_init(&crowd, &source_instructions, source_capacity(&source_instructions));
	pinned = crowd.events[0];
	open_as(&pinned, false, true);
	for (unsigned int i = 0; i < crowd.count; i++)
		open_as(&crowd.events[i], true, false);
	work_sleep(2 * crowd.interval_ns);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&pinned));
	EXPECT_RESULT(&pinned, running, pinned.result.enabled,
		      "a task's pinned event displaces a CPU's flexible ones");
}

TEST(task_keeps_what_rotating_groups_leave)
{
	struct event own, *second;
	struct crowd crowd;
	unsigned int size;

	REQUIRE(multiplex);
	REQUIRE(intrusive);
	source_need_events(&source_instructions, 3);
	size = over_half_the_counters(&source_instructions);
	crowd_init(&crowd, &source_instructions, 2 * size);
	own = crowd.events[0];
	second = &crowd.events[size];
	for (unsigned int i = 0; i < crowd.count; i++)
		ASSERT_OK(event_open_with_options(&crowd.events[i], -1, placement_cpu(),
						  i < size ? crowd.events->fd : second->fd));
	ASSERT_OK(event_open(&own));
	EXPECT_THAT(crowd_work_until_run(&crowd, second) &&
			    crowd_work_until_waiting(&crowd, second),
		    "the CPU's groups rotate");
	ASSERT_OK(event_read(&own));
	EXPECT_EXACT(waited_ns(&own), 0, "a task's event that fits beside them never waits");
}

TEST_HARNESS_MAIN
