// SPDX-License-Identifier: GPL-2.0
/* The user page tells which counter an event has got. */
#include "lib/test.h"
#include "tests/common/x86.h"

#define SEED 1
#define STEPS 200

FIXTURE(assignment)
{
	struct event e;
};

FIXTURE_SETUP(assignment)
{
	event_init_source(&self->e, &source_branches);
	self->e.attr.disabled = 0;
	target_need_x86_pmu();
	require_result(source_probe_unshared(&source_instructions));
}

FIXTURE_TEARDOWN(assignment)
{
}

static unsigned int index_when_alone(struct event e, u64 config)
{
	unsigned int index;

	make_raw(&e, config);
	open_readable(&e);
	index = index_of(&e);
	event_close(&e);
	return index;
}

TEST_F(assignment, fixed_counter_comes_first)
{
	need_fixed_counters(3);
	for (unsigned int n = 0; n < known_fixed_counters(); n++)
		if (!watchdog_may_hold(n))
			EXPECT_VALUE(index_when_alone(self->e, fixed_codes[n]), FIXED_COUNTER(n),
				     "event %#llx leaves the general counters free",
				     fixed_codes[n]);
	if (!watchdog_may_hold(2))
		EXPECT_VALUE(index_when_alone(self->e, listed_attr("ref-cycles")->config),
			     FIXED_COUNTER(2), "so does ref-cycles, whichever code it has");
}

TEST_F(assignment, fixed_counter_takes_no_flags)
{
	static const u64 flags[] = { EVTSEL_EDGE, EVTSEL_INV, EVTSEL_CMASK(1), EVTSEL_CMASK(0x80) };

	need_fixed_counters(1);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		EXPECT_VALUE(index_when_alone(self->e, INSTRUCTIONS_CODE | flags[i]),
			     between(1, MAX_COUNTERS), "flag %#llx needs a general counter",
			     flags[i]);
}

/* An event that cannot take every counter: it may start on those of @allowed, and takes @width. */
struct restricted {
	u64 config, allowed;
	unsigned int width;
};

static struct restricted restricted_event(void)
{
	if (core_is(SKYLAKE))
		return (struct restricted) { 0x01c0, 0x2, 1 }; /* INST_RETIRED.PREC_DIST */
	if (core_is(GOLDEN_COVE))
		return (struct restricted) { 0x04a4, 0x1, 1 }; /* TOPDOWN.BAD_SPEC_SLOTS */
	if (core_is(ZEN))
		return (struct restricted) { AMD_FLOPS_CODE, 0x5555, 2 };
	case_skip("needs Skylake, Golden Cove or Zen");
}

/* Each event tries its last counter first, which another may have taken meanwhile. */
TEST_F(assignment, no_counter_has_two_events)
{
	struct restricted first = restricted_event();
	unsigned int capacity = source_capacity(&source_branches), count = capacity + 1;
	struct event events[MAX_COUNTERS + 1];
	unsigned short state[3] = { SEED };
	unsigned int used = 0;
	u64 enabled = 0;

	for (unsigned int i = 0; i < count; i++) {
		event_init_source(&events[i], &source_branches);
		/* So that it stays on the PMU while the others come and go. */
		events[i].attr.pinned = i % 2;
		if (!i)
			make_raw(events, first.config);
		open_readable(&events[i]);
	}
	for (int step = 0; step < STEPS && !case_record->failures; step++) {
		unsigned int slot = seeded_below(state, count), width = slot ? 1 : first.width;
		u64 taken = 0;

		if (enabled >> slot & 1) {
			ASSERT_OK(event_disable(&events[slot]));
			used -= width;
		} else if (used + width <= capacity) {
			ASSERT_OK(event_enable(&events[slot]));
			used += width;
		} else {
			continue;
		}
		enabled ^= 1ULL << slot;
		for (unsigned int i = 0; i < count; i++) {
			unsigned int index = index_of(&events[i]);
			u64 counters = (1ULL << (i ? 1 : first.width)) - 1;

			if (!EXPECT_VALUE(index,
					  enabled >> i & 1 ? between(1, MAX_COUNTERS) : exactly(0),
					  "each enabled event has a counter, and no other") ||
			    !index)
				continue;
			counters <<= index - 1;
			EXPECT_VALUE(taken & counters, 0, "a counter serves one event");
			EXPECT_THAT(i || first.allowed >> (index - 1) & 1,
				    "event %#llx cannot have index %u", first.config, index);
			taken |= counters;
		}
	}
}

TEST_F(assignment, virtual_lbr_takes_no_counter)
{
	unsigned int count = source_capacity(&source_branches);
	struct event members[MAX_COUNTERS], *lbr = &self->e, twin;

	need_fixed_counters(1);
	group_init_source(members, count, &source_branches);
	group_open(members, count);
	make_raw(lbr, VIRTUAL_LBR_CODE);
	twin = *lbr;
	ASSERT_OK(event_open_with_group(lbr, members->fd));
	EXPECT_ERRNO(event_open_with_group(&twin, members->fd), EINVAL, "a CPU has one LBR");
	ASSERT_OK(event_enable(members));
	source_work(&source_branches, 1);
	ASSERT_OK(event_read(lbr));
	ASSERT_OK(event_disable(members));
	EXPECT_RESULT(lbr, value, 0, "the virtual LBR event counts nothing");
	read_each(members, count);
	for (unsigned int i = 0; i < count; i++)
		EXPECT_NOISY_COUNT(&members[i], 1, "each counter counts beside the virtual LBR");
	twin.attr.sample_period = SEC;
	twin.attr.precise_ip = 1;
	EXPECT_THAT(event_open(&twin) && (errno == EINVAL || errno == EOPNOTSUPP),
		    "the virtual LBR event cannot be precise");
}

/* A flexible newcomer leaves the pinned events on the PMU, with their cached constraints. */
TEST(constraints_stay_with_their_events)
{
	struct event first, survivor, newcomer;

	event_init_source(&survivor, &source_branches);
	target_need_x86_pmu();
	need_fixed_counters(3);
	if (watchdog_may_hold(2))
		case_skip("the NMI watchdog may hold a fixed counter");
	require_result(source_probe_unshared(&source_branches));
	first = survivor;
	make_raw(&first, REF_CYCLES_CODE);
	newcomer = first;
	open_pinned(&first);
	open_pinned(&survivor);
	event_close(&first);
	open_enabled(&newcomer);
	source_work(&source_branches, 1);
	ASSERT_OK(event_read(&survivor));
	ASSERT_OK(event_read(&newcomer));
	EXPECT_NOISY_COUNT(&survivor, 1, "an event counts on when the one before it is closed");
	EXPECT_RESULT(&newcomer, running, newcomer.result.enabled,
		      "a closed event's constraint keeps nobody from its counter");
}

TEST_HARNESS_MAIN
