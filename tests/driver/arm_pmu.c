// SPDX-License-Identifier: GPL-2.0
/* Behaviour of the Arm PMUv3 driver beyond the generic perf ABI. */
#include "lib/test.h"
#include "pmu/file.h"
#include "pmu/user_read.h"
#include "tests/common/user_access.h"

#define INSTRUCTIONS_CODE 0x08
#define CHAIN_CODE 0x1e
#define THRESHOLD_SHIFT 5
#define CYCLE_COUNTER_INDEX 32
#define MIDR_MODEL_MASK 0xff00fff0
#define MIDR_OLYMPUS 0x4e000100
#define CPUS "/sys/devices/system/cpu"

FIXTURE(arm)
{
	struct event e;
};

FIXTURE_SETUP(arm)
{
	event_init_source(&self->e, &source_instructions);
	target_need_arm_pmu();
	self->e.attr.type = target_pmu()->type;
	self->e.attr.config = INSTRUCTIONS_CODE;
	self->e.attr.disabled = 0;
}

FIXTURE_TEARDOWN(arm)
{
}

static int try_open(struct event e, unsigned int type, u64 config)
{
	e.attr.type = type;
	e.attr.config = config;
	if (event_open(&e))
		return -1;
	event_close(&e);
	return 0;
}

TEST_F(arm, refusals)
{
	struct event e = self->e;
	char text[32];

	EXPECT_ERRNO(try_open(e, PERF_TYPE_RAW, INSTRUCTIONS_CODE), 0,
		     "PERF_TYPE_RAW accepts the PMU's event codes");

	for (u64 code = 0x3f; code <= 0x403f; code += 0x2000)
		EXPECT_ERRNO(try_open(e, PERF_TYPE_RAW, code), 0,
			     "a raw code opens even if unlisted");
	EXPECT_ERRNO(try_open(e, PERF_TYPE_HARDWARE, PERF_COUNT_HW_MAX), EINVAL,
		     "PERF_COUNT_HW_MAX is rejected");
	EXPECT_ERRNO(try_open(e, PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_MAX), EINVAL,
		     "PERF_COUNT_HW_CACHE_MAX is rejected");
	EXPECT_ERRNO(try_open(e, PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_OP_MAX << 8), EINVAL,
		     "PERF_COUNT_HW_CACHE_OP_MAX is rejected");
	EXPECT_ERRNO(try_open(e, PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_RESULT_MAX << 16), EINVAL,
		     "PERF_COUNT_HW_CACHE_RESULT_MAX is rejected");
	EXPECT_ERRNO(try_open(e, PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES), ENOENT,
		     "an unsupported generic event is rejected");
	EXPECT_ERRNO(try_open(e, PERF_TYPE_HW_CACHE,
			      PERF_COUNT_HW_CACHE_ITLB | PERF_COUNT_HW_CACHE_OP_WRITE << 8),
		     ENOENT, "an unsupported generic event is rejected");
	e.attr.exclude_idle = 1;
	EXPECT_ERRNO(event_open(&e), EOPNOTSUPP, "exclude_idle is not supported");

	e = self->e;
	if (pmu_file_read(text, sizeof(text), "%s/caps/threshold_max", target_pmu()->path) ||
	    strtoul(text, NULL, 0) >= 0xfff)
		return;
	e.attr.config1 = (strtoul(text, NULL, 0) + 1) << THRESHOLD_SHIFT;
	EXPECT_ERRNO(event_open(&e), EINVAL, "a threshold above threshold_max is rejected");
}

TEST_F(arm, generic_event_may_name_its_pmu)
{
	/* Extended type support predates the threshold format, so that file implies it. */
	if (!pmu_file_exists("%s/format/threshold", target_pmu()->path))
		case_skip("needs the driver of Linux 6.8");
	self->e.attr.config =
		(u64)self->e.attr.type << PERF_PMU_TYPE_SHIFT | PERF_COUNT_HW_INSTRUCTIONS;
	self->e.attr.type = PERF_TYPE_HARDWARE;
	ASSERT_OK(event_open(&self->e));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "a generic event counts with an extended PMU type");
}

/* Linux 6.1 opens it, and never schedules it. */
TEST_F(arm, chain_event_is_the_drivers_own)
{
	self->e.attr.config = CHAIN_CODE;
	if (event_open(&self->e)) {
		EXPECT_ERRNO(-1, EINVAL, "CHAIN alone is rejected");
		return;
	}
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, running, 0, "CHAIN alone is never scheduled");
}

TEST_F(arm, generic_events_are_those_that_sysfs_lists)
{
	static const char *const names[] = {
		[PERF_COUNT_HW_CACHE_REFERENCES] = "l1d_cache",
		[PERF_COUNT_HW_CACHE_MISSES] = "l1d_cache_refill",
		[PERF_COUNT_HW_BRANCH_MISSES] = "br_mis_pred",
		[PERF_COUNT_HW_BUS_CYCLES] = "bus_cycles",
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stall_frontend",
		[PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stall_backend",
	};

	if (machine_pmus()->cores > 1)
		case_skip("needs a machine with a single core PMU");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i])
			EXPECT_VALUE(!try_open(self->e, PERF_TYPE_HARDWARE, i),
				     pmu_file_exists("%s/events/%s", target_pmu()->path, names[i]),
				     "generic event %zu opens if and only if sysfs lists %s", i,
				     names[i]);
}

/* PMCR.E starts and stops all counters, so members agree even when they count the kernel. */
TEST_F(arm, group_has_no_skew)
{
	struct event members[2];
	struct record record;
	struct ring ring;

	REQUIRE(kernel_counting);
	group_init_source(members, 2, &source_instructions);
	event_init_sampler(members, &source_instructions, PERF_SAMPLE_READ);
	members->attr.read_format |= PERF_FORMAT_GROUP;
	members[0].attr.exclude_kernel = members[1].attr.exclude_kernel = 0;
	group_open(members, 2);
	ring_attach(&ring, members, RING_BYTES);
	ASSERT_OK(event_enable(members));
	work_until_record(members, &ring);
	leave_cpu();
	ASSERT_OK(event_disable(members));
	ASSERT_OK(event_read_group(members, 2));
	EXPECT_RESULT(members, value, around(members[1].result.value, MAX_ARM_SKEW),
		      "members start and stop together");
	ASSERT_RECORD(&ring, &record, SAMPLE, "the workload generates a sample");
	EXPECT_VALUE(values_of(members, &record.sample.read, 0).value,
		     around(values_of(members, &record.sample.read, 1).value, MAX_ARM_SKEW),
		     "the counters are stopped in the overflow handler");
}

TEST_F(arm, member_that_waits_for_exec_needs_a_counter)
{
	unsigned int capacity = source_capacity(&source_instructions), members = 1;
	struct event sibling = self->e;

	ASSERT_OK(event_open(&self->e));
	sibling.attr.disabled = sibling.attr.enable_on_exec = 1;
	while (members < MAX_COUNTERS && !event_open_with_group(&sibling, self->e.fd))
		members++;
	EXPECT_VALUE(members, between(capacity, CYCLE_COUNTER_INDEX),
		     "group validation counts enable_on_exec siblings");
}

TEST_F(arm, disabled_member_needs_no_counter)
{
	struct event sibling = self->e;

	ASSERT_OK(event_open(&self->e));
	sibling.attr.disabled = 1;
	for (int members = 1; members <= CYCLE_COUNTER_INDEX + 1; members++)
		if (!EXPECT_ERRNO(event_open_with_group(&sibling, self->e.fd), 0,
				  "group validation ignores disabled siblings"))
			break;
}

/* Two different events are very unlikely to give the same count for the loop. */
TEST_F(arm, all_bits_of_a_code_count)
{
	struct event other = self->e;

	other.attr.config |= 0x300;
	ASSERT_OK(event_open(&self->e));
	ASSERT_OK(event_open_with_group(&other, self->e.fd));
	ASSERT_OK(event_disable(&self->e));
	ASSERT_OK(event_reset_group(&self->e));
	overhead_restart();
	ASSERT_OK(event_enable(&self->e));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_disable(&self->e));
	ASSERT_OK(event_read(&self->e));
	ASSERT_OK(event_read(&other));
	EXPECT_NOISY_COUNT(&self->e, 1, "the architected code counts instructions");
	EXPECT_THAT(other.result.value != self->e.result.value,
		    "the upper bits of the event code select another event");
}

TEST_F(arm, counters_are_open_only_to_a_task_that_asks)
{
	struct event plain = self->e;
	struct child *child = child_start();
	uint64_t raw = 0;

	ASSERT_OK(sysctl_set("perf_user_access", 1));
	ASSERT_OK(event_open(&plain));
	EXPECT_THAT(!can_read(1, &raw), "no user access without the rdpmc bit");
	for (int round = 0; round < 2; round++) {
		unsigned int index = open_readable(&self->e)->index;

		EXPECT_THAT(can_read(index, &raw), "the rdpmc bit enables user access");
		EXPECT_THAT(!can_read_pmu_control(), "PMU control registers still trap");
		if (round) {
			ASSERT_OK(sysctl_set("perf_user_access", 0));
			EXPECT_THAT(!can_read(index, &raw),
				    "perf_user_access=0 revokes user access immediately");
		}
		event_close(&self->e);
		child_work(child, &source_instructions, 0);
		EXPECT_THAT(!can_read(index, &raw),
			    "closing the last rdpmc event revokes user access");
	}
}

/* Newer drivers do not use it where it runs on in WFI: with SMT, and on NVIDIA's Olympus. */
static bool may_avoid_cycle_counter(void)
{
	char text[64];

	if (!pmu_file_read(text, sizeof(text), CPUS "/cpu%d/topology/thread_siblings_list",
			   target_cpu()) &&
	    strpbrk(text, ",-"))
		return true;
	/* "off" or "forceoff": the siblings are offline. */
	if (!pmu_file_read(text, sizeof(text), CPUS "/smt/control") && strstr(text, "off"))
		return true;
	return !pmu_file_read(text, sizeof(text), CPUS "/cpu%d/regs/identification/midr_el1",
			      target_cpu()) &&
	       (strtoull(text, NULL, 0) & MIDR_MODEL_MASK) == MIDR_OLYMPUS;
}

TEST_F(arm, every_counter_is_used_and_none_leaks)
{
	unsigned int capacity = source_capacity(&source_instructions), counters = 0, own;
	struct event events[MAX_COUNTERS], cycles;
	uint64_t raw = 0;

	ASSERT_OK(sysctl_set("perf_user_access", 1));
	event_init_source(&cycles, &source_cycles);
	cycles.attr.disabled = 0;
	require_result(source_probe_unshared(&source_instructions));
	require_result(source_probe_unshared(&source_cycles));
	for (unsigned int i = 0; i <= capacity; i++) {
		events[i] = i < capacity ? self->e : cycles;
		ASSERT_OK(event_open(&events[i]));
	}
	source_work(&source_instructions, 1);
	for (unsigned int i = 0; i <= capacity; i++)
		event_close(&events[i]);

	own = open_readable(&self->e)->index;
	for (unsigned int index = 1; index < CYCLE_COUNTER_INDEX; index++) {
		if (!can_read(index, &raw))
			continue;
		counters++;
		if (index != own)
			EXPECT_VALUE(raw, 0, "unused counter %u is cleared for user access",
				     index - 1);
	}
	if (!nmi_watchdog_is_on() && can_read(CYCLE_COUNTER_INDEX, &raw))
		EXPECT_VALUE(raw, 0, "the unused cycle counter is cleared for user access");
	EXPECT_VALUE(capacity, between(counters, CYCLE_COUNTER_INDEX),
		     "every implemented counter can be allocated");
	if (!nmi_watchdog_is_on() && !may_avoid_cycle_counter())
		EXPECT_VALUE(open_readable(&cycles)->index, CYCLE_COUNTER_INDEX,
			     "cycles prefer the cycle counter");
}

TEST_F(arm, page_tells_the_width)
{
	struct event cycles;

	ASSERT_OK(sysctl_set("perf_user_access", 1));
	event_init_source(&cycles, &source_cycles);
	cycles.attr.disabled = 0;
	widen_counter(&cycles);
	EXPECT_VALUE(open_readable(&self->e)->pmc_width, 32, "pmc_width is 32 by default");
	/* Before PMUv3p5, only the cycle counter has 64 bits. */
	event_request_user_read(&cycles);
	if (may_avoid_cycle_counter() && event_open(&cycles) && errno == EOPNOTSUPP)
		return;
	event_close(&cycles);
	EXPECT_VALUE(open_readable(&cycles)->pmc_width, 64, "pmc_width is 64 with the long bit");
}

TEST_F(arm, page_tells_all_of_the_timer)
{
	const struct perf_event_mmap_page *page = open_readable(&self->e);

	EXPECT_VALUE(page->cap_user_time_zero, page->cap_user_time,
		     "cap_user_time implies cap_user_time_zero");
	EXPECT_VALUE(page->cap_user_time_short, page->cap_user_time,
		     "cap_user_time implies cap_user_time_short");
	if (page->cap_user_time)
		EXPECT_THAT(powerof2(page->time_mask + 1) && page->time_mask >> 32,
			    "time_mask is a contiguous mask of more than 32 bits");
}

/* The filter bits share a register with the event code. */
TEST_F(arm, code_does_not_reach_the_filter)
{
	self->e.attr.config |= 0xffff0000;
	ASSERT_OK(event_open(&self->e));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "config bits beyond format/event are ignored");
}

/* Documentation/arch/arm64/perf.rst. A guest's kernel is the host of its own tasks. */
TEST_F(arm, own_tasks_are_the_host)
{
	struct event events[2] = { self->e, self->e }, *host = events, *guest = events + 1;

	host->attr.exclude_guest = guest->attr.exclude_host = 1;
	host->attr.exclude_host = guest->attr.exclude_guest = 0;
	ASSERT_OK(event_open(host));
	ASSERT_OK(event_open(guest));
	source_work(&source_instructions, 1);
	read_each(events, 2);
	EXPECT_NOISY_COUNT(host, 1, "exclude_guest counts the host's user space");
	EXPECT_RESULT(guest, value, 0, "exclude_host does not count the host's user space");
}

TEST_HARNESS_MAIN
