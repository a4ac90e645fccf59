// SPDX-License-Identifier: GPL-2.0
/* One NMI serves all the counters that have overflowed, fixed and general alike. */
#include "lib/test.h"
#include "tests/common/elapsed_period.h"
#include "tests/common/x86.h"

#define PERIODS 12
/* The distances between two overflows that are tried: up to more than an NMI's entry and skid. */
#define DISTANCES 64
#define DISTANCE_STEP 29

TEST(simultaneous_overflows)
{
	struct event members[MAX_COUNTERS];
	struct ring rings[MAX_COUNTERS];
	unsigned int count;
	u64 before;

	source_use(&source_instructions);
	target_need_x86_pmu();
	source_need_every_overflow(&source_instructions);
	count = source_capacity(&source_instructions);
	/* A group starts at once, so that equal periods end together. */
	for (unsigned int i = 0; i < count; i++) {
		event_init_sampler(&members[i], &source_instructions, PERF_SAMPLE_IP);
		members[i].attr.disabled = !i;
	}
	group_open(members, count);
	for (unsigned int i = 0; i < count; i++)
		ring_attach(&rings[i], &members[i], 1);
	before = pmi_count();
	ASSERT_OK(event_enable(members));
	work_until(members, members->attr.sample_period * (4 * PERIODS + 3) / 4);
	ASSERT_OK(event_disable(members));
	read_each(members, count);
	for (unsigned int i = 0; i < count; i++) {
		unsigned int samples = count_records(&rings[i], PERF_RECORD_SAMPLE);
		struct event *e = &members[i];

		EXPECT_NOISY(e, samples, overflow_bound(e, e->result.value, e->attr.sample_period),
			     "each counter that has overflowed gives a sample");
		/* Other users of the PMU add to the line. */
		if (!i)
			EXPECT_VALUE(pmi_count() - before, at_least(samples),
				     "/proc/interrupts counts each PMI");
	}
}

/* AMD's first handler has no status register, and looks at the top bit of each counter. */
TEST(overflow_leaves_the_other_counters_alone)
{
	struct event frequent, rare, counting;
	struct ring ring;

	source_use(&source_instructions);
	target_need_x86_pmu();
	event_init_sampler(&frequent, &source_instructions, 0);
	source_need_events(&source_instructions, 3);
	frequent.attr.disabled = 0;
	rare = counting = frequent;
	rare.attr.sample_period = SEC;
	counting.attr.sample_period = 0;
	ASSERT_OK(event_open(&rare));
	ring_attach(&ring, &rare, 1);
	ASSERT_OK(event_open(&frequent));
	ASSERT_OK(event_open(&counting));
	source_work(&source_instructions, 3);
	ASSERT_OK(event_read(&rare));
	ASSERT_OK(event_read(&counting));
	ASSERT_RECORD(&ring, NULL, NONE, "another counter's overflow gives no sample");
	EXPECT_NOISY_COUNT(&rare, 3, "another counter's overflow keeps a sampling event's count");
	EXPECT_NOISY_COUNT(&counting, 3, "another counter's overflow keeps a count");
}

/* The second NMI can find that the first has served its overflow. */
TEST(overflows_in_quick_succession)
{
	struct event members[3], *witness = &members[2];
	struct ring rings[2];
	unsigned int units;

	source_use(&source_instructions);
	target_need_x86_pmu();
	REQUIRE(kernel_counting);
	source_need_every_overflow(&source_instructions);
	group_init_source(members, 3, &source_instructions);
	for (u64 i = 0; i < 2; i++) {
		members[i].attr.sample_period =
			source_period(&source_instructions) + i * DISTANCE_STEP;
		members[i].attr.exclude_kernel = 0;
	}
	units = howmany(DISTANCES * members->attr.sample_period, source_instructions.per_unit);
	group_open(members, 3);
	for (int i = 0; i < 2; i++)
		ring_attach(&rings[i], &members[i], RING_BYTES);
	ASSERT_OK(event_enable(members));
	source_work(&source_instructions, units);
	ASSERT_OK(event_disable(members));
	read_each(members, 3);
	EXPECT_NOISY_COUNT(witness, units, "each NMI leaves the counters running");
	for (int i = 0; i < 2; i++) {
		struct event *e = &members[i];

		EXPECT_NOISY(e, count_records(&rings[i], PERF_RECORD_SAMPLE),
			     overflow_bound(e, e->result.value, e->attr.sample_period),
			     "each overflow gives one sample, however close to another");
	}
}

/* The NMI of an overflow just before a disable comes when its event has stopped. */
TEST(overflow_races_with_a_disable)
{
	struct event witness, e;
	u64 length;

	event_init_sampler(&e, &source_instructions, 0);
	target_need_x86_pmu();
	REQUIRE(kernel_counting);
	REQUIRE(intrusive);
	source_need_events(&source_instructions, 2);
	event_init_source(&witness, &source_instructions);
	e.attr.exclude_kernel = 0;
	open_pinned(&witness);
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	length = e.result.value;
	for (u64 i = 0; i < DISTANCES && i * DISTANCE_STEP + MAX_SHORTEST_PERIOD < length; i++) {
		struct event_result mark;

		ASSERT_OK(event_set_period(&e, length - i * DISTANCE_STEP));
		ASSERT_OK(event_enable(&e));
		ASSERT_OK(event_disable(&e));
		mark = read_mark(&witness);
		work_loop(PERIODS);
		ASSERT_OK(event_read(&witness));
		if (!EXPECT_RESULT(&witness, value,
				   at_least(mark.value + (u64)PERIODS * LOOP_INSTRUCTIONS),
				   "a late NMI leaves the other counters running"))
			return;
	}
}

TEST(callchain_starts_at_the_sample)
{
	unsigned int in_kernel = 0, in_user_space = 0;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_cycles, PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN);
	target_need_x86_pmu();
	REQUIRE(kernel_counting);
	e.attr.exclude_kernel = e.attr.exclude_callchain_kernel = 0;
	e.attr.sample_max_stack = 3;
	open_enabled(&e);
	ring_attach(&ring, &e, RING_BYTES);
	while (e.result.value < 4ULL * PERIODS * e.attr.sample_period &&
	       !(in_kernel && in_user_space)) {
		u64 before = e.result.value;

		/* Each sample is of the kind that is still lacking. */
		if (in_kernel)
			work_loop(PERIODS);
		ASSERT_OK(event_read(&e));
		if (!EXPECT_RESULT(&e, value, at_least(before + 1), "the event counts"))
			return;
		while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE)) {
			const struct record_words *chain = &record.sample.callchain;
			bool kernel = (record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
				      PERF_RECORD_MISC_KERNEL;

			if (!EXPECT_VALUE(chain->count, at_least(2), "a callchain has a frame"))
				return;
			EXPECT_VALUE(chain->words[0],
				     kernel ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER,
				     "a callchain starts in the sample's cpumode");
			EXPECT_VALUE(chain->words[1], record.sample.ip,
				     "a callchain starts at the sample's ip, not in the handler");
			++*(kernel ? &in_kernel : &in_user_space);
		}
	}
	EXPECT_THAT(in_kernel && in_user_space, "an NMI samples the kernel and user space");
}

TEST(sample_has_the_period_that_has_ended)
{
	source_use(&source_cycles);
	target_need_x86_pmu();
	expect_elapsed_periods();
}

TEST(sample_has_a_new_period)
{
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_instructions, PERF_SAMPLE_PERIOD);
	target_need_x86_pmu();
	open_enabled(&e);
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_set_period(&e, e.attr.sample_period *= 2));
	for (int i = 0; i < 2; i++) {
		work_until_record(&e, &ring);
		ASSERT_RECORD(&ring, &record, SAMPLE, "the new period overflows");
		EXPECT_VALUE(record.sample.period, e.attr.sample_period,
			     "a sample has the period of PERF_EVENT_IOC_PERIOD");
	}
}

TEST_HARNESS_MAIN
