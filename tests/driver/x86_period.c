// SPDX-License-Identifier: GPL-2.0
/*
 * A counter starts at minus its period, which the user page's offset makes up for. So an event
 * that counts nothing shows there what the driver has loaded.
 */
#include <sys/ioctl.h>

#include "lib/fixture/newer.h"
#include "lib/test.h"
#include "tests/common/x86.h"

/* What a write to an Intel counter keeps without the full-width alias. */
#define NARROW_MAX_PERIOD ((1ULL << 31) - 1)
/* Some cores miss an overflow at the first event. */
#define MIN_LOADED 2
#define FREQUENCY 10ULL
/* Haswell's limit_period for branches. Fewer than most cores retire before the NMI comes. */
#define PERIOD_BELOW_SKID 32

FIXTURE(period)
{
	struct event e;
};

FIXTURE_SETUP(period)
{
	event_init_sampler(&self->e, &source_instructions, 0);
	need_intel_or_zen();
	self->e.attr.exclude_user = 1;
	self->e.attr.disabled = 0;
}

FIXTURE_TEARDOWN(period)
{
}

static u64 period_in_page(const struct event *e)
{
	const struct perf_event_mmap_page *page = e->mmap_buffer;

	if (!index_of(e))
		case_skip("another program holds the counters");
	return (u64)page->offset % (1ULL << page->pmc_width);
}

static u64 loaded_period(struct event e)
{
	u64 period;

	open_readable(&e);
	period = period_in_page(&e);
	event_close(&e);
	return period;
}

TEST_F(period, is_loaded_up_to_half_the_range)
{
	static const u64 periods[] = { 4096, 1ULL << 30, 1ULL << 31, 1ULL << 40, 1ULL << 62, 0 };
	u64 max = (1ULL << (cpuid_counter_width() - 1)) - 1;
	struct event *e = &self->e;

	e->attr.sample_period = 0;
	if (!cpuid_is_zen() && (!core_is(INTEL_CORES) || cpuid_has_hypervisor()) &&
	    loaded_period(*e) == NARROW_MAX_PERIOD)
		max = NARROW_MAX_PERIOD;
	/* On a fixed counter, and on a general one. */
	for (int general = 0; general < 2; general++) {
		if (general)
			make_generic(e, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
		for (size_t i = 0; i < ARRAY_SIZE(periods); i++) {
			e->attr.sample_period = periods[i];
			EXPECT_VALUE(loaded_period(*e), MIN(periods[i] ?: max, max),
				     "a counter gets as much of period %#llx as it can take",
				     periods[i]);
		}
	}
}

TEST_F(period, of_one_is_loaded_as_two)
{
	self->e.attr.sample_period = 1;
	if (event_open(&self->e) && errno == EINVAL)
		case_skip("needs a core without a limit_period");
	event_close(&self->e);
	EXPECT_VALUE(loaded_period(self->e), MIN_LOADED, "no counter starts at its last event");
}

/* perf/x86/intel: Use better start period for frequency mode */
TEST_F(period, first_one_suits_the_frequency)
{
	struct event *e = &self->e;
	u64 cycles, branches, cache, raw;

	need_fixed_counters(3);
	e->attr.freq = 1;
	e->attr.sample_freq = FREQUENCY;
	make_generic(e, PERF_COUNT_HW_CPU_CYCLES);
	cycles = loaded_period(*e);
	if (cycles <= MAX_SHORTEST_PERIOD)
		kernel_lacks("an estimate of the first period", ATTR_SIZE_CONFIG4);
	EXPECT_VALUE(cycles, between(1, MAX_CYCLES_PER_NS * SEC / FREQUENCY),
		     "the first period is no longer than the interval between samples");
	e->attr.sample_freq *= 2;
	EXPECT_VALUE(loaded_period(*e), around(cycles / 2, 1), "twice the frequency halves it");
	e->attr.sample_freq = FREQUENCY;
	make_generic(e, PERF_COUNT_HW_INSTRUCTIONS);
	EXPECT_VALUE(loaded_period(*e), between(cycles / 2, 2 * cycles),
		     "instructions are about as frequent as cycles");
	make_generic(e, PERF_COUNT_HW_REF_CPU_CYCLES);
	EXPECT_VALUE(loaded_period(*e), between(cycles / 2, 2 * cycles), "so are ref-cycles");
	make_generic(e, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
	branches = loaded_period(*e);
	EXPECT_VALUE(branches, between(cycles / 16, cycles / 2), "branches are rarer");
	make_raw(e, INSTRUCTIONS_CODE);
	raw = loaded_period(*e);
	EXPECT_VALUE(raw, between(MAX_SHORTEST_PERIOD + 1, branches / 2),
		     "a raw event may be rarer than any of these");
	if (!core_is(INTEL_CORES))
		return;
	make_cache_event(e, CACHE_EVENT(L1I, READ, MISS));
	cache = loaded_period(*e);
	EXPECT_VALUE(cache, between(raw + 1, branches - 1), "a cache event lies between the two");
}

TEST_F(period, new_one_is_loaded_whole)
{
	static const u64 periods[] = { 4096, NARROW_MAX_PERIOD, MAX_SHORTEST_PERIOD, 1ULL << 30 };
	struct event *e = &self->e;

	open_readable(e);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(periods); i++) {
		u64 period = periods[i % ARRAY_SIZE(periods)];
		bool stopped = i >= ARRAY_SIZE(periods);

		if (stopped)
			ASSERT_OK(event_disable(e));
		ASSERT_OK(event_set_period(e, period));
		if (stopped)
			ASSERT_OK(event_enable(e));
		EXPECT_VALUE(period_in_page(e), period, "PERF_EVENT_IOC_PERIOD loads the counter");
		leave_cpu();
		EXPECT_VALUE(period_in_page(e), period, "period_left has the new period too");
	}
}

/*
 * perf/x86: Fix low freqency setting issue
 * perf/core: Fix low freq setting via IOC_PERIOD
 */
TEST_F(period, limits_do_not_apply_to_a_frequency)
{
	struct event *e = &self->e;

	e->attr.freq = 1;
	e->attr.sample_freq = 1;
	for (int branches = 0; branches < 2; branches++) {
		if (branches)
			make_generic(e, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
		if (!EXPECT_ERRNO(event_open(e), 0, "a frequency of 1 is no short period"))
			continue;
		EXPECT_ERRNO(event_set_period(e, 1), 0, "nor is it one for PERF_EVENT_IOC_PERIOD");
		event_close(e);
	}
}

static u64 count_at_overflow(struct event *e, struct ring *ring, bool dense)
{
	struct record record;
	int refreshed;

	/* The library's call and the check would fill a period with their own branches. */
	refreshed = ioctl(e->fd, PERF_EVENT_IOC_REFRESH, 1);
	if (dense)
		for (u64 i = 0; i < source_branches.per_unit; i++)
			asm volatile("");
	else
		work_loop(source_branches.per_unit);
	ASSERT_OK(refreshed);
	ASSERT_RECORD(ring, &record, SAMPLE, "a period below the skid overflows");
	return values_of(e, &record.sample.read, 0).value;
}

/* The first NMI skids past many branches, and the second past few. */
TEST_F(period, starts_anew_after_a_longer_skid)
{
	struct ring ring;
	struct event e;
	u64 first, start;

	event_init_sampler(&e, &source_branches, PERF_SAMPLE_READ);
	e.attr.sample_period = PERIOD_BELOW_SKID;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	first = count_at_overflow(&e, &ring, true);
	start = first >= 2ULL * PERIOD_BELOW_SKID ? first : PERIOD_BELOW_SKID;
	ASSERT_OK(event_disable(&e));
	EXPECT_VALUE(count_at_overflow(&e, &ring, false),
		     between(start + PERIOD_BELOW_SKID, first + source_branches.per_unit),
		     "periods that the skid has passed are not made up for");
}

/* Whether the driver estimates it or starts from 1. */
TEST_F(period, first_one_of_a_frequency_passes_before_its_sample)
{
	struct event *e = &self->e;
	struct record record;
	struct ring ring;

	REQUIRE(intrusive);
	e->attr.exclude_user = 0;
	e->attr.disabled = e->attr.freq = 1;
	e->attr.sample_freq = MIN(max_sample_rate() / 12, 1000);
	e->attr.sample_type = PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ;
	ASSERT_OK(event_open(e));
	ring_attach(&ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	work_counted_loop(MAX_CYCLES_PER_NS * SEC / e->attr.sample_freq / LOOP_INSTRUCTIONS);
	ASSERT_OK(event_disable(e));
	if (!EXPECT_THAT(next_record_of(&ring, &record, PERF_RECORD_SAMPLE), "the event samples"))
		return;
	EXPECT_VALUE(values_of(e, &record.sample.read, 0).value, at_least(record.sample.period),
		     "the first sample's period has been counted");
}

TEST_F(period, first_sample_has_the_estimate)
{
	struct event *e = &self->e;
	struct record record;
	struct ring ring;
	u64 estimate;

	REQUIRE(intrusive);
	e->attr.freq = 1;
	e->attr.sample_freq = MIN(max_sample_rate() / 12, 1000);
	estimate = loaded_period(*e);
	if (estimate <= MAX_SHORTEST_PERIOD)
		case_skip("needs a driver that estimates the first period");
	e->attr.exclude_user = 0;
	e->attr.disabled = 1;
	e->attr.sample_type = PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ;
	ASSERT_OK(event_open(e));
	ring_attach(&ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	work_counted_loop(2 * estimate / LOOP_INSTRUCTIONS);
	ASSERT_OK(event_disable(e));
	ASSERT_RECORD(&ring, &record, SAMPLE, "the event samples");
	/* A tick restarts the period only if it has shrunk to an eighth, which takes many. */
	EXPECT_VALUE(record.sample.period,
		     between(estimate / 8, values_of(e, &record.sample.read, 0).value),
		     "the first sample has the period that was loaded");
}

TEST_HARNESS_MAIN
