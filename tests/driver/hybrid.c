// SPDX-License-Identifier: GPL-2.0
/* With several kinds of core, an event belongs to one PMU, and counts only on that PMU's CPUs. */
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/hotplug.h"
#include "tests/common/x86.h"

FIXTURE(hybrid)
{
	/* The same event, for the case's PMU and for another. */
	struct event own, other;
	const struct pmu *other_pmu;
	int other_cpu;
};

FIXTURE_SETUP(hybrid)
{
	const struct pmu_list *list = machine_pmus();

	event_init_source(&self->own, &source_instructions);
	self->own.attr.disabled = 0;
	for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++) {
		struct cpu_mask cpus = pmu->cpus;

		cpu_mask_intersect(&cpus, usable_cpus());
		if (!pmu->core || pmu == target_pmu() || !cpu_mask_count(&cpus))
			continue;
		self->other_cpu = cpu_mask_next(&cpus, -1);
		self->other_pmu = pmu;
		self->other = self->own;
		self->other.attr.type = PERF_TYPE_HARDWARE;
		self->other.attr.config = PERF_COUNT_HW_INSTRUCTIONS;
		pmu_bind_generic(list, pmu, &self->other.attr);
		return;
	}
	case_skip("needs two kinds of core in the affinity mask");
}

FIXTURE_TEARDOWN(hybrid)
{
}

TEST_F(hybrid, each_event_counts_on_its_own_cores)
{
	struct event *own = &self->own, *other = &self->other;
	struct event_result mark;

	ASSERT_OK(event_open(own));
	ASSERT_OK(event_open(other));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(other));
	EXPECT_RESULT(other, value, 0, "an event counts nothing on another kind of core");
	EXPECT_RESULT(other, running, 0, "time_running stands still on another kind of core");
	EXPECT_RESULT(other, enabled, at_least(1), "time_enabled advances on any kind of core");

	move_to_cpu(0, self->other_cpu);
	ASSERT_OK(event_read(own));
	EXPECT_NOISY_COUNT(own, 1, "an event keeps its count when its task leaves its cores");
	mark = own->result;
	source_work(&source_instructions, 2);
	ASSERT_OK(event_read(other));
	ASSERT_OK(event_read(own));
	EXPECT_NOISY_COUNT(other, 2, "an event starts when its task arrives on its cores");
	EXPECT_RESULT(own, value, mark.value, "an event stops when its task leaves its cores");
	EXPECT_RESULT(own, running, mark.running, "so does its time_running");
}

TEST_F(hybrid, cpu_must_be_one_of_the_pmus)
{
	EXPECT_ERRNO(event_open_with_options(&self->other, 0, target_cpu(), -1), ENOENT,
		     "an event cannot be bound to a CPU of another PMU");
	EXPECT_ERRNO(event_open_with_options(&self->other, 0, self->other_cpu, -1), 0,
		     "an event can be bound to a CPU of its PMU");
	self->other.attr.type = self->other_pmu->type;
	self->other.attr.config = 0;
	EXPECT_ERRNO(event_open_with_options(&self->other, 0, target_cpu(), -1), ENOENT,
		     "a raw event cannot be bound to a CPU of another PMU");
}

TEST_F(hybrid, cpu_wide_event_needs_a_cpu_of_its_pmu)
{
	struct event cache = self->own;

	target_need_x86_pmu();
	source_need_cpu_wide(&source_instructions);
	EXPECT_ERRNO(event_open_with_cpu(&self->own, self->other_cpu), ENOENT,
		     "a CPU-wide event cannot be on a CPU of another PMU");
	make_cache_event(&cache, CACHE_EVENT(L1D, READ, ACCESS));
	if (event_open_with_cpu(&cache, target_cpu()))
		case_skip("the driver has no cache events for this model");
	EXPECT_ERRNO(event_open_with_cpu(&cache, self->other_cpu), ENOENT,
		     "a cache event cannot be on a CPU of another PMU");
}

/* An event's PMU decides, and not the CPU that makes the call. */
TEST_F(hybrid, group_is_validated_for_its_own_cores)
{
	unsigned int members[2];

	target_need_x86_pmu();
	for (int away = 0; away < 2; away++) {
		struct event leader, sibling;

		event_init_source(&leader, &source_instructions);
		move_to_cpu(0, away ? self->other_cpu : target_cpu());
		ASSERT_OK(event_open(&leader));
		sibling = self->own;
		for (members[away] = 1; members[away] < MAX_COUNTERS; members[away]++)
			if (event_open_with_group(&sibling, leader.fd))
				break;
	}
	EXPECT_VALUE(members[1], members[0], "as many members fit from any kind of core");
}

TEST_F(hybrid, group_has_one_kind_of_core)
{
	struct event software;

	event_init_source(&software, &source_page_faults);
	ASSERT_OK(event_open(&self->own));
	EXPECT_ERRNO(event_open_with_group(&self->other, self->own.fd), EINVAL,
		     "a sibling cannot be of another core PMU than its leader");
	ASSERT_OK(event_open(&software));
	ASSERT_OK(event_open_with_group(&self->own, software.fd));
	EXPECT_ERRNO(event_open_with_group(&self->other, software.fd), EINVAL,
		     "a software leader cannot have siblings of two core PMUs");
}

TEST_F(hybrid, software_leader_takes_several_of_one_kind)
{
	struct event members[3];

	source_need_events(&source_instructions, 2);
	event_init_source(&members[0], &source_page_faults);
	members[1] = members[2] = self->own;
	group_open(members, ARRAY_SIZE(members));
	ASSERT_OK(event_enable(members));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&members[2]));
	EXPECT_NOISY_COUNT(&members[2], 1, "a software leader has siblings of one core PMU");
}

/* What perf did before there were two kinds of core must go on to mean the big one. */
TEST_F(hybrid, plain_types_mean_the_big_core)
{
	const struct pmu *big = pmu_find(machine_pmus(), "cpu_core");

	target_need_x86_pmu();
	if (!EXPECT_THAT(big, "a hybrid Intel CPU has cpu_core"))
		return;
	EXPECT_VALUE(big->type, PERF_TYPE_RAW, "cpu_core has PERF_TYPE_RAW");
	self->own.attr.config &= PERF_HW_EVENT_MASK;
	ASSERT_OK(event_open(&self->own));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&self->own));
	if (big == target_pmu())
		EXPECT_NOISY_COUNT(&self->own, 1, "an event without a PMU type is cpu_core's");
	else
		EXPECT_RESULT(&self->own, running, 0, "an event without a PMU type is cpu_core's");
}

TEST_F(hybrid, each_kind_lists_its_own_events)
{
	const struct named_event *retiring;
	const struct pmu *small;

	target_need_x86_pmu();
	small = self->other_pmu->type == PERF_TYPE_RAW ? target_pmu() : self->other_pmu;
	EXPECT_THAT(!pmu_file_exists("%s/events/slots", small->path), "a small core has no slots");
	EXPECT_THAT(!pmu_file_exists("%s/events/mem-loads-aux", small->path),
		    "a small core has no mem-loads-aux");
	retiring = must(case_event(xasprintf("%s/topdown-retiring/", small->name), NULL));
	EXPECT_THAT(retiring->event.attr.config & 0xff,
		    "a small core's topdown events are ordinary ones, with an event code");
}

TEST_F(hybrid, each_cpu_has_one_pmu)
{
	const struct pmu_list *list = machine_pmus();

	target_need_x86_pmu();
	for_each_cpu_in(cpu, &list->online) {
		unsigned int owners = 0;

		for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++)
			owners += pmu->core && cpu_mask_has(&pmu->cpus, cpu);
		EXPECT_VALUE(owners, 1, "CPU %d is in the cpus of one core PMU", cpu);
	}
}

static bool is_in_cpus(int cpu)
{
	char text[1024];
	struct cpu_mask cpus;

	ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/cpus", target_pmu()->path));
	ASSERT_OK(cpu_mask_parse(&cpus, text));
	return cpu_mask_has(&cpus, cpu);
}

/* Arm's PMUs list their offline CPUs too. */
TEST_F(hybrid, cpus_follow_hotplug)
{
	int cpu;

	target_need_x86_pmu();
	cpu = cpu_make_spare();
	cpu_take_offline(cpu);
	EXPECT_THAT(!is_in_cpus(cpu), "an offline CPU leaves its PMU's cpus");
	cpu_bring_online(cpu);
	EXPECT_THAT(is_in_cpus(cpu), "a CPU that comes online joins its PMU's cpus");
}

/* The first CPU that comes back sets the PMU up again. */
TEST_F(hybrid, pmu_outlasts_its_last_cpu)
{
	const struct cpu_mask *cpus = &self->other_pmu->cpus;
	struct event *early = &self->other, late = *early;
	char text[16];
	int capacity;

	target_need_x86_pmu();
	REQUIRE(intrusive);
	/* The boot CPU stays online. The case's run on that CPU's PMU does the rest. */
	if (cpu_mask_has(cpus, 0)) {
		EXPECT_THAT(!is_in_cpus(0), "the boot CPU has one PMU");
		return;
	}
	if (cpu_mask_count(cpus) > MAX_UNDOS)
		case_skip("needs a kind of core with no more than %d CPUs", MAX_UNDOS);
	move_to_cpu(0, self->other_cpu);
	capacity = ASSERT_OK(event_capacity(&late));
	move_to_cpu(0, target_cpu());
	ASSERT_OK(event_open(early));
	for_each_cpu_in(cpu, cpus)
		cpu_take_offline(cpu);
	ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/cpus", self->other_pmu->path));
	EXPECT_VALUE(text, "", "a PMU without a CPU lists none");
	EXPECT_THAT(event_open(&late), "a PMU without a CPU takes no event");
	cpu_bring_online(self->other_cpu);
	overhead_restart();
	move_to_cpu(0, self->other_cpu);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(early));
	EXPECT_NOISY_COUNT(early, 1, "an event counts once its PMU has a CPU again");
	event_close(early);
	EXPECT_VALUE(ASSERT_OK(event_capacity(&late)), capacity, "the PMU has its counters again");
}

TEST_HARNESS_MAIN
