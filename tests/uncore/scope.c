// SPDX-License-Identifier: GPL-2.0
/* An uncore event belongs to no task or CPU. advertised/pmus has the rules of counting. */
#include "lib/fixture/cgroup.h"
#include "lib/test.h"
#include "tests/common/uncore.h"

TEST(runs_while_its_cpu_is_idle)
{
	struct uncore uncore;
	u64 elapsed;

	uncore_init_any(&uncore);
	ASSERT_OK(event_open_with_cpu(&uncore.e, uncore.cpu));
	elapsed = wall_ns();
	ASSERT_OK(event_enable(&uncore.e));
	work_sleep(MSEC);
	ASSERT_OK(event_read(&uncore.e));
	elapsed = wall_ns() - elapsed;
	EXPECT_RESULT(&uncore.e, enabled,
		      between(MSEC - clock_drift(MSEC), elapsed + clock_drift(elapsed)),
		      "an uncore event's time_enabled is wall time");
}

TEST(counts_the_same_from_every_cpu)
{
	struct event members[2];
	int home = event_init_test_uncore(members);
	u64 total = 0;

	members[1] = members[0];
	members[0].attr.read_format |= PERF_FORMAT_GROUP;
	members[1].attr.disabled = 0;
	ASSERT_OK(event_open_with_cpu(members, home));
	ASSERT_OK(event_open_with_options(&members[1], -1, home, members->fd));
	test_pmu_count(1);
	ASSERT_OK(event_enable(members));
	for_each_cpu_in(cpu, usable_cpus()) {
		move_to_cpu(0, cpu);
		test_pmu_count(10);
		total += 10;
		ASSERT_OK(event_read(&members[1]));
		EXPECT_RESULT(&members[1], value, total, "a read on any CPU of the scope is fresh");
		test_pmu_count(100);
		total += 100;
		ASSERT_OK(event_read_group(members, 2));
		EXPECT_RESULT(&members[0], value, total, "so is a read of the group");
		EXPECT_RESULT(&members[1], value, total, "so is a read of the group");
	}
}

TEST(has_one_cpu_in_its_cpumask)
{
	struct cpu_mask mask;
	struct event e;

	event_init_test_uncore(&e);
	mask = uncore_cpumask(pmu_find(machine_pmus(), e.name));
	EXPECT_VALUE(cpu_mask_count(&mask), 1, "a system-wide PMU has one CPU in its cpumask");
	cpu_mask_intersect(&mask, &machine_pmus()->online);
	EXPECT_VALUE(cpu_mask_count(&mask), 1, "that CPU is online");
}

/* The test PMU leaves these to the core. A real driver may come first, with its own errno. */
TEST(refusals)
{
	struct event good, e, leader;
	int cpu = event_init_test_uncore(&good);

	e = good;
	EXPECT_ERRNO(event_open(&e), EINVAL, "an uncore event has no task");
	EXPECT_ERRNO(event_open_with_options(&e, 0, cpu, -1), EINVAL,
		     "an uncore event has no task");
	e.attr.sample_period = 1;
	EXPECT_ERRNO(event_open_with_cpu(&e, cpu), EOPNOTSUPP, "sampling needs an interrupt");
	e = good;
	e.attr.exclude_kernel = 1;
	EXPECT_ERRNO(event_open_with_cpu(&e, cpu), EINVAL, "an uncore event excludes nothing");
	event_init_test_sampler(&leader, 0, 0);
	ASSERT_OK(event_open_with_cpu(&leader, cpu));
	EXPECT_ERRNO(event_open_with_options(&good, -1, cpu, leader.fd), EINVAL,
		     "a group has one PMU, besides software events");
}

TEST(has_no_cgroup)
{
	struct cgroup cgroup;
	struct event e;
	int cpu = event_init_test_uncore(&e);

	REQUIRE(cgroup);
	cgroup_make(&cgroup, NULL, "uncore");
	EXPECT_ERRNO(event_open_in_cgroup(&e, &cgroup, cpu, -1), EINVAL,
		     "an uncore event has no cgroup");
}

TEST_HARNESS_MAIN
