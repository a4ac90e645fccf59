// SPDX-License-Identifier: GPL-2.0
/* Each event in a PMU's sysfs events directory can be encoded, and those of a core PMU open. */
#include "lib/source/named.h"
#include "lib/test.h"

#define ARM_SW_INCR 0x00
#define ARM_CHAIN 0x1e

static bool needs_parameter(const struct event_entry *entry)
{
	return strchr(entry->description, '?');
}

/* Intel's driver hides the formats of a kind of core that had no CPU online at boot. */
static bool has_no_cpu(const struct event_entry *entry)
{
	return entry->pmu->core && !cpu_mask_count(&entry->pmu->cpus);
}

static void expect_encodes(const struct event_entry *entry, void *seen)
{
	struct event_error error = { 0 };
	bool encodes;

	if (needs_parameter(entry) || has_no_cpu(entry))
		return;
	*(bool *)seen = true;
	encodes = case_event(entry->name, &error);
	EXPECT_THAT(encodes, "a sysfs event fits its PMU's format fields (%s)", error.message);
}

TEST(each_encodes)
{
	bool seen = false;

	event_names_visit(case_names(), EVENT_SYSFS, expect_encodes, &seen);
	if (!seen)
		case_skip("no PMU advertises an event in sysfs");
}

/* On Intel, topdown events need slots as group leader, and some load events mem-loads-aux. */
static bool opens_with_required_leader(struct named_event *e)
{
	static const char *const leaders[] = { "slots", "mem-loads-aux" };
	bool opens = false;

	for (size_t i = 0; i < ARRAY_SIZE(leaders) && !opens; i++) {
		char *name = xasprintf("%s/%s/", target_pmu()->name, leaders[i]);
		struct named_event *leader = case_event(name, NULL);

		if (leader && !named_event_open(leader, 0, -1, -1, NULL)) {
			opens = !named_event_open(e, 0, -1, leader->event.fd, NULL);
			event_close(&leader->event);
		}
		free(name);
	}
	return opens;
}

/* Whether @error means that a hypervisor's Intel PMU lacks what the event needs. */
static bool is_withheld(const struct event_entry *entry, int error)
{
	/* With SMT, sysfs lists events with AnyThread even below version 3, which brought it. */
	if (error == EINVAL)
		return strstr(entry->description, "any=1") && arch_perfmon_version() < 3;
	/* An extra MSR is missing. */
	return error == ENXIO;
}

static void expect_opens(const struct event_entry *entry, void *seen)
{
	struct event_error error = { 0 };
	struct named_event *e;
	bool opens;

	if (entry->pmu != target_pmu() || needs_parameter(entry))
		return;
	/* each_encodes reports an event that does not encode. */
	e = case_event(entry->name, NULL);
	if (!e)
		return;
	opens = !named_event_open(e, 0, -1, -1, &error);
	if (!opens && (errno == EACCES || errno == EPERM || is_withheld(entry, errno)))
		return;
	*(bool *)seen = true;
	opens = opens || opens_with_required_leader(e);
	EXPECT_THAT(opens, "a sysfs event opens (%s)", error.message);
	event_close(&e->event);
}

TEST(each_of_a_core_pmu_opens)
{
	bool seen = false;

	REQUIRE(hardware);
	event_names_visit(case_names(), EVENT_SYSFS, expect_opens, &seen);
	if (!seen)
		case_skip("the core PMU advertises no event that this user may open");
}

/* SW_INCR counts writes to a register that traps, and CHAIN the overflows of another counter. */
static void expect_usable(const struct event_entry *entry, void *seen)
{
	struct named_event *e;

	if (entry->pmu != target_pmu())
		return;
	e = case_event(entry->name, NULL);
	if (!e)
		return;
	*(bool *)seen = true;
	EXPECT_THAT(e->event.attr.config != ARM_SW_INCR && e->event.attr.config != ARM_CHAIN,
		    "sysfs lists no event that user space cannot make count (%s)", entry->name);
}

TEST(each_of_an_arm_pmu_is_usable)
{
	bool seen = false;

	REQUIRE(hardware);
	target_need_arm_pmu();
	event_names_visit(case_names(), EVENT_SYSFS, expect_usable, &seen);
	if (!seen)
		case_skip("the core PMU advertises no event");
}

TEST_HARNESS_MAIN
