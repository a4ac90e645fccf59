// SPDX-License-Identifier: GPL-2.0
/*
 * A user-space counter read (rdpmc) agrees with read(2) across reset, migration, overflow and
 * multiplexing.
 */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "pmu/user_read.h"

#define USER_ACCESS "perf_user_access"

FIXTURE(counter)
{
	struct event e;
};

FIXTURE_SOURCES(counter, HARDWARE_SOURCES);

static bool has_user_access_sysctl(void)
{
	return pmu_file_exists("/proc/sys/kernel/" USER_ACCESS);
}

FIXTURE_SETUP(counter)
{
	const struct perf_event_mmap_page *page;
	long rdpmc;

	source_need_events(variant->source, 2);
	event_init_source(&self->e, variant->source);
	if (has_user_access_sysctl() && sysctl_get(USER_ACCESS) != 1)
		ASSERT_OK(sysctl_set(USER_ACCESS, 1));
	open_readable(&self->e);
	ASSERT_OK(event_enable(&self->e));
	page = self->e.mmap_buffer;
	if (!pmu_file_read_number(&rdpmc, "%s/rdpmc", target_pmu()->path) && rdpmc &&
	    !page->cap_user_rdpmc)
		case_broken("cap_user_rdpmc is clear, though the PMU's rdpmc attribute is set");
	if (!has_user_access_sysctl() && (!page->cap_user_rdpmc || !ARCH_READS_COUNTERS))
		case_skip("no user counter access: see the PMU's rdpmc or kernel.perf_user_access");
}

FIXTURE_TEARDOWN(counter)
{
}

static void expect_agreement(struct event *e, const char *when)
{
	const struct perf_event_mmap_page *page = e->mmap_buffer;
	u64 work = source_period(source_of(e)) / 4;
	struct event_result before, user;

	ASSERT_OK(event_read(e));
	before = e->result;
	/* The latest events must be in the hardware counter, and not yet in event->count. */
	work_events(source_of(e), work);
	if (!EXPECT_ERRNO(event_read_user(e), 0, "user space can read an active counter %s", when))
		case_stop();
	user = e->result;
	ASSERT_OK(event_read(e));
	/* Half, as work_events() can only estimate cycles. */
	EXPECT_VALUE(user.value, between(before.value + work / 2, e->result.value),
		     "the count matches read() %s", when);
	if (!page->cap_user_time)
		return;
	/* time_mult is rounded. */
	EXPECT_VALUE(user.enabled,
		     between(before.enabled, e->result.enabled + clock_drift(e->result.enabled)),
		     "time_enabled matches read() %s", when);
	EXPECT_VALUE(user.enabled - user.running, e->result.enabled - e->result.running,
		     "time_running matches read() %s", when);
}

TEST_F(counter, agrees_with_read)
{
	struct event *e = &self->e;

	expect_agreement(e, "initially");
	EXPECT_VALUE(((struct perf_event_mmap_page *)e->mmap_buffer)->pmc_width, between(32, 64),
		     "pmc_width is the counter width");
	ASSERT_OK(event_reset(e));
	leave_cpu();
	expect_agreement(e, "after a reset and a sleep");
	if (target_has_other_cpu())
		move_to_cpu(0, target_other_cpu());
	expect_agreement(e, "after a migration");
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
	EXPECT_ERRNO(event_read_user(e), EOPNOTSUPP,
		     "user space cannot read a disabled event's counter");
	EXPECT_VALUE(((struct perf_event_mmap_page *)e->mmap_buffer)->offset, e->result.value,
		     "a disabled event's offset is its count");
	ASSERT_OK(event_enable(e));
	expect_agreement(e, "after an enable");
}

TEST_F(counter, after_a_reset)
{
	const struct perf_event_mmap_page *page = self->e.mmap_buffer;
	u64 value;

	source_work(variant->source, 1);
	ASSERT_OK(event_reset(&self->e));
	ASSERT_OK(event_read_user_value(&self->e, &value));
	ASSERT_OK(event_read(&self->e));
	/* A known defect leaves the offset too low by the counter's range. */
	if (EXPECT_VALUE(MIN(value, value + (2ULL << (page->pmc_width - 1))),
			 between(0, self->e.result.value),
			 "the low bits match read() after PERF_EVENT_IOC_RESET"))
		EXPECT_VALUE(value, between(0, self->e.result.value),
			     "the high bits match read() after PERF_EVENT_IOC_RESET");
}

TEST_F(counter, on_every_counter)
{
	struct event events[MAX_COUNTERS];
	unsigned int count;

	/* Arm's fixed instruction counter is not used for events that request user access. */
	event_init_source(events, variant->source);
	event_request_user_read(events);
	/* A rotation could give our event's counter to the capacity probe. */
	ASSERT_OK(event_disable(&self->e));
	count = saturating_sub(ASSERT_OK(event_capacity(events)), 1);
	ASSERT_OK(event_enable(&self->e));
	if (!count)
		case_skip("too few free counters or slots for %s", variant->source->name);
	for (unsigned int i = 0; i < count; i++) {
		event_init_source(&events[i], variant->source);
		events[i].attr.disabled = 0;
		open_readable(&events[i]);
		work_loop(1000);
	}
	for (unsigned int i = 0; i < count; i++)
		expect_agreement(&events[i], "on each counter");
	/* User access is per task, and must survive closing one of its events. */
	event_close(&self->e);
	leave_cpu();
	expect_agreement(events, "after closing another event");
}

TEST_F(counter, across_overflows)
{
	struct event e;

	event_init_sampler(&e, variant->source, 0);
	e.attr.disabled = 0;
	open_readable(&e);
	for (int quarters = 0; quarters < 10; quarters++)
		expect_agreement(&e, "across overflows");
}

TEST_F(counter, while_multiplexed)
{
	const volatile struct perf_event_mmap_page *page = self->e.mmap_buffer;
	struct event_result before;
	unsigned int lock;
	struct mux mux;
	u64 value;

	REQUIRE(multiplex);
	mux_open(&mux, variant->source, source_capacity(variant->source));
	EXPECT_THAT(mux_work_until_inactive(&mux, &self->e),
		    "multiplexing schedules the event out");
	for (int round = 0; round < 2; round++) {
		before = read_mark(&self->e);
		do {
			lock = page->lock;
			if (event_read_user_value(&self->e, &value))
				value = page->offset;
		} while (page->lock != lock);
		ASSERT_OK(event_read(&self->e));
		EXPECT_VALUE(value, between(before.value, self->e.result.value),
			     "the user page gives the count, active or inactive");
		if (!round)
			EXPECT_THAT(mux_work_until_run(&mux, &self->e),
				    "multiplexing schedules the event back in");
	}
	mux_close(&mux);
	leave_cpu();
	expect_agreement(&self->e, "after multiplexing");
}

TEST(is_offered_only_on_request)
{
	struct event plain, requesting;

	event_init_source(&plain, &source_cycles);
	plain.attr.disabled = 0;
	requesting = plain;
	event_request_user_read(&requesting);
	if (!has_user_access_sysctl() || requesting.attr.config1 == plain.attr.config1)
		case_skip("this architecture has no per-event request for user access");
	ASSERT_OK(sysctl_set(USER_ACCESS, 1));
	ASSERT_OK(event_open(&plain));
	ASSERT_OK(event_map_page(&plain));
	EXPECT_ERRNO(event_read_user(&plain), EOPNOTSUPP,
		     "user access must be requested in config1");
	EXPECT_VALUE(((struct perf_event_mmap_page *)plain.mmap_buffer)->index, 0,
		     "index is 0 unless user access is requested");
	EXPECT_ERRNO(event_open_with_cpu(&requesting, target_cpu()), EINVAL,
		     "a CPU-wide event cannot request user access");
	ASSERT_OK(sysctl_set(USER_ACCESS, 0));
	open_readable(&requesting);
	EXPECT_ERRNO(event_read_user(&requesting), EOPNOTSUPP,
		     "kernel.perf_user_access=0 disables user access");
}

TEST_HARNESS_MAIN
