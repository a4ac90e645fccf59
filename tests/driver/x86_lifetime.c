// SPDX-License-Identifier: GPL-2.0
/* The driver's state outlasts its last event, each refused one, and a CPU that goes offline. */
#include <sched.h>

#include "lib/test.h"
#include "tests/common/hotplug.h"
#include "tests/common/x86.h"

#define PERIODS 2

FIXTURE(lifetime)
{
	struct event sampler;
};

/* The watchdog's events would hold the driver's reference counts up. */
FIXTURE_SETUP(lifetime)
{
	event_init_sampler(&self->sampler, &source_instructions, 0);
	target_need_x86_pmu();
	REQUIRE(intrusive);
	stop_watchdog_if_intrusive();
	self->sampler.attr.disabled = 0;
}

FIXTURE_TEARDOWN(lifetime)
{
}

/* The second overflow needs a handler that has served the first. */
static void expect_to_sample(struct event *e, struct ring *ring, const char *rule)
{
	for (int i = 0; i < PERIODS; i++) {
		count_records(ring, PERF_RECORD_SAMPLE);
		if (!EXPECT_THAT(work_until_record(e, ring), "%s", rule))
			case_stop();
	}
}

TEST_F(lifetime, hardware_is_reserved_again)
{
	for (int round = 0; round < 3; round++) {
		struct event *e = &self->sampler;
		struct ring ring;

		if (!EXPECT_ERRNO(event_open(e), 0, "the last close releases each counter"))
			return;
		ring_attach(&ring, e, 1);
		expect_to_sample(e, &ring, "the only event of the machine samples");
		ring_unmap(&ring);
		event_close(e);
	}
}

TEST_F(lifetime, only_event_has_one_pmi_for_each_sample)
{
	struct event *e = &self->sampler, counting = *e;
	unsigned int samples;
	struct ring ring;
	u64 before;

	require_result(source_probe_unshared(&source_instructions));
	e->attr.disabled = 1;
	counting.attr.sample_period = 0;
	ASSERT_OK(event_open(e));
	ring_attach(&ring, e, 1);
	before = pmi_count();
	ASSERT_OK(event_open(&counting));
	ASSERT_OK(event_enable(e));
	work_until(e, 4ULL * PERIODS * e->attr.sample_period);
	ASSERT_OK(event_disable(e));
	samples = count_records(&ring, PERF_RECORD_SAMPLE);
	/* The last NMI may come after the disable. */
	EXPECT_VALUE(pmi_count() - before, between(MAX(samples, 1), samples + 1),
		     "/proc/interrupts has a PMI for each overflow, and no other");
}

enum other {
	COUNTING,
	SAMPLING,
	/* These two open only on some PMUs. */
	PRECISE,
	BRANCHES,
	REFUSED_GENERIC,
	REFUSED_CACHE,
	REFUSED_PRECISE,
	REFUSED_BRANCHES,
	REFUSED_GROUP,
	OTHERS
};

/* Twice over, as the first user of a resource takes another path than the second. */
static void open_and_close(struct event e, enum other kind)
{
	struct event second;
	bool opens;

	e.attr.sample_period = kind == COUNTING || kind == REFUSED_PRECISE ? 0 : SEC;
	if (kind == REFUSED_GENERIC || kind == REFUSED_BRANCHES)
		make_generic(&e, PERF_COUNT_HW_MAX);
	if (kind == REFUSED_CACHE)
		make_cache_event(&e, PERF_COUNT_HW_CACHE_MAX);
	if (kind == PRECISE || kind == REFUSED_PRECISE)
		e.attr.precise_ip = kind == PRECISE ? 1 : 3;
	if (kind == BRANCHES || kind == REFUSED_BRANCHES) {
		e.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
		e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	}
	if (kind == REFUSED_GROUP) {
		EXPECT_VALUE(largest_group(&e), between(1, MAX_COUNTERS - 1),
			     "only a group that fits the PMU opens");
		return;
	}
	e.attr.disabled = 1;
	second = e;
	opens = !event_open(&e);
	if (kind != PRECISE && kind != BRANCHES)
		EXPECT_VALUE(opens, kind < REFUSED_GENERIC, "only what the PMU can count opens");
	if (!opens)
		return;
	ASSERT_OK(event_open(&second));
	event_close(&e);
	event_close(&second);
}

/* The NMI handler does nothing while active_events is 0, which one wrong step makes it here. */
TEST_F(lifetime, only_event_outlasts_each_other)
{
	struct event *e = &self->sampler, model = *e;
	struct ring ring;

	ASSERT_OK(event_open(e));
	ring_attach(&ring, e, 1);
	for (enum other kind = 0; kind < OTHERS; kind++) {
		open_and_close(model, kind);
		expect_to_sample(e, &ring, "an event samples after another is closed or refused");
	}
	/* Earlier steps may have left it below 0. */
	model.attr.disabled = 1;
	for (int i = 0; i < MAX_COUNTERS; i++) {
		ASSERT_OK(event_open(&model));
		expect_to_sample(e, &ring, "an event samples beside any number of others");
	}
}

/* perf/x86/amd/core: Avoid register reset when CPU is dead */
TEST_F(lifetime, hotplug_spares_the_other_cpus)
{
	struct event e;
	int spare;

	source_need_cpu_wide(&source_branches);
	event_init_source(&e, &source_branches);
	spare = cpu_make_spare();
	/* Nothing schedules it again, which would repair the PMU. */
	e.attr.pinned = 1;
	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_cpu(&e, sched_getcpu()));
	for (int online = 0; online < 2; online++) {
		u64 before, begin;

		(online ? cpu_bring_online : cpu_take_offline)(spare);
		begin = wall_ns();
		before = read_mark(&e).value;
		source_work(&source_branches, 1);
		ASSERT_OK(event_read(&e));
		EXPECT_VALUE(
			e.result.value - before,
			between(source_branches.per_unit, (wall_ns() - begin) * MAX_CYCLES_PER_NS),
			"a CPU counts on when another goes offline or online");
	}
}

/* perf/x86/amd/core: Fix overflow reset on hotplug */
TEST_F(lifetime, busy_cpu_comes_back_clean)
{
	unsigned int count = source_capacity(&source_instructions);
	struct event events[MAX_COUNTERS];
	struct ring rings[MAX_COUNTERS];
	int spare;

	source_need_cpu_wide(&source_instructions);
	REQUIRE(kernel_counting);
	spare = cpu_make_spare();
	for (unsigned int i = 0; i < count; i++) {
		events[i] = self->sampler;
		events[i].attr.exclude_kernel = 0;
		ASSERT_OK(event_open_with_cpu(&events[i], spare));
	}
	move_to_cpu(0, spare);
	work_events(&source_instructions, PERIODS * self->sampler.attr.sample_period);
	cpu_restart_and_enter();
	for (unsigned int i = 0; i < count; i++) {
		events[i] = self->sampler;
		events[i].attr.sample_period = i ? SEC : self->sampler.attr.sample_period;
		EXPECT_THAT(open_pinned(&events[i]), "the events from before hold no counter");
		ring_attach(&rings[i], &events[i], 1);
	}
	expect_to_sample(events, rings, "a CPU that was sampling when it left samples again");
	for (unsigned int i = 1; i < count; i++)
		ASSERT_RECORD(&rings[i], NULL, NONE, "no overflow is left from before");
}

TEST_HARNESS_MAIN
