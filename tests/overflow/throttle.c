// SPDX-License-Identifier: GPL-2.0
/*
 * An event that exceeds max_samples_per_tick is throttled until the next tick, and reports
 * PERF_RECORD_THROTTLE and PERF_RECORD_UNTHROTTLE.
 */
#include "lib/fixture/newer.h"
#include "lib/test.h"
#include "tests/common/throttle.h"
#include "pmu/file.h"

#define PER_TICK 4

FIXTURE(throttle)
{
	struct event e;
	struct ring ring;
};

#define INTERRUPTING_SOURCES(X, f) X(f, cycles) CLOCK_SOURCES(X, f)
FIXTURE_SOURCES(throttle, INTERRUPTING_SOURCES);

FIXTURE_SETUP(throttle)
{
	open_throttled(&self->e, &self->ring, variant->source, PER_TICK);
}

FIXTURE_TEARDOWN(throttle)
{
}

TEST_F(throttle, allows_so_many_for_each_tick)
{
	expect_throttling(&self->e, &self->ring, PER_TICK);
}

TEST_F(throttle, ends_at_a_switch_or_a_new_period)
{
	struct record record;

	/* An overflow of a throttled event would wrap hw.interrupts, and so end the throttle. */
	expect_throttling(&self->e, &self->ring, PER_TICK);
	ASSERT_OK(event_enable(&self->e));
	for (int set_period = 0; set_period < 2; set_period++) {
		work_until_throttled(&self->e, &self->ring);
		if (set_period)
			ASSERT_OK(event_set_period(&self->e, self->e.attr.sample_period));
		else
			leave_cpu();
		EXPECT_THAT(next_record_of(&self->ring, &record, PERF_RECORD_UNTHROTTLE),
			    "%s unthrottles the event",
			    set_period ? "PERF_EVENT_IOC_PERIOD" : "a context switch");
	}
	work_until_throttled(&self->e, &self->ring);
}

TEST(of_pinned_and_cpu_wide_events)
{
	for (int cpu_wide = 0; cpu_wide <= 1; cpu_wide++) {
		struct ring ring;
		struct event e;

		event_init_high_rate(&e, &source_cycles);
		e.attr.pinned = !cpu_wide;
		ASSERT_OK(event_open_with_options(&e, -cpu_wide, target_cpu(), -1));
		throttle_at(&e, &ring, PER_TICK);
		expect_throttling(&e, &ring, PER_TICK);
		ASSERT_OK(event_disable(&e));
	}
}

TEST(of_a_sibling)
{
	struct event leader, sibling;
	struct ring ring;
	u64 switches;

	event_init_high_rate(&sibling, &source_cpu_clock);
	leader = sibling;
	leader.attr.sample_period = 0;
	sibling.attr.disabled = 0;
	ASSERT_OK(event_open(&leader));
	ASSERT_OK(event_open_with_group(&sibling, leader.fd));
	throttle_at(&sibling, &ring, PER_TICK);
	/* From Linux 6.16 on, the leader reports the throttling of its group. */
	ASSERT_OK(event_ioctl(&leader, PERF_EVENT_IOC_SET_OUTPUT, sibling.fd));
	ASSERT_OK(event_enable(&leader));
	work_until_throttled(&sibling, &ring);
	switches = context_switches();
	count_records(&ring, PERF_RECORD_SAMPLE);
	work_spin(2 * tick_ns());
	EXPECT_THAT(work_until_record(&sibling, &ring), "the next tick unthrottles a sibling");
	if (context_switches() != switches)
		case_too_noisy("a context switch has unthrottled the sibling too");
}

/* Faults once, right after the record of @type. Returns false if the next record came before that. */
static bool fault_after(struct event *sampler, struct ring *log, unsigned int type,
			struct event *faults, u64 *counted)
{
	struct event_result mark;
	struct record record;

	count_records(log, type);
	while (!next_record_of(log, &record, type)) {
		ASSERT_OK(event_read(sampler));
		if (sampler->result.enabled > 10 * MAX_OVERFLOW_TRIES * tick_ns()) {
			EXPECT_THAT(false, "the leader logs each %s", record_type_name(type));
			case_stop();
		}
	}
	EXPECT_VALUE(record.throttle.id, id_of(faults), "the record has the leader's id");
	mark = read_mark(faults);
	work_exact_faults(1);
	ASSERT_OK(event_read(faults));
	*counted = faults->result.value - mark.value;
	return !next_record(log, &record);
}

TEST(stops_the_whole_group)
{
	static const unsigned int types[] = { PERF_RECORD_THROTTLE, PERF_RECORD_UNTHROTTLE };
	struct event leader, sibling;
	struct ring log, samples;

	event_init_high_rate(&sibling, &source_cpu_clock);
	event_init_source(&leader, &source_page_faults);
	event_use_clock(&leader, CLOCK_MONOTONIC_RAW);
	sibling.attr.disabled = 0;
	ASSERT_OK(event_open(&leader));
	ASSERT_OK(event_open_with_group(&sibling, leader.fd));
	ring_attach(&log, &leader, 1);
	throttle_at(&sibling, &samples, PER_TICK);
	ASSERT_OK(event_enable(&leader));
	work_spin(2 * tick_ns());
	if (count_records(&samples, PERF_RECORD_THROTTLE)) {
		EXPECT_THAT(!ring_head(&log), "only the leader logs its group's throttling");
		kernel_lacks("throttling by group", ATTR_SIZE_CONFIG4);
	}
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		u64 counted;

		if (!fault_after(&sibling, &log, types[i], &leader, &counted))
			case_too_noisy("the next record came during the measurement");
		EXPECT_VALUE(counted, types[i] == PERF_RECORD_UNTHROTTLE,
			     "a group stops at THROTTLE, and starts again at UNTHROTTLE");
	}
}

TEST(spares_an_event_within_the_limit)
{
	char tickless[256];
	struct ring ring;
	struct event e;

	if (!pmu_file_read(tickless, sizeof(tickless), "/sys/devices/system/cpu/nohz_full") &&
	    strpbrk(tickless, "0123456789"))
		case_skip("needs a tick on each busy CPU: boot without nohz_full");
	open_throttled(&e, &ring, &source_cycles, PER_TICK);
	ASSERT_OK(event_set_period(&e, e.attr.sample_period *= 4));
	for (int ticks = 0; ticks < PER_TICK; ticks++) {
		/* One overflow, however many cycles a piece of the workload takes. */
		ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_REFRESH, 1));
		work_until_record(&e, &ring);
		ASSERT_OK(event_disable(&e));
		EXPECT_NOISY(&e, count_records(&ring, PERF_RECORD_THROTTLE),
			     preemption_bound(exactly(0), 1), "the tick resets hw.interrupts");
		work_spin(ticks == 1 ? tick_ns() : 0);
	}
}

TEST(ends_once)
{
	struct ring ring;
	struct event e;

	open_throttled(&e, &ring, &source_cycles, PER_TICK);
	ASSERT_OK(event_enable(&e));
	work_until_throttled(&e, &ring);
	ASSERT_OK(event_set_period(&e, 1ULL << 30));
	count_records(&ring, PERF_RECORD_UNTHROTTLE);
	work_spin(tick_ns());
	ASSERT_RECORD(&ring, NULL, NONE,
		      "the tick does not unthrottle again after PERF_EVENT_IOC_PERIOD");
}

TEST(of_a_child)
{
	struct record record = { 0 };
	unsigned int throttles = 0;
	struct child *child;
	struct ring ring;
	struct event e;

	event_init_high_rate(&e, &source_cycles);
	e.attr.inherit = 1;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	throttle_at(&e, &ring, 1);
	prevent_context_swap();
	child = child_start();
	ASSERT_OK(event_enable(&e));
	for (int tries = 0; tries < MAX_OVERFLOW_TRIES; tries++) {
		child_work(child, &source_cycles, 1);
		while (next_record_of(&ring, &record, PERF_RECORD_THROTTLE)) {
			EXPECT_VALUE(record.throttle.id, id_of(&e),
				     "PERF_RECORD_THROTTLE has the parent event's id");
			if (record.throttle.stream_id != id_of(&e))
				return;
			throttles++;
		}
	}
	EXPECT_THAT(
		false,
		"an inherited event is throttled with its own stream_id (THROTTLE records: %u, all with the parent's %llu)",
		throttles, id_of(&e));
}

TEST(slow_interrupts_lower_the_limit)
{
	const u64 rate = DEFAULT_SAMPLE_RATE;
	struct event e;

	REQUIRE(intrusive);
	event_init_sampler(&e, &source_cycles, 0);
	ASSERT_OK(sysctl_set("perf_event_max_sample_rate", rate));
	/* This allows 100 ns per interrupt, which every machine exceeds. */
	ASSERT_OK(sysctl_set("perf_cpu_time_max_percent", 1));
	e.attr.disabled = 0;
	ASSERT_OK(event_open(&e));
	/* A write to either sysctl recomputes perf_sample_allowed_ns: test each one last. */
	for (int again = 0; again <= 1; again++) {
		if (again) {
			ASSERT_OK(sysctl_set("perf_event_max_sample_rate", 1));
			ASSERT_OK(sysctl_set("perf_cpu_time_max_percent", 1));
			ASSERT_OK(sysctl_set("perf_event_max_sample_rate", rate));
		}
		for (int round = 0; round < MAX_OVERFLOW_TRIES && max_sample_rate() == rate;
		     round++)
			work_events(&source_cycles, 16 * e.attr.sample_period);
		EXPECT_VALUE(max_sample_rate(), between(1, rate - 1),
			     "slow interrupts lower perf_event_max_sample_rate");
	}
}

TEST_HARNESS_MAIN
