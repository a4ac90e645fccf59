// SPDX-License-Identifier: GPL-2.0
/* The generic events and sysfs's formats have the encodings of Intel's and AMD's manuals. */
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/caps.h"
#include "tests/common/x86.h"

#define COMMON_FORMATS 5
#define SKYLAKE_LBR_DEPTH 32

FIXTURE(events)
{
	struct event e;
};

FIXTURE_SETUP(events)
{
	event_init_source(&self->e, &source_branches);
	need_intel_or_zen();
}

FIXTURE_TEARDOWN(events)
{
}

TEST_F(events, generic_ones_have_their_codes)
{
	/* In the order of CPUID's bits. Linux lists the third under a name of its own choice. */
	static const struct {
		const char *name;
		u64 intel, zen;
	} rows[] = {
		{ "cpu-cycles", 0x003c, 0x0076 },
		{ "instructions", 0x00c0, 0x00c0 },
		{ "bus-cycles", 0x013c },
		{ "cache-references", 0x4f2e, 0xff60 },
		{ "cache-misses", 0x412e, 0x0964 },
		{ "branch-instructions", 0x00c4, 0x00c2 },
		{ "branch-misses", 0x00c5, 0x00c3 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		bool intel = arch_perfmon_version();
		bool has = intel ? cpuid_architectural_events() >> i & 1 : rows[i].zen;

		/* The driver replaces the one that Nehalem marks absent. */
		if (intel && !has && pmu_model_is("nehalem"))
			continue;
		if (EXPECT_VALUE(is_listed(rows[i].name), has,
				 "sysfs lists %s exactly if the CPU has it", rows[i].name) &&
		    has)
			EXPECT_VALUE(listed_attr(rows[i].name)->config,
				     intel ? rows[i].intel : rows[i].zen,
				     "%s has the manual's code", rows[i].name);
	}
}

TEST_F(events, formats_are_the_event_select_registers)
{
	static const char *const rows[][2] = {
		{ "edge", "config:18" },
		{ "inv", "config:23" },
		{ "cmask", "config:24-31" },
		/* A wider one has more ranges after these. */
		{ "event", "config:0-7" },
		{ "umask", "config:8-15" },
		/* Only some of Intel's cores have the rest. */
		{ "pc", "config:19" },
		{ "any", "config:21" },
		{ "offcore_rsp", "config1:0-63" },
		{ "ldlat", "config1:0-15" },
		{ "frontend", "config1:0-23" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		char text[64];

		if (i >= COMMON_FORMATS && (!pmu_model_is("skylake") || cpuid_has_hypervisor()) &&
		    !pmu_file_exists("%s/format/%s", target_pmu()->path, rows[i][0]))
			continue;
		ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/format/%s", target_pmu()->path,
					rows[i][0]));
		text[strcspn(text, ",")] = '\0';
		EXPECT_VALUE(text, rows[i][1], "format/%s has the manual's bits", rows[i][0]);
	}
}

/* The cases for these features skip without them, so a driver that loses one must fail here. */
TEST_F(events, bare_metal_has_its_features)
{
	const struct perf_event_mmap_page *page = open_readable(&self->e);
	char clock[32];

	if (cpuid_has_hypervisor())
		case_skip("a hypervisor may withhold any of these features");
	if (pmu_model_is("skylake")) {
		EXPECT_VALUE(pmu_capability("max_precise"), 3, "Skylake has PEBS, with PREC_DIST");
		EXPECT_VALUE(pmu_capability("branches"), SKYLAKE_LBR_DEPTH, "Skylake has an LBR");
		EXPECT_THAT(is_listed("mem-loads") && is_listed("mem-stores"),
			    "with PEBS, sysfs lists the memory events");
		EXPECT_THAT(is_listed("topdown-total-slots"), "Skylake has topdown events");
	}
	if (pmu_model_is("sapphire_rapids"))
		EXPECT_THAT(is_listed("slots") && is_listed("topdown-retiring") &&
				    is_listed("topdown-heavy-ops"),
			    "Sapphire Rapids has two levels of topdown metrics");
	if (arch_perfmon_version() >= 2)
		EXPECT_THAT(pmu_file_exists("%s/freeze_on_smi", target_pmu()->path) &&
				    is_listed("ref-cycles"),
			    "Intel's PMU has freeze_on_smi and ref-cycles");
	if (pmu_file_read(clock, sizeof(clock),
			  "/sys/devices/system/clocksource/clocksource0/current_clocksource"))
		*clock = '\0';
	EXPECT_THAT(strcmp(clock, "tsc") != 0 || (page->cap_user_time && page->cap_user_time_zero),
		    "with the TSC as the clock, the user page converts it");
}

TEST_F(events, total_slots_follow_smt)
{
	long smt;

	if (!is_listed("topdown-total-slots") || !pmu_model_is("skylake"))
		case_skip("needs Skylake's topdown events");
	if (pmu_file_read_number(&smt, "/sys/devices/system/cpu/smt/active"))
		smt = 0;
	EXPECT_VALUE(listed_attr("topdown-total-slots")->config, 0x3c | (smt ? EVTSEL_ANY : 0),
		     "the slots are of both threads exactly if a core has two");
}

/* perf/x86/amd/core: Update and fix stalled-cycles-* events for Zen 2 and later */
TEST_F(events, zen_has_its_own_tables)
{
	if (!cpuid_is_zen())
		case_skip("needs AMD's Zen");
	self->e.attr.type = PERF_TYPE_HW_CACHE;
	self->e.attr.config = CACHE_EVENT(LL, READ, ACCESS);
	EXPECT_ERRNO(event_open(&self->e), ENOENT, "Zen's last-level cache has a PMU of its own");
	if (!cpuid_is_zen1() &&
	    EXPECT_VALUE(listed_attr("stalled-cycles-frontend")->config, 0xa9,
			 "from Zen 2 on, the front end stalls when the op queue is empty"))
		EXPECT_THAT(!is_listed("stalled-cycles-backend"),
			    "and no event has the back end's stalls");
}

/* Unlike the offcore registers, these have no twin. */
TEST_F(events, extra_register_has_one_value)
{
	/* MEM_TRANS_RETIRED.LOAD_LATENCY and FRONTEND_RETIRED. */
	static const u64 codes[] = { 0x01cd, 0x01c6 };

	if (!pmu_model_is("skylake") && !pmu_model_is("sapphire_rapids"))
		case_skip("needs Skylake or Sapphire Rapids");
	for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
		struct event leader = self->e, sibling;

		make_raw(&leader, codes[i]);
		leader.attr.config1 = 1ULL << 32;
		EXPECT_ERRNO(event_open(&leader), EINVAL, "event %#llx has reserved bits",
			     codes[i]);
		leader.attr.config1 = 0x11;
		open_with_extra_register(&leader);
		sibling = leader;
		sibling.attr.disabled = 0;
		EXPECT_ERRNO(event_open_with_group(&sibling, leader.fd), 0,
			     "two of event %#llx share their register", codes[i]);
		sibling.attr.config1 = 0x12;
		EXPECT_ERRNO(event_open_with_group(&sibling, leader.fd), EINVAL,
			     "the register of event %#llx has one value", codes[i]);
	}
}

TEST_F(events, cache_table_has_gaps)
{
	unsigned int opened = 0, absent = 0;

	make_cache_event(&self->e, CACHE_EVENT(L1I, WRITE, ACCESS));
	EXPECT_ERRNO(event_open(&self->e), EINVAL, "the instruction cache is never written");
	for (u64 cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++) {
		for (u64 op = 0; op < PERF_COUNT_HW_CACHE_OP_MAX; op++) {
			make_cache_event(&self->e, cache | op << 8);
			if (event_open(&self->e))
				absent += errno == ENOENT;
			else
				opened++;
			event_close(&self->e);
		}
	}
	if (!opened)
		case_skip("the driver has no cache events for this model");
	EXPECT_VALUE(absent, at_least(1), "a cache event that the CPU lacks is ENOENT");
}

/* From Golden Cove on, it is an event of its own. */
TEST_F(events, branch_loads_are_branches)
{
	if ((arch_perfmon_version() > 4 && !core_is(ALDER_LAKE_SMALL)) || core_is(GOLDEN_COVE) ||
	    pmu_model_is("sapphire_rapids") || pmu_model_is("granite_rapids"))
		case_skip("needs a core on which branch-loads are the retired branches");
	make_cache_event(&self->e, CACHE_EVENT(BPU, READ, ACCESS));
	self->e.attr.disabled = 0;
	if (event_open(&self->e) && errno == ENOENT)
		case_skip("the driver has no cache events for this model");
	source_work(&source_branches, 2);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 2, "a cache event counts with its table's code");
}

TEST_F(events, common_cache_events_exist)
{
	static const struct {
		unsigned int cores;
		u64 config;
		int error;
	} rows[] = {
		{ INTEL_CORES | ZEN, CACHE_EVENT(L1D, READ, ACCESS) },
		{ INTEL_CORES | ZEN, CACHE_EVENT(L1I, READ, MISS) },
		{ INTEL_CORES | ZEN, CACHE_EVENT(DTLB, READ, MISS) },
		{ INTEL_CORES | ZEN, CACHE_EVENT(ITLB, READ, MISS) },
		{ INTEL_CORES | ZEN, CACHE_EVENT(BPU, READ, ACCESS) },
		{ INTEL_CORES, CACHE_EVENT(L1D, WRITE, ACCESS) },
		{ ZEN, CACHE_EVENT(L1D, PREFETCH, ACCESS) },
		{ ZEN | ALDER_LAKE_SMALL, CACHE_EVENT(L1I, READ, ACCESS) },
		{ SKYLAKE | GOLDEN_COVE, CACHE_EVENT(L1I, READ, ACCESS), ENOENT },
		{ SKYLAKE | ZEN, CACHE_EVENT(ITLB, READ, ACCESS) },
		{ GOLDEN_COVE | ALDER_LAKE_SMALL, CACHE_EVENT(ITLB, READ, ACCESS), EINVAL },
	};

	if (!core_is(INTEL_CORES | ZEN))
		case_skip("needs Skylake, Sapphire Rapids, Alder Lake or Zen");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (!core_is(rows[i].cores))
			continue;
		make_cache_event(&self->e, rows[i].config);
		EXPECT_ERRNO(event_open(&self->e), rows[i].error,
			     "cache event %#llx opens exactly if the core has it", rows[i].config);
		event_close(&self->e);
	}
}

TEST_F(events, misses_are_not_accesses)
{
	make_cache_event(&self->e, CACHE_EVENT(BPU, READ, MISS));
	self->e.attr.disabled = 0;
	if (event_open(&self->e) && errno == ENOENT)
		case_skip("the driver has no cache events for this model");
	source_work(&source_branches, 2);
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, value, between(0, source_branches.per_unit),
		      "a loop's branch is mostly predicted");
}

TEST_F(events, last_level_cache_takes_offcore_registers)
{
	static const u64 configs[] = { CACHE_EVENT(LL, READ, ACCESS), CACHE_EVENT(LL, READ, MISS),
				       CACHE_EVENT(LL, WRITE, ACCESS) };
	struct event members[ARRAY_SIZE(configs)];

	if (!pmu_model_is("skylake") && !pmu_model_is("sapphire_rapids"))
		case_skip("needs Skylake or Sapphire Rapids");
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		members[i] = self->e;
		make_cache_event(&members[i], configs[i]);
	}
	open_with_extra_register(members);
	members[1].attr.disabled = members[2].attr.disabled = 0;
	EXPECT_ERRNO(event_open_with_group(&members[1], members->fd), 0,
		     "two LLC events take one register each");
	EXPECT_ERRNO(event_open_with_group(&members[2], members->fd), EINVAL,
		     "a third LLC event has no register");
}

/* No core retires 15 of the loop's instructions in a cycle, so this counts each one. */
TEST_F(events, inv_and_cmask_reach_the_counter)
{
	make_raw(&self->e, INSTRUCTIONS_CODE | EVTSEL_INV | EVTSEL_CMASK(15));
	expect_to_count_cycles(&self->e, "fewer than 15 instructions retire in each cycle");
}

TEST_F(events, pmc_width_is_the_counters)
{
	EXPECT_VALUE(open_readable(&self->e)->pmc_width, cpuid_counter_width(),
		     "pmc_width is what CPUID says");
}

/* On Intel, branches with a period of 1 mean BTS, which takes no counter. */
TEST_F(events, bts_is_chosen_at_the_open)
{
	struct event *e = &self->e;

	need_fixed_counters(1);
	e->attr.sample_period = SEC;
	ASSERT_OK(event_open(e));
	EXPECT_ERRNO(event_set_period(e, 1), EINVAL, "a new period cannot turn an event into BTS");
	REQUIRE(kernel_counting);
	e->attr.sample_period = 1;
	e->attr.exclude_kernel = 0;
	EXPECT_THAT(event_open(e) && (errno == EOPNOTSUPP || errno == EINVAL),
		    "BTS does not trace the kernel");
}

TEST_F(events, bts_needs_the_debug_store)
{
	need_fixed_counters(1);
	if (cpuid_has_debug_store())
		case_skip("needs a CPU without the debug store");
	self->e.attr.sample_period = 1;
	EXPECT_THAT(event_open(&self->e) && (errno == EOPNOTSUPP || errno == EINVAL),
		    "BTS is refused where it has no buffer");
}

TEST_F(events, load_latency_needs_its_auxiliary_event)
{
	struct event aux = self->e, other = self->e, *loads = &self->e;

	if (!is_listed("mem-loads-aux"))
		case_skip("sysfs does not list mem-loads-aux");
	make_raw(&aux, listed_attr("mem-loads-aux")->config);
	/* Without PEBS, sysfs leaves it out. */
	make_raw(loads, LOAD_LATENCY_CODE);
	loads->attr.sample_period = SEC;
	open_with_extra_register(loads);
	loads->attr.sample_type = PERF_SAMPLE_DATA_SRC;
	EXPECT_ERRNO(event_open(loads), ENODATA, "a load's data source needs mem-loads-aux");
	ASSERT_OK(event_open(&aux));
	EXPECT_ERRNO(event_open_with_group(loads, aux.fd), 0, "mem-loads-aux may lead mem-loads");
	ASSERT_OK(event_open(&other));
	EXPECT_ERRNO(event_open_with_group(loads, other.fd), ENODATA, "no other leader will do");
	aux.attr.disabled = 0;
	ASSERT_OK(event_open_with_group(&aux, other.fd));
	EXPECT_ERRNO(event_open_with_group(loads, other.fd), 0, "mem-loads-aux may be a sibling");
}

TEST_HARNESS_MAIN
