// SPDX-License-Identifier: GPL-2.0
/* CR4.PCE lets a process execute RDPMC while it has an event mapped, or as sysfs says. */
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "lib/test.h"
#include "pmu/file.h"
#include "pmu/user_read.h"
#include "tests/common/user_access.h"
#include "tests/common/x86.h"

enum policy {
	NEVER,
	WHILE_MAPPED,
	ALWAYS
};

static bool has_access(void)
{
	uint64_t raw;

	return can_read(1, &raw);
}

static void set_policy(enum policy policy)
{
	char *path = xasprintf("%s/rdpmc", target_pmu()->path);
	long current;

	if (pmu_file_read_number(&current, "%s", path) || current != (long)policy)
		ASSERT_OK(system_set(path, "%d", policy));
	free(path);
}

FIXTURE(rdpmc)
{
	struct event e;
};

FIXTURE_SETUP(rdpmc)
{
	event_init_source(&self->e, &source_instructions);
	self->e.attr.disabled = 0;
	target_need_x86_pmu();
}

FIXTURE_TEARDOWN(rdpmc)
{
}

static void expect_no_access(void *unused)
{
	EXPECT_THAT(!has_access(), "another process has no access");
}

TEST_F(rdpmc, needs_a_mapped_event)
{
	struct child *child = child_start();
	struct event second = self->e;

	set_policy(WHILE_MAPPED);
	EXPECT_THAT(!has_access(), "no access without an event");
	ASSERT_OK(event_open(&self->e));
	EXPECT_THAT(!has_access(), "no access before mmap()");
	ASSERT_OK(event_map_page(&self->e));
	EXPECT_THAT(has_access(), "mmap() grants access");
	child_call(child, expect_no_access, NULL);
	EXPECT_THAT(has_access(), "access survives a context switch");
	open_readable(&second);
	event_close(&self->e);
	EXPECT_THAT(has_access(), "access lasts while any event is mapped");
	event_close(&second);
	EXPECT_THAT(!has_access(), "the last munmap() revokes access");
}

static void *map_pages(const struct event *e, size_t pages)
{
	return mmap(NULL, pages * getpagesize(), PROT_READ, MAP_SHARED, e->fd, 0);
}

TEST_F(rdpmc, lasts_while_any_mapping_does)
{
	size_t size = getpagesize();
	void *second;

	set_policy(WHILE_MAPPED);
	open_readable(&self->e);
	second = map_pages(&self->e, 1);
	ASSERT_OK(second);
	ASSERT_OK(event_disable(&self->e));
	EXPECT_THAT(has_access(), "a disabled event's mapping grants access");
	event_close(&self->e);
	EXPECT_THAT(has_access(), "a second mapping keeps it after close()");
	second = mremap(second, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, fresh_page());
	ASSERT_OK(second);
	EXPECT_THAT(has_access(), "mremap() keeps it");
	ASSERT_OK(munmap(second, size));
	EXPECT_THAT(!has_access(), "the last munmap() of one event revokes access");
}

/* perf/core: Exit early on perf_mmap() fail */
TEST_F(rdpmc, is_not_granted_by_a_failed_mmap)
{
	set_policy(WHILE_MAPPED);
	open_readable(&self->e);
	EXPECT_THAT(map_pages(&self->e, 2) == MAP_FAILED,
		    "a second mapping has the first one's size");
	event_close(&self->e);
	EXPECT_THAT(!has_access(), "a failed mmap() leaves no access behind");
}

TEST_F(rdpmc, is_granted_by_each_kind_of_event)
{
	set_policy(WHILE_MAPPED);
	source_need_cpu_wide(&source_instructions);
	source_need_events(&source_instructions, 2);
	require_result(source_probe_unshared(&source_instructions));
	for (int kind = 0; kind < 8; kind++) {
		bool samples = kind & 1, is_sibling = kind & 2;
		struct event e = self->e, leader = e;
		pid_t task = kind & 4 ? -1 : 0;

		e.attr.sample_period = samples ? SEC : 0;
		ASSERT_OK(event_open_with_options(&leader, task, target_cpu(), -1));
		ASSERT_OK(event_open_with_options(&e, task, target_cpu(),
						  is_sibling ? leader.fd : -1));
		ASSERT_OK(event_map_page(&e));
		EXPECT_THAT(has_access() && ((struct perf_event_mmap_page *)e.mmap_buffer)->index,
			    "siblings, sampling and CPU-wide events grant access too");
		event_close(&e);
		event_close(&leader);
		EXPECT_THAT(!has_access(), "their munmap() revokes it");
	}
}

static atomic_int requests, replies;

/* Stays on its CPU, so that no context switch loads CR4 for it. */
static void check_without_sleeping(void *unused)
{
	for (int step = 1; step <= 2; step++) {
		replies = step;
		while (requests != step)
			sched_yield();
		EXPECT_VALUE(has_access(), step == 1,
			     "a running thread gains and loses access at once");
	}
}

static void await_reply(int step)
{
	while (replies != step)
		leave_cpu();
}

TEST_F(rdpmc, reaches_a_thread_on_another_cpu)
{
	struct child *thread = child_start_thread();

	set_policy(WHILE_MAPPED);
	move_to_cpu(thread->pid, target_other_cpu());
	child_begin_call(thread, check_without_sleeping, NULL);
	await_reply(1);
	open_readable(&self->e);
	requests = 1;
	await_reply(2);
	event_close(&self->e);
	requests = 2;
	child_end_call(thread);
}

TEST_F(rdpmc, sysfs_reaches_another_cpu)
{
	struct child *thread;

	REQUIRE(intrusive);
	set_policy(WHILE_MAPPED);
	thread = child_start_thread();
	move_to_cpu(thread->pid, target_other_cpu());
	child_begin_call(thread, check_without_sleeping, NULL);
	for (int step = 1; step <= 2; step++) {
		await_reply(step);
		set_policy(step == 1 ? ALWAYS : WHILE_MAPPED);
		requests = step;
	}
	child_end_call(thread);
}

TEST_F(rdpmc, is_not_granted_by_a_software_event)
{
	set_policy(WHILE_MAPPED);
	event_init_source(&self->e, &source_page_faults);
	EXPECT_VALUE(open_readable(&self->e)->cap_user_rdpmc, 0,
		     "a software event has no cap_user_rdpmc");
	EXPECT_THAT(!has_access(), "a software event's mapping grants no access");
}

TEST_F(rdpmc, follows_sysfs)
{
	struct event earlier = self->e;

	set_policy(ALWAYS);
	EXPECT_THAT(has_access(), "rdpmc=2 grants access without an event");
	set_policy(WHILE_MAPPED);
	EXPECT_THAT(!has_access(), "rdpmc=1 revokes that");
	EXPECT_ERRNO(system_set(xasprintf("%s/rdpmc", target_pmu()->path), "%d", ALWAYS + 1),
		     EINVAL, "rdpmc is 0, 1 or 2");
	open_readable(&earlier);
	set_policy(NEVER);
	EXPECT_VALUE(open_readable(&self->e)->cap_user_rdpmc, 0, "rdpmc=0 clears cap_user_rdpmc");
	EXPECT_THAT(!has_access(), "rdpmc=0 denies access to a mapped event");
}

static void expect_policy(struct event e, enum policy policy)
{
	long seen;

	ASSERT_OK(pmu_file_read_number(&seen, "%s/rdpmc", target_pmu()->path));
	EXPECT_VALUE(seen, policy, "rdpmc reads back");
	EXPECT_VALUE(has_access(), policy == ALWAYS, "only rdpmc=2 needs no event");
	EXPECT_VALUE(!!open_readable(&e)->index, policy != NEVER, "only rdpmc=0 hides the index");
	EXPECT_VALUE(has_access(), policy != NEVER, "only rdpmc=0 denies a mapped event");
	event_close(&e);
}

TEST_F(rdpmc, follows_each_change_of_sysfs)
{
	/* Each policy comes after each one. */
	static const enum policy walk[] = { NEVER,	  NEVER,  WHILE_MAPPED, WHILE_MAPPED,
					    ALWAYS,	  ALWAYS, NEVER,	ALWAYS,
					    WHILE_MAPPED, NEVER,  WHILE_MAPPED };
	char *path = xasprintf("%s/rdpmc", target_pmu()->path);

	for (size_t i = 0; i < ARRAY_SIZE(walk); i++) {
		ASSERT_OK(system_set(path, "%d", walk[i]));
		expect_policy(self->e, walk[i]);
	}
	EXPECT_ERRNO(system_write(path, "on"), EINVAL, "rdpmc is a number");
	EXPECT_ERRNO(system_write(path, "-1"), EINVAL, "rdpmc has no sign");
	EXPECT_ERRNO(system_write(path, "3"), EINVAL, "rdpmc is 0, 1 or 2");
	expect_policy(self->e, WHILE_MAPPED);
}

static void write_each_policy(void *path)
{
	static const char *const texts[] = { "0", "1", "2" };

	for (size_t i = 0; i < 4 * ARRAY_SIZE(texts); i++)
		ASSERT_OK(system_write(path, texts[i % ARRAY_SIZE(texts)]));
}

/* perf/x86: Serialize set_attr_rdpmc() */
TEST_F(rdpmc, survives_concurrent_writes)
{
	char *path = xasprintf("%s/rdpmc", target_pmu()->path);
	struct child *child = child_start();

	ASSERT_OK(system_set(path, "%d", WHILE_MAPPED));
	move_to_cpu(child->pid, target_other_cpu());
	child_begin_call(child, write_each_policy, path);
	write_each_policy(path);
	child_end_call(child);
	for (enum policy policy = NEVER; policy <= ALWAYS; policy++) {
		set_policy(policy);
		expect_policy(self->e, policy);
	}
}

TEST_F(rdpmc, event_without_access_grants_none)
{
	struct event denied = self->e;

	set_policy(NEVER);
	open_readable(&denied);
	set_policy(WHILE_MAPPED);
	EXPECT_THAT(!has_access(), "an event that was opened at rdpmc=0 grants no access");
	open_readable(&self->e);
	event_close(&denied);
	EXPECT_THAT(has_access(), "its munmap() revokes none");
}

static void count_on_every_counter(void *unused)
{
	unsigned int capacity = source_capacity(&source_branches);
	struct event members[MAX_COUNTERS];

	group_init_source(members, capacity, &source_branches);
	group_open(members, capacity);
	ASSERT_OK(event_enable(members));
	source_work(&source_branches, 1);
	while (capacity)
		event_close(&members[--capacity]);
}

TEST_F(rdpmc, leaks_no_other_tasks_count)
{
	unsigned int capacity = source_capacity(&source_branches), own, nonzero = 0;
	struct child *child = child_start();
	uint64_t raw;

	source_use(&source_cycles);
	require_result(source_probe_unshared(&source_cycles));
	set_policy(WHILE_MAPPED);
	own = open_readable(&self->e)->index;
	child_call(child, count_on_every_counter, NULL);
	/* A big core has more than CPUID lists. */
	for (unsigned int index = 1; index <= MAX(arch_counters(), capacity); index++)
		nonzero += index != own && can_read(index, &raw) && raw;
	/* Those beyond the capacity are in use. */
	EXPECT_VALUE(nonzero, between(0, saturating_sub(arch_counters(), capacity)),
		     "unused counters are cleared for a task that has access");
}

static void count_on_fixed_counter(void *n)
{
	struct event e;

	event_init_source(&e, &source_instructions);
	make_raw(&e, fixed_codes[(uintptr_t)n]);
	open_enabled(&e);
	source_work(&source_instructions, 1);
	event_close(&e);
}

TEST_F(rdpmc, leaks_no_fixed_counter)
{
	struct child *child = child_start();

	need_fixed_counters(1);
	require_result(source_probe_unshared(&source_instructions));
	set_policy(WHILE_MAPPED);
	event_init_source(&self->e, &source_branches);
	open_readable(&self->e);
	for (uintptr_t n = 0; n < known_fixed_counters(); n++) {
		uint64_t raw = 1;

		if (watchdog_may_hold(n))
			continue;
		child_call(child, count_on_fixed_counter, (void *)n);
		EXPECT_THAT(can_read(FIXED_COUNTER(n), &raw),
			    "mmap() grants access to each counter");
		EXPECT_VALUE(raw, 0,
			     "an unused fixed counter is cleared for a task that has access");
	}
}

/* The last of them to stop leaves their shared control register at 0. */
TEST_F(rdpmc, unused_fixed_counter_stands_still)
{
	uint64_t before = 0, after = 0;
	unsigned int index;

	need_fixed_counters(1);
	stop_watchdog_if_intrusive();
	require_result(source_probe_unshared(&source_instructions));
	set_policy(WHILE_MAPPED);
	index = open_readable(&self->e)->index;
	ASSERT_OK(event_disable(&self->e));
	EXPECT_THAT(can_read(index, &before), "mmap() grants access while the event is disabled");
	source_work(&source_instructions, 1);
	can_read(index, &after);
	/* A context switch clears it. */
	EXPECT_VALUE(after, after ? before : 0, "a disabled event's counter stands still");
}

/* A CPU's events stay on their counters through the context switch that clears the others. */
TEST_F(rdpmc, clears_no_counter_in_use)
{
	struct child *child = child_start();
	struct event events[3];
	u64 begin;

	source_need_cpu_wide(&source_branches);
	source_need_events(&source_branches, ARRAY_SIZE(events));
	set_policy(WHILE_MAPPED);
	open_readable(&self->e);
	ASSERT_OK(event_disable(&self->e));
	begin = clock_ns(CLOCK_MONOTONIC);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		event_init_source(&events[i], &source_branches);
		events[i].attr.disabled = 0;
		ASSERT_OK(event_open_with_cpu(&events[i], target_cpu()));
	}
	for (size_t i = 1; i < ARRAY_SIZE(events); i++) {
		struct event *last = &events[ARRAY_SIZE(events) - 1];

		/* Its counter becomes dirty, though it is in use again. */
		ASSERT_OK(event_disable(last));
		ASSERT_OK(event_enable(last));
		event_close(&events[i - 1]);
		child_work(child, &source_branches, 1);
		ASSERT_OK(event_read(last));
		EXPECT_RESULT(last, value,
			      between(i * source_branches.per_unit,
				      (clock_ns(CLOCK_MONOTONIC) - begin) * MAX_CYCLES_PER_NS),
			      "a counter in use is not cleared");
	}
}

TEST_F(rdpmc, another_clock_has_no_time_zero)
{
	event_use_clock(&self->e, CLOCK_MONOTONIC);
	EXPECT_VALUE(open_readable(&self->e)->cap_user_time_zero, 0,
		     "time_zero converts the TSC to the perf clock alone");
}

TEST_F(rdpmc, another_clock_keeps_time_offset)
{
	struct event *e = &self->e, plain = *e;
	u64 before, user;

	if (!open_readable(&plain)->cap_user_time || !index_of(&plain))
		case_skip("no cap_user_time: user space cannot read the perf clock");
	event_close(&plain);
	event_use_clock(e, CLOCK_MONOTONIC);
	EXPECT_VALUE(open_readable(e)->cap_user_time, 1, "use_clockid keeps cap_user_time");
	source_work(&source_instructions, 1);
	before = read_mark(e).enabled;
	ASSERT_OK(event_read_user(e));
	user = e->result.enabled;
	ASSERT_OK(event_read(e));
	EXPECT_VALUE(user,
		     between(before - clock_drift(before), e->result.enabled + clock_drift(user)),
		     "time_offset is by the perf clock, whichever the records have");
}

TEST_HARNESS_MAIN
