// SPDX-License-Identifier: GPL-2.0
/* A task's per-CPU events split its count and time_running, and add up to a cpu == -1 event. */
#include "lib/test.h"

SOURCE_FIXTURE(split, ALL_SOURCES);

TEST_F(split, adds_up)
{
	const int cpus[] = { target_cpu(), target_other_cpu(), -1 };
	struct event events[ARRAY_SIZE(cpus)], *any_cpu = &events[2];

	source_need_events(variant->source, 2);
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
		event_init_source(&events[i], variant->source);
		ASSERT_OK(event_open_with_options(&events[i], 0, cpus[i], -1));
	}
	for (int i = 2; i >= 0; i--)
		ASSERT_OK(event_enable(&events[i]));
	for (int round = 0; round < 3; round++) {
		move_to_cpu(0, cpus[round % 2]);
		source_work(variant->source, 1);
	}
	for (int i = 0; i <= 2; i++)
		ASSERT_OK(event_disable(&events[i]));
	read_each(events, ARRAY_SIZE(events));
	EXPECT_NOISY_COUNT(&events[0], 2, "a per-CPU task event counts only on its CPU");
	EXPECT_NOISY_COUNT(&events[1], 1, "a per-CPU task event counts only on its CPU");
	EXPECT_NOISY_COUNT(any_cpu, 3, "a cpu == -1 event counts on every CPU");
	EXPECT_VALUE(events[0].result.running + events[1].result.running,
		     between(events[0].result.enabled, any_cpu->result.running),
		     "the per-CPU time_running values add up");
}

TEST_HARNESS_MAIN
