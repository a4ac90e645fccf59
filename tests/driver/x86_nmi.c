// SPDX-License-Identifier: GPL-2.0
/* One NMI serves all the counters that have overflowed, fixed and general alike. */
#include "lib/source/trace.h"
#include "lib/test.h"
#include "tests/common/elapsed_period.h"
#include "tests/common/hotplug.h"
#include "tests/common/x86.h"

#define PERIODS 12
/* The distances between two overflows that are tried: up to more than an NMI's entry and skid. */
#define DISTANCES 64
#define DISTANCE_STEP 29
/* Half of the time for which AMD's driver waits for the NMI of a counter that has overflowed. */
#define HALF_AN_NMI_WAIT (25 * USEC)
/* Stopping a counter takes fewer accesses to the PMU than this, and a read() takes one. */
#define ACCESSES_PER_STOP 8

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

/* The counters include the kernel, so any that ran on in the handler or in the disable is ahead. */
TEST(counters_stop_together)
{
	struct event members[3], *leader = members;
	struct record record;
	struct ring ring;

	source_use(&source_branches);
	target_need_x86_pmu();
	if (!has_global_control())
		case_skip("needs a PMU with a global control register");
	REQUIRE(kernel_counting);
	group_init_source(members, 3, &source_branches);
	event_init_sampler(leader, &source_branches, PERF_SAMPLE_READ);
	leader->attr.read_format |= PERF_FORMAT_GROUP;
	members[1].attr.exclude_kernel = members[2].attr.exclude_kernel = 0;
	group_open(members, 3);
	ring_attach(&ring, leader, RING_BYTES);
	for (int round = 0; round < 3; round++) {
		ASSERT_OK(event_enable(leader));
		work_events(&source_branches, 2 * leader->attr.sample_period);
		ASSERT_OK(event_disable(leader));
		ASSERT_RECORD(&ring, &record, SAMPLE, "the workload generates a sample");
		EXPECT_VALUE(
			values_of(leader, &record.sample.read, 2).value,
			around(values_of(leader, &record.sample.read, 1).value, MAX_GLOBAL_SKEW),
			"the NMI handler stops all counters");
		read_each(&members[1], 2);
		EXPECT_RESULT(&members[2], value, around(members[1].result.value, MAX_GLOBAL_SKEW),
			      "after an NMI, a disable still stops all counters at once");
		count_records(&ring, PERF_RECORD_SAMPLE);
	}
}

TEST(no_wait_without_an_overflow)
{
	u64 fastest_read = SEC, fastest_stop = SEC;
	struct event members[MAX_COUNTERS];
	unsigned int count;

	source_use(&source_branches);
	if (!cpuid_is_zen())
		case_skip("needs AMD's Zen");
	count = source_capacity(&source_branches);
	group_init_source(members, count, &source_branches);
	group_open(members, count);
	for (int round = 0; round < PERIODS; round++) {
		u64 begin, read;

		ASSERT_OK(event_enable(members));
		begin = wall_ns();
		ASSERT_OK(event_read(members));
		read = wall_ns();
		ASSERT_OK(event_disable(members));
		fastest_stop = MIN(fastest_stop, wall_ns() - read);
		fastest_read = MIN(fastest_read, read - begin);
	}
	EXPECT_VALUE(fastest_stop / count,
		     between(0, HALF_AN_NMI_WAIT + ACCESSES_PER_STOP * fastest_read),
		     "a counter that has not overflowed stops without a wait for its NMI");
}

TEST(each_counter_interrupts_after_hotplug)
{
	struct event members[MAX_COUNTERS];
	struct ring rings[MAX_COUNTERS];
	unsigned int count;

	source_use(&source_instructions);
	target_need_x86_pmu();
	count = source_capacity(&source_instructions);
	for (unsigned int i = 0; i < count; i++) {
		event_init_sampler(&members[i], &source_instructions, 0);
		members[i].attr.disabled = !i;
	}
	cpu_restart_and_enter();
	group_open(members, count);
	for (unsigned int i = 0; i < count; i++)
		ring_attach(&rings[i], &members[i], 1);
	ASSERT_OK(event_enable(members));
	work_events(&source_instructions, 4 * members->attr.sample_period);
	ASSERT_OK(event_disable(members));
	for (unsigned int i = 0; i < count; i++)
		EXPECT_VALUE(count_records(&rings[i], PERF_RECORD_SAMPLE), between(2, 5),
			     "each counter samples on a CPU that has been offline");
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
	if (cpuid_has_perfmon_v2())
		case_skip("needs a PMU without PerfMonV2, which has its own case");
	expect_elapsed_periods();
}

/* Its handler never had the defect next_period, so that known issue must not cover it. */
TEST(perfmon_v2_has_the_period_that_has_ended)
{
	source_use(&source_cycles);
	if (!cpuid_has_perfmon_v2())
		case_skip("needs AMD's PerfMonV2");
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

/* The handler fills one perf_sample_data after the other. */
TEST(samples_of_one_nmi_are_apart)
{
	struct event members[2];
	struct ring rings[2];

	source_use(&source_instructions);
	target_need_x86_pmu();
	source_need_events(&source_instructions, 2);
	for (int i = 0; i < 2; i++) {
		event_init_sampler(&members[i], &source_instructions,
				   PERF_SAMPLE_ID | PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD |
					   PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_WEIGHT);
		members[i].attr.sample_period *= 1 + i;
		members[i].attr.sample_max_stack = 1;
		members[i].attr.exclude_callchain_user = i;
		members[i].attr.disabled = !i;
	}
	group_open(members, 2);
	for (int i = 0; i < 2; i++)
		ring_attach(&rings[i], &members[i], RING_BYTES);
	ASSERT_OK(event_enable(members));
	work_until(members, PERIODS * members->attr.sample_period);
	ASSERT_OK(event_disable(members));
	for (int i = 0; i < 2; i++) {
		struct record record;

		ASSERT_RECORD(&rings[i], &record, SAMPLE, "each event overflows");
		do {
			EXPECT_VALUE(record.origin.id, id_of(&members[i]),
				     "a sample has its event's id");
			EXPECT_VALUE(record.sample.period, members[i].attr.sample_period,
				     "a sample has its event's period");
			EXPECT_VALUE(record.sample.callchain.count, i ? 0 : 2,
				     "a sample has its event's callchain");
			EXPECT_VALUE(record.sample.addr | record.sample.weight, 0,
				     "an imprecise sample has no data address and no weight");
		} while (next_record_of(&rings[i], &record, PERF_RECORD_SAMPLE));
	}
}

/* Without a local APIC the driver refuses to sample, and the cases for that skip. */
TEST(apic_allows_sampling)
{
	struct event e;

	event_init_source(&e, &source_instructions);
	target_need_x86_pmu();
	if (cpu_mask_count(&machine_pmus()->online) < 2)
		case_skip("needs a second CPU, as the witness of a local APIC");
	e.attr.sample_period = SEC;
	EXPECT_ERRNO(event_open(&e), 0, "a PMU with a local APIC can sample");
}

TEST(fast_interrupts_keep_the_sample_rate)
{
	/* An interrupt may then take a millisecond, in the mean of the last 128. */
	const u64 rate = 990, percent = 99, stall = 100 * MSEC;
	struct ring ring;
	struct event e;
	u64 begin;

	event_init_sampler(&e, &source_instructions, 0);
	target_need_x86_pmu();
	ASSERT_OK(sysctl_set("perf_cpu_time_max_percent", percent));
	ASSERT_OK(sysctl_set("perf_event_max_sample_rate", rate));
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	begin = wall_ns();
	ASSERT_OK(event_enable(&e));
	EXPECT_THAT(work_until_record(&e, &ring), "the event overflows");
	ASSERT_OK(event_disable(&e));
	if (wall_ns() - begin > stall)
		case_too_noisy("a stall may have fallen into the interrupt");
	EXPECT_VALUE(max_sample_rate(), rate,
		     "only the handler's own time counts against perf_cpu_time_max_percent");
}

/* After more than one, the NMI core swallows the next unknown NMI, which may be a real one. */
TEST(handler_claims_one_event_for_one_overflow)
{
	struct event sampler, claims;
	unsigned int samples;
	struct ring ring;

	event_init_sampler(&sampler, &source_instructions, 0);
	target_need_x86_pmu();
	event_init_source(&claims, &source_tracepoint);
	claims.attr.config = tracepoint_id("nmi/nmi_handler");
	open_enabled(&claims);
	ASSERT_OK(event_ioctl(&claims, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)"handled == 1"));
	open_enabled(&sampler);
	ring_attach(&ring, &sampler, RING_BYTES);
	work_until(&sampler, 8 * sampler.attr.sample_period);
	ASSERT_OK(event_disable(&sampler));
	samples = count_records(&ring, PERF_RECORD_SAMPLE);
	ASSERT_OK(event_read(&claims));
	/* The watchdog may overflow in the same NMI. */
	EXPECT_RESULT(&claims, value, at_least(MAX(samples / 2, 1)),
		      "the NMI handler returns the number of overflows");
}

TEST_HARNESS_MAIN
