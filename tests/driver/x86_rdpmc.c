// SPDX-License-Identifier: GPL-2.0
/* CR4.PCE lets a process execute RDPMC while it has an event mapped, or as sysfs says. */
#include "lib/test.h"
#include "pmu/file.h"
#include "pmu/user_read.h"
#include "tests/common/user_access.h"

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

	if (pmu_file_read_number(&current, "%s", path) || current != policy)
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
	set_policy(ALWAYS);
	EXPECT_THAT(has_access(), "rdpmc=2 grants access without an event");
	set_policy(NEVER);
	EXPECT_VALUE(open_readable(&self->e)->cap_user_rdpmc, 0, "rdpmc=0 clears cap_user_rdpmc");
	EXPECT_THAT(!has_access(), "rdpmc=0 denies access to a mapped event");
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

	set_policy(WHILE_MAPPED);
	own = open_readable(&self->e)->index;
	child_call(child, count_on_every_counter, NULL);
	for (unsigned int index = 1; index <= arch_counters(); index++)
		nonzero += index != own && can_read(index, &raw) && raw;
	/* Those beyond the capacity are in use. */
	EXPECT_VALUE(nonzero, between(0, saturating_sub(arch_counters(), capacity)),
		     "unused counters are cleared for a task that has access");
}

TEST_HARNESS_MAIN
