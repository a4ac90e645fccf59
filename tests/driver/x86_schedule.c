// SPDX-License-Identifier: GPL-2.0
/*
 * The driver gives each event a counter that suits it, and moves running events to make room.
 * A move keeps an event's count, its period and its user page.
 */
#include "lib/test.h"
#include "pmu/user_read.h"
#include "tests/common/throttle.h"
#include "tests/common/x86.h"

#define SEED 1
#define STEPS (settings.long_run ? 400 : 24)
#define PERIODS 4

FIXTURE(schedule)
{
	unsigned int capacity;
	struct event events[MAX_COUNTERS];
};

FIXTURE_SETUP(schedule)
{
	source_use(&source_instructions);
	target_need_x86_pmu();
	self->capacity = source_capacity(&source_branches);
	source_need_events(&source_branches, MAX(self->capacity, 3));
}

FIXTURE_TEARDOWN(schedule)
{
}

static void expect_user_page(struct event *e)
{
	const struct perf_event_mmap_page *page = e->mmap_buffer;
	u64 before = e->result.value, value;

	if (!page->cap_user_rdpmc)
		return;
	ASSERT_OK(event_read_user_value(e, &value));
	ASSERT_OK(event_read(e));
	/* userpage/counter checks the high bits. */
	EXPECT_VALUE(value % (1ULL << page->pmc_width), between(before, e->result.value),
		     "the user page follows an event to its counter");
}

/* Does a unit of work, which each of the events that are @counting must see. */
static void expect_each_to_count(struct event *events, unsigned int count, u64 counting)
{
	struct event_result marks[MAX_COUNTERS];

	overhead_restart();
	for (unsigned int i = 0; i < count; i++) {
		if (counting >> i & 1) {
			ASSERT_OK(event_read(&events[i]));
			marks[i] = events[i].result;
		}
	}
	source_work(&source_instructions, 1);
	for (unsigned int i = 0; i < count; i++) {
		struct event *e = &events[i];

		if (!(counting >> i & 1))
			continue;
		ASSERT_OK(event_read(e));
		EXPECT_NOISY(e, e->result.value - marks[i].value, count_bound(source_of(e), 1),
			     "each event has a counter of its own");
		if (e->mmap_buffer)
			expect_user_page(e);
	}
}

static void open_random(struct event *e, unsigned short *state)
{
	event_init_source(e, seeded_below(state, 2) ? &source_branches : &source_instructions);
	e->attr.pinned = seeded_below(state, 2);
	e->attr.disabled = 0;
	open_readable(e);
}

TEST_F(schedule, events_come_and_go_at_random)
{
	unsigned short state[3] = { SEED };
	u64 counting = 0;

	for (unsigned int i = 0; i < self->capacity; i++, counting = counting << 1 | 1)
		open_random(&self->events[i], state);
	for (int step = 0; step < STEPS && !case_record->failures; step++) {
		unsigned int slot = seeded_below(state, self->capacity);
		struct event *e = &self->events[slot];

		counting ^= 1ULL << slot;
		if (!(counting >> slot & 1)) {
			ASSERT_OK(event_disable(e));
		} else if (seeded_below(state, 2)) {
			ASSERT_OK(event_enable(e));
		} else {
			event_close(e);
			open_random(e, state);
		}
		if (!seeded_below(state, 4))
			leave_cpu();
		expect_each_to_count(self->events, self->capacity, counting);
	}
}

/* Leaves the next event for instructions a general counter. */
static void hold_the_fixed_counter(void)
{
	struct event holder;

	if (cpuid_is_zen())
		return;
	need_fixed_counters(1);
	event_init_source(&holder, &source_instructions);
	open_pinned(&holder);
}

/*
 * Moves a pinned event for instructions, which stays active. An event for branches has fewer counters
 * to choose from, and so takes the first. The next one for instructions makes it move back.
 * On Zen, it is the FLOPs event that has fewer.
 */
static void displace(int round)
{
	struct event e;

	event_init_source(&e, round % 2 ? &source_instructions : &source_branches);
	if (cpuid_is_zen() && !(round % 2))
		make_raw(&e, AMD_FLOPS_CODE);
	open_enabled(&e);
	event_close(&e);
}

TEST_F(schedule, moved_event_keeps_its_period)
{
	struct ring ring;
	struct event e;

	source_need_every_overflow(&source_instructions);
	event_init_sampler(&e, &source_instructions, 0);
	hold_the_fixed_counter();
	open_pinned(&e);
	ring_attach(&ring, &e, RING_BYTES);
	for (int quarter = 1; quarter <= 4 * PERIODS + 3; quarter++) {
		work_until(&e, quarter * e.attr.sample_period / 4);
		displace(quarter);
	}
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, count_records(&ring, PERF_RECORD_SAMPLE),
		     overflow_bound(&e, e.result.value, e.attr.sample_period),
		     "a move to another counter keeps what is left of the period");
}

TEST_F(schedule, moved_event_stays_throttled)
{
	struct record record;
	struct ring ring;
	struct event e;

	event_init_high_rate(&e, &source_instructions);
	hold_the_fixed_counter();
	e.attr.pinned = 1;
	ASSERT_OK(event_open(&e));
	throttle_at(&e, &ring, 2);
	ASSERT_OK(event_enable(&e));
	work_until_throttled(&e, &ring);
	for (int round = 0; round < 4; round++) {
		ASSERT_RECORD(&ring, NULL, SAMPLE,
			      "the overflow that throttles an event has its sample");
		displace(round);
		work_events(&source_instructions, 2 * e.attr.sample_period);
		if (next_record(&ring, &record))
			EXPECT_VALUE(record.header.type, PERF_RECORD_UNTHROTTLE,
				     "a move to another counter does not start a throttled event");
		work_until_throttled(&e, &ring);
	}
}

TEST_F(schedule, throttled_event_stops_no_other)
{
	struct event *events = self->events, e;
	unsigned int others = self->capacity - 1;
	struct ring ring;

	event_init_high_rate(&e, &source_branches);
	/* It gets a counter among theirs. */
	for (unsigned int i = 0; i < others; i++) {
		if (i == others / 2) {
			e.attr.pinned = 1;
			open_enabled(&e);
		}
		event_init_source(&events[i], &source_branches);
		open_pinned(&events[i]);
	}
	throttle_at(&e, &ring, 2);
	work_until_throttled(&e, &ring);
	expect_each_to_count(events, others, ~0ULL);
	/* This stops and starts the PMU. */
	work_until_throttled(&e, &ring);
	ASSERT_OK(event_disable(events));
	expect_each_to_count(events, others, ~1ULL);
}

/* Each has four bits of one control register. */
TEST_F(schedule, fixed_counters_stop_one_by_one)
{
	struct event *instructions = self->events, others[2];

	need_fixed_counters(3);
	event_init_source(instructions, &source_instructions);
	event_init_source(&others[0], &source_cycles);
	others[1] = others[0];
	make_raw(&others[1], REF_CYCLES_CODE);
	open_pinned(instructions);
	for (int i = 0; i < 2; i++) {
		open_enabled(&others[i]);
		ASSERT_OK(event_disable(&others[i]));
		expect_each_to_count(instructions, 1, 1);
		ASSERT_OK(event_enable(&others[i]));
	}
	event_close(instructions);
	for (int i = 0; i < 2; i++) {
		struct event_result mark = read_mark(&others[i]);

		source_work(&source_cycles, 1);
		ASSERT_OK(event_read(&others[i]));
		if (others[i].result.running > mark.running)
			EXPECT_RESULT(&others[i], value, at_least(mark.value + LOOP_INSTRUCTIONS),
				      "stopping one fixed counter leaves the others running");
	}
}

/* An event that Intel's lists restrict to these general counters. */
static const struct constraint {
	const char *model;
	u64 config;
	unsigned int counters;
} constraints[] = {
	{ "skylake", 0x01c0, 0x2 }, /* INST_RETIRED.PREC_DIST */
	{ "sapphire_rapids", 0x04a4, 0x1 }, /* TOPDOWN.BAD_SPEC_SLOTS */
	{ "sapphire_rapids", 0x01d1, 0xf }, /* MEM_LOAD_RETIRED.L1_HIT */
	{ "alderlake_hybrid", 0x04a4, 0x1 }, { "alderlake_hybrid", 0x01d1, 0xf },
};

static void expect_constraint(const struct constraint *row, unsigned int others)
{
	struct event events[MAX_COUNTERS], siblings[MAX_COUNTERS], constrained, *e = &constrained;
	unsigned int members = 1, index;

	for (unsigned int i = 0; i < others; i++) {
		event_init_source(&events[i], &source_branches);
		events[i].attr.pinned = 1;
		events[i].attr.disabled = 0;
		open_readable(&events[i]);
	}
	event_init_source(e, &source_branches);
	make_raw(e, row->config);
	e->attr.disabled = 0;
	index = open_readable(e)->index;
	expect_each_to_count(events, others, ~0ULL);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, running, e->result.enabled, "others make room for a constrained event");
	if (index)
		EXPECT_THAT(index <= MAX_COUNTERS && row->counters >> (index - 1) & 1,
			    "event %#llx is on one of its counters, not on index %u", row->config,
			    index);
	for (; members < MAX_COUNTERS; members++) {
		siblings[members] = (struct event) { .attr = e->attr };
		if (event_open_with_group(&siblings[members], e->fd))
			break;
	}
	EXPECT_VALUE(members, __builtin_popcount(row->counters),
		     "a group has as many of event %#llx as that has counters", row->config);
	while (--members)
		event_close(&siblings[members]);
	event_close(e);
	while (others)
		event_close(&events[--others]);
}

TEST_F(schedule, constrained_event_gets_its_counter)
{
	bool tried = false;

	for (size_t i = 0; i < ARRAY_SIZE(constraints); i++) {
		if (!pmu_model_is(constraints[i].model) || target_pmu()->type != PERF_TYPE_RAW)
			continue;
		require_result(source_probe_unshared(&source_branches));
		expect_constraint(&constraints[i], self->capacity - 1);
		tried = true;
	}
	if (!tried)
		case_skip("needs Skylake or Golden Cove");
}

/* The odd counter after it merges its high bits, and is lost to other events. */
TEST_F(schedule, large_increment_spoils_no_neighbour)
{
	unsigned int others = self->capacity - 2;
	struct event *events = self->events, flops;

	if (!cpuid_is_zen())
		case_skip("needs AMD's Zen");
	for (unsigned int first = 0; first <= others; first++) {
		const struct perf_event_mmap_page *page = NULL;

		for (unsigned int i = 0; i <= others; i++) {
			struct event *e = i == first ? &flops : &events[i - (i > first)];

			event_init_source(e, &source_branches);
			e->attr.disabled = 0;
			if (i == first)
				make_raw(e, AMD_FLOPS_CODE);
			open_readable(e);
		}
		page = flops.mmap_buffer;
		leave_cpu();
		expect_each_to_count(events, others, ~0ULL);
		if (page->cap_user_rdpmc)
			EXPECT_VALUE(page->index % 2, 1, "the FLOPs event is on an even counter");
		event_close(&flops);
		for (unsigned int i = 0; i < others; i++)
			event_close(&events[i]);
	}
}

/* Pinned, so that one without a register goes into error instead of taking turns. */
TEST_F(schedule, offcore_register_is_held_by_each_sharer)
{
	static const u64 responses[] = { 1, 1, 2 };
	struct event *events = self->events, third;

	if (!pmu_model_is("skylake") && !pmu_model_is("sapphire_rapids"))
		case_skip("needs Skylake or Sapphire Rapids");
	require_result(source_probe_unshared(&source_branches));
	event_init_source(&third, &source_branches);
	make_raw(&third, pmu_model_is("skylake") ? 0x01b7 : 0x012a);
	third.attr.config1 = 3;
	open_with_extra_register(&third);
	event_close(&third);
	for (size_t i = 0; i < ARRAY_SIZE(responses); i++) {
		events[i] = third;
		events[i].attr.config1 = responses[i];
		EXPECT_THAT(open_pinned(&events[i]), "two registers serve two values");
	}
	for (size_t i = 0; i < ARRAY_SIZE(responses); i++) {
		EXPECT_VALUE(open_pinned(&third), i == 2,
			     "a register is free when its last event is closed");
		event_close(&third);
		event_close(&events[i]);
		leave_cpu();
	}
}

TEST_HARNESS_MAIN
