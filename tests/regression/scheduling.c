// SPDX-License-Identifier: GPL-2.0
/* Regression tests for valid events that the kernel rejected or failed to schedule. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"

/* perf/x86: Fix non-sampling (counting) events on certain x86 platforms */
/* arm_pmu: fix event CPU filtering */
TEST(counting_event_opens_and_runs)
{
	struct event e;

	REQUIRE(hardware);
	event_init_source(&e, working_hardware_source());
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	source_work(source_of(&e), 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "a plain counting event counts");
}

/* perf/core: Fix group scheduling with mixed hw and sw events */
TEST(software_hardware_software_group)
{
	struct event members[3];

	event_init_source(&members[1], &source_instructions);
	event_init_source(&members[0], &source_page_faults);
	members[2] = members[0];
	members[1].attr.disabled = members[2].attr.disabled = 0;
	group_open(members, 3);
	ASSERT_OK(event_enable(members));
	source_work(&source_page_faults, 1);
	source_work(&source_instructions, 1);
	read_each(members, 3);
	for (int i = 0; i < 3; i++)
		EXPECT_NOISY_COUNT(&members[i], 1, "each member of a mixed group counts");
}

/* perf/core: Fix ctx_event_type in ctx_resched() */
TEST(pinned_cpu_event_displaces_a_tasks)
{
	struct event pinned;
	struct mux mux;

	REQUIRE(intrusive);
	REQUIRE(multiplex);
	event_init_source(&pinned, working_hardware_source());
	pinned.attr.pinned = 1;
	pinned.attr.disabled = 0;
	mux_open(&mux, source_of(&pinned), source_capacity(source_of(&pinned)));
	ASSERT_OK(event_open_with_cpu(&pinned, target_cpu()));
	source_work(source_of(&pinned), 1);
	ASSERT_OK(event_read(&pinned));
	EXPECT_RESULT(&pinned, running, pinned.result.enabled,
		      "a new pinned CPU-wide event preempts a flexible task event");
}

/* arm64: perf: Fix 64-bit event counter read truncation */
TEST(wide_counter_reads_whole)
{
	struct event e;

	event_init_source(&e, &source_instructions);
	if (!widen_counter(&e))
		case_skip("the PMU has only one counter width");
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	for (int units = 1; units <= 2; units++) {
		source_work(&source_instructions, 1);
		ASSERT_OK(event_read(&e));
		EXPECT_NOISY_COUNT(&e, units, "a 64-bit counter reads back the correct count");
	}
}

/* perf: Handle compat ioctl. The ioctl number differs in a 32-bit build. */
TEST(id_has_a_pointers_size)
{
	struct event e;

	event_init_dummy(&e);
	e.attr.read_format = PERF_FORMAT_ID;
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, id, id_of(&e), "PERF_EVENT_IOC_ID works with this ABI's pointer size");
}

TEST_HARNESS_MAIN
