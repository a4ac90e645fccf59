// SPDX-License-Identifier: GPL-2.0
/* When the CPU of an uncore PMU goes offline, its events move to another CPU as they are. */
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/hotplug.h"
#include "tests/common/uncore.h"

#define SLEEP MSEC

FIXTURE(hotplug) {};

FIXTURE_SETUP(hotplug)
{
	REQUIRE(intrusive);
}

FIXTURE_TEARDOWN(hotplug)
{
}

/* Takes @cpu offline, and returns the CPU that serves @pmu in its place. */
static int migrate(const struct pmu *pmu, int cpu)
{
	struct cpu_mask before = uncore_cpumask(pmu), after;

	if (!pmu_file_exists("/sys/devices/system/cpu/cpu%d/online", cpu))
		case_skip("needs CONFIG_HOTPLUG_CPU, and a cpumask with a CPU that can go offline");
	move_to_cpu(0, cpu == target_cpu() ? target_other_cpu() : target_cpu());
	cpu_take_offline(cpu);
	after = uncore_cpumask(pmu);
	if (!EXPECT_THAT(!cpu_mask_has(&after, cpu), "an offline CPU leaves the cpumask"))
		case_stop();
	for_each_cpu_in(heir, &after)
		if (!cpu_mask_has(&before, heir))
			return heir;
	if (!strcmp(pmu->name, "test_uncore"))
		case_broken("no CPU took over a system-wide PMU");
	case_skip("needs an uncore PMU that two CPUs share");
}

static void read_after_sleep(struct event *e)
{
	work_sleep(SLEEP);
	ASSERT_OK(event_read(e));
}

TEST_F(hotplug, enabled_event_keeps_running)
{
	struct uncore uncore;
	struct event *e = &uncore.e, late;
	struct event_result mark;
	u64 elapsed;
	int heir;

	uncore_init_any(&uncore);
	late = *e;
	ASSERT_OK(event_open_with_cpu(e, uncore.cpu));
	elapsed = wall_ns();
	ASSERT_OK(event_enable(e));
	read_after_sleep(e);
	mark = e->result;
	heir = migrate(uncore.pmu, uncore.cpu);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, between(mark.value, ~0ULL >> 1), "migration keeps the count");
	mark = e->result;
	read_after_sleep(e);
	elapsed = wall_ns() - elapsed;
	EXPECT_RESULT(e, running, between(mark.running + 1, e->result.enabled),
		      "an enabled event runs on the new CPU");
	EXPECT_RESULT(e, enabled,
		      between(2 * (SLEEP - clock_drift(SLEEP)), elapsed + clock_drift(elapsed)),
		      "migration keeps time_enabled");
	EXPECT_ERRNO(event_open_with_cpu(&late, heir), 0, "new events open on the new CPU");
}

TEST_F(hotplug, disabled_event_stays_disabled)
{
	struct uncore uncore;
	struct event *e = &uncore.e;

	uncore_init_any(&uncore);
	ASSERT_OK(event_open_with_cpu(e, uncore.cpu));
	migrate(uncore.pmu, uncore.cpu);
	read_after_sleep(e);
	EXPECT_RESULT(e, enabled, 0, "migration does not enable a disabled event");
	ASSERT_OK(event_enable(e));
	read_after_sleep(e);
	EXPECT_RESULT(e, running, between(1, e->result.enabled),
		      "it can be enabled on the new CPU");
}

TEST_F(hotplug, group_moves_whole_and_back)
{
	struct event members[3];
	int cpu = event_init_test_uncore(members);
	const struct pmu *pmu = pmu_find(machine_pmus(), members->name);

	members[1] = members[0];
	members[1].attr.disabled = 0;
	event_init_dummy(&members[2]);
	for (int i = 0; i < 3; i++)
		ASSERT_OK(event_open_with_options(&members[i], -1, cpu, i ? members->fd : -1));
	ASSERT_OK(event_enable(members));
	test_pmu_count(1);
	for (int i = 0; i < 2; i++) {
		int heir = migrate(pmu, cpu);
		struct event_result mark = read_mark(&members[2]);
		struct cpu_mask mask;

		test_pmu_count(10);
		cpu_bring_online(cpu);
		test_pmu_count(100);
		read_each(members, 3);
		EXPECT_RESULT(&members[0], value, 111 + 110 * i, "a leader counts on");
		EXPECT_RESULT(&members[1], value, 111 + 110 * i, "a sibling counts on");
		EXPECT_RESULT(&members[2], running,
			      between(mark.running + 1, members[2].result.enabled),
			      "a software sibling moves with its leader");
		mask = uncore_cpumask(pmu);
		EXPECT_THAT(cpu_mask_count(&mask) == 1 && cpu_mask_has(&mask, heir),
			    "a CPU that comes back does not enter the cpumask");
		cpu = heir;
	}
	ASSERT_OK(event_disable(members));
	test_pmu_count(1000);
	ASSERT_OK(event_read(&members[1]));
	EXPECT_RESULT(&members[1], value, 221, "the leader still gates its sibling");
}

TEST_HARNESS_MAIN
