// SPDX-License-Identifier: GPL-2.0
/*
 * Reset, enable, disable and read are right every time, not only most times. A defect that shows
 * 1 time in 30 escapes one of these tests with a probability of 0.15%.
 */
#include "lib/test.h"

#define ROUNDS 192
#define MEMBERS 2

struct round {
	/* The gains of this round. */
	struct event_result result[MEMBERS];
	struct range count, time;
	/* Of the whole round, and of its workload. */
	u64 ns, work_ns;
};

FIXTURE(repeated)
{
	struct event members[MEMBERS];
	struct round rounds[ROUNDS];
};

FIXTURE_SOURCES(repeated, KNOWN_SOURCES);

FIXTURE_SETUP(repeated)
{
	event_init_source(self->members, variant->source);
}

FIXTURE_TEARDOWN(repeated)
{
}

/* Short, but longer than the system calls around it. */
static u64 round_work(const struct source *source)
{
	return howmany(source->work_per_unit, source_is_hardware(source) ? 50 : 12);
}

static void run_round(struct event *members, unsigned int count, bool sleep, struct round *round)
{
	const struct source *source = source_of(members);
	u64 events = round_work(source) * source->per_unit / source->work_per_unit;
	u64 switches = context_switches(), work_ns;
	struct event_result before = members->result;

	overhead_restart();
	ASSERT_OK(count > 1 ? event_reset_group(members) : event_reset(members));
	ASSERT_OK(event_enable(members));
	work_ns = wall_ns();
	source->work(round_work(source));
	round->work_ns = work_ns = wall_ns() - work_ns;
	if (context_switches() != switches)
		work_ns = 0;
	if (sleep)
		leave_cpu();
	ASSERT_OK(event_disable(members));
	ASSERT_OK(count > 1 ? event_read_group(members, count) : event_read(members));

	round->ns = elapsed_ns();
	round->time = between(work_ns - clock_drift(work_ns), round->ns);
	round->count =
		between(events, events + (source->overcount ? source->overcount(events) : 0));
	for (unsigned int i = 0; i < count; i++)
		round->result[i] = (struct event_result) {
			.value = members[i].result.value,
			.enabled = members->result.enabled - before.enabled,
			.running = members->result.running - before.running,
		};
}

/*
 * Every round does the same work, so the fastest shows what the others lost. In that time cycles
 * may have been spent, and an emulator may have counted another vCPU.
 */
static void bound_by_fastest_round(const struct source *source, struct round *rounds)
{
	u64 min_ns = ~0ULL, min_work_ns = ~0ULL, min_value = ~0ULL;

	for (struct round *r = rounds; r < rounds + ROUNDS; r++) {
		min_ns = MIN(min_ns, r->ns);
		min_work_ns = MIN(min_work_ns, r->work_ns);
		min_value = MIN(min_value, r->result->value);
	}
	for (struct round *r = rounds; r < rounds + ROUNDS; r++) {
		/* A short sleep can hide a slow workload in the time of the whole round. */
		u64 lost = hardware_count_in(source, MAX(r->ns - min_ns, r->work_ns - min_work_ns));

		if (source == &source_cycles)
			r->count.max = MIN(r->count.max, min_value * MAX_LOOP_SLOWDOWN + lost);
		else if (counts_other_cpus())
			r->count.max += lost;
	}
}

/* An SMI, or a fault that getrusage() misses, spoils one round. A defect spoils several. */
static bool has_one_outlier(const struct round *rounds)
{
	int outliers = 0;

	for (const struct round *r = rounds; r < rounds + ROUNDS; r++)
		outliers += !in_range(r->result->value, r->count);
	return outliers == 1;
}

static void expect_rounds(FIXTURE_DATA(repeated) * self, unsigned int count, bool sleep)
{
	struct event *e = self->members;
	struct event_result mark;
	bool noisy;

	group_open(e, count);
	for (int i = 0; i < ROUNDS; i++) {
		run_round(e, count, sleep, &self->rounds[i]);
		mark = e->result;
		ASSERT_OK(event_read(e));
		if (!EXPECT_RESULT(e, enabled, mark.enabled, "round %d: the event is disabled", i))
			return;
	}
	if (source_is_hardware(source_of(e)))
		bound_by_fastest_round(source_of(e), self->rounds);
	noisy = has_one_outlier(self->rounds);
	for (int i = 0; i < ROUNDS && !case_record->failures; i++) {
		const struct round *round = &self->rounds[i];
		struct bound bound = noisy ? source_bound(source_of(e), round->count) :
					     (struct bound) { round->count };

		for (const struct event_result *r = round->result; r < round->result + count; r++)
			EXPECT_NOISY(NULL, r->value, bound,
				     "round %d: the count is the work since the reset", i);
		EXPECT_VALUE(round->result->enabled, round->time,
			     "round %d: time_enabled covers the work", i);
		EXPECT_VALUE(round->result->running, round->result->enabled,
			     "round %d: time_running equals time_enabled", i);
	}
}

TEST_F(repeated, alone)
{
	expect_rounds(self, 1, false);
}

TEST_F(repeated, in_a_group)
{
	group_init_source(self->members, MEMBERS, variant->source);
	self->members->attr.read_format |= PERF_FORMAT_GROUP;
	expect_rounds(self, MEMBERS, false);
}

TEST_F(repeated, across_a_context_switch)
{
	expect_rounds(self, 1, true);
}

TEST_HARNESS_MAIN
