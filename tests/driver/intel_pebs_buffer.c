// SPDX-License-Identifier: GPL-2.0
/* Each CPU has a PEBS buffer, which its events share with no loss, whoever drains it. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "tests/common/hotplug.h"
#include "tests/common/intel_pebs.h"
#include "tests/common/x86.h"

#define PERIODS 8
/* The driver's 64 KB have room for 327 of Skylake's records, less one for each of 8 counters. */
#define SKYLAKE_RECORDS 319

FIXTURE(buffer)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(buffer)
{
	init_pebs(&self->e);
}

FIXTURE_TEARDOWN(buffer)
{
}

/* The driver makes the count from the records, so the two agree if it loses some. */
static void expect_periods(struct event *e, struct ring *ring, u64 periods, const char *rule)
{
	ASSERT_OK(event_disable(e));
	expect_each_record(e, ring, rule);
	EXPECT_VALUE(e->result.value / e->attr.sample_period, between(periods, periods + 1), "%s",
		     rule);
}

TEST_F(buffer, drain_without_an_interrupt_is_no_overflow)
{
	struct event *e = &self->e;

	require_result(source_probe_unshared(&source_instructions));
	ASSERT_OK(event_open(e));
	ring_attach(&self->ring, e, RING_BYTES);
	ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_REFRESH, 1));
	work_periods(e, 2);
	ASSERT_OK(event_read(e));
	work_periods(e, 2);
	leave_cpu();
	work_periods(e, 2);
	expect_periods(e, &self->ring, 7, "read() and a context switch do not use up a refresh");
}

TEST_F(buffer, full_one_is_one_overflow)
{
	struct event *e = &self->e;
	u64 switches;

	if (!core_is(SKYLAKE))
		case_skip("needs Skylake");
	require_result(source_probe_unshared(&source_instructions));
	allow_slow_interrupts();
	e->attr.sample_period = SHORT_PERIOD;
	ASSERT_OK(event_open(e));
	ring_attach(&self->ring, e, RING_BYTES);
	switches = context_switches();
	ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_REFRESH, 1));
	work_periods(e, MANY_RECORDS);
	if (context_switches() != switches)
		case_too_noisy("a context switch has drained the buffer");
	ASSERT_OK(event_disable(e));
	EXPECT_VALUE(count_records(&self->ring, PERF_RECORD_SAMPLE),
		     between(SKYLAKE_RECORDS, MANY_RECORDS / 2),
		     "a refresh of 1 ends with the first full buffer");
}

/* Each counter can write a record before the interrupt comes. */
TEST_F(buffer, has_room_beyond_its_threshold)
{
	struct event members[MIN_PEBS_COUNTERS];
	struct ring rings[MIN_PEBS_COUNTERS];
	unsigned int count = MIN(source_capacity(&source_branches), MIN_PEBS_COUNTERS);

	if (!core_is(SKYLAKE))
		case_skip("needs Skylake");
	allow_slow_interrupts();
	for (unsigned int i = 0; i < count; i++) {
		members[i] = self->e;
		members[i].attr.sample_period = SHORT_PERIOD;
		members[i].attr.disabled = !i;
	}
	group_open(members, count);
	for (unsigned int i = 0; i < count; i++)
		ring_attach(&rings[i], &members[i], RING_BYTES);
	ASSERT_OK(event_enable(members));
	work_periods(members, MANY_RECORDS / 4);
	ASSERT_OK(event_disable(members));
	for (unsigned int i = 0; i < count; i++)
		expect_periods(&members[i], &rings[i], MANY_RECORDS / 4,
			       "counters that overflow together lose no record");
}

TEST_F(buffer, stays_small_when_a_large_event_joins)
{
	struct event *prompt = &self->e, large = self->e;

	source_need_events(&source_instructions, 2);
	prompt->attr.wakeup_events = prompt->attr.pinned = 1;
	large.attr.sample_period = SEC;
	start_pebs(prompt, &self->ring);
	open_enabled(&large);
	EXPECT_THAT(samples_at_once(prompt, &self->ring), "wakeup_events keeps its interrupts");
	event_close(&large);
	EXPECT_THAT(samples_at_once(prompt, &self->ring), "also when the other event has left");
}

TEST_F(buffer, keeps_its_records_when_a_prompt_event_joins)
{
	struct event *e = &self->e, prompt = self->e;

	source_need_events(&source_instructions, 2);
	e->attr.pinned = prompt.attr.wakeup_events = 1;
	prompt.attr.sample_period = SEC;
	start_pebs(e, &self->ring);
	work_periods(e, 2);
	open_enabled(&prompt);
	work_periods(e, 2);
	event_close(&prompt);
	work_periods(e, 2);
	expect_periods(e, &self->ring, 7, "a new threshold loses no record");
}

TEST_F(buffer, is_drained_in_a_context_swap)
{
	struct event *e = &self->e;

	e->attr.inherit = 1;
	e->attr.sample_type |= PERF_SAMPLE_TID;
	ASSERT_OK(event_open_with_options(e, 0, target_cpu(), -1));
	ring_attach(&self->ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	expect_records_by_task(e, &self->ring, child_start());
}

TEST_F(buffer, is_drained_at_each_rotation)
{
	unsigned int count = source_capacity(&source_instructions) + 1;
	struct event events[MAX_COUNTERS + 1];
	struct ring rings[MAX_COUNTERS + 1];

	REQUIRE(multiplex);
	allow_slow_interrupts();
	for (unsigned int i = 0; i < count; i++) {
		events[i] = self->e;
		events[i].attr.sample_type = 0;
		start_pebs(&events[i], &rings[i]);
	}
	work_spin((count + 1) * rotation_interval_ns());
	for (unsigned int i = 0; i < count; i++)
		ASSERT_OK(event_disable(&events[i]));
	for (unsigned int i = 0; i < count; i++)
		expect_each_record(&events[i], &rings[i], "an event keeps its records in rotation");
}

static void sample_some_periods(void *event)
{
	struct event *e = event;
	struct ring ring;

	start_pebs(e, &ring);
	work_periods(e, 8 * PERIODS);
	expect_periods(e, &ring, 8 * PERIODS, "a CPU has its own records");
}

TEST_F(buffer, each_cpu_has_its_own)
{
	struct event *e = &self->e;
	struct child *child = child_start();

	move_to_cpu(child->pid, target_other_cpu());
	start_pebs(e, &self->ring);
	work_periods(e, PERIODS);
	child_begin_call(child, sample_some_periods, e);
	/* A sleep would drain the buffer. */
	work_periods(e, 8 * PERIODS);
	expect_periods(e, &self->ring, 9 * PERIODS, "a CPU has its own records");
	child_end_call(child);
}

/* The machine's first event allocates the buffers. */
TEST_F(buffer, is_there_for_a_cpu_that_was_offline_then)
{
	int cpu = cpu_make_spare();

	if (nmi_watchdog_is_on())
		ASSERT_OK(sysctl_set("nmi_watchdog", 0));
	cpu_take_offline(cpu);
	start_pebs(&self->e, &self->ring);
	ASSERT_OK(event_disable(&self->e));
	cpu_bring_online(cpu);
	move_to_cpu(0, cpu);
	ASSERT_OK(event_enable(&self->e));
	work_periods(&self->e, PERIODS);
	expect_periods(&self->e, &self->ring, PERIODS, "PEBS works on a CPU that comes later");
}

TEST_F(buffer, read_updates_an_event_without_a_record)
{
	struct event rare = self->e;

	source_need_events(&source_instructions, 2);
	rare.attr.sample_period = SEC;
	start_pebs(&self->e, &self->ring);
	open_enabled(&rare);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&rare));
	EXPECT_NOISY_COUNT(&rare, 1, "read() updates an event beside another's records");
}

TEST_HARNESS_MAIN
