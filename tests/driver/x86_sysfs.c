// SPDX-License-Identifier: GPL-2.0
/*
 * The PMU's directory has the files for what CPUID lists, and no others. The cases for a feature
 * skip without its file, so a driver that loses one must fail here.
 */
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>

#include "lib/case/limits.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/caps.h"
#include "tests/common/x86.h"

FIXTURE(sysfs) {};

FIXTURE_SETUP(sysfs)
{
	source_use(&source_instructions);
	need_intel_or_zen();
}

FIXTURE_TEARDOWN(sysfs)
{
}

static bool expect_file(const char *name, bool expected)
{
	return EXPECT_VALUE(pmu_file_exists("%s/%s", target_pmu()->path, name), expected,
			    "%s exists exactly if the core has that feature", name) &&
	       expected;
}

static void expect_text(const char *name, const char *expected)
{
	char text[64];

	if (!expect_file(name, true))
		return;
	ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/%s", target_pmu()->path, name));
	EXPECT_VALUE(text, expected, "%s describes this core", name);
}

TEST_F(sysfs, names_follow_cpuid)
{
	need_intel_core();
	expect_text("caps/pmu_name", core_is(SKYLAKE)	 ? "skylake" :
				     core_is(ALDER_LAKE) ? "alderlake_hybrid" :
							   "sapphire_rapids");
	EXPECT_VALUE(target_pmu()->name,
		     core_is(ALDER_LAKE_BIG)   ? "cpu_core" :
		     core_is(ALDER_LAKE_SMALL) ? "cpu_atom" :
						 "cpu",
		     "a CPU belongs to the PMU of its kind of core");
}

TEST_F(sysfs, formats_follow_cpuid)
{
	bool intel = arch_perfmon_version();

	expect_text("format/event", intel ? "config:0-7" : "config:0-7,32-35");
	expect_file("format/pc", intel);
	if (!intel || (arch_perfmon_version() >= 3 && !cpuid_deprecates_any_thread()))
		expect_file("format/any", intel);
	if (!core_is(INTEL_CORES))
		return;
	/* These cores have no UMASK2 and no EQ. */
	expect_text("format/umask", "config:8-15");
	expect_file("format/eq", false);
	expect_file("format/offcore_rsp", true);
	expect_file("format/ldlat", true);
	expect_file("format/frontend", !core_is(ALDER_LAKE_SMALL));
}

TEST_F(sysfs, absent_features_have_no_file)
{
	static const char *const of_tsx[] = { "format/in_tx", "format/in_tx_cp", "events/tx-start",
					      "events/cycles-t" };

	for (size_t i = 0; i < ARRAY_SIZE(of_tsx) && !cpuid_has_tsx(); i++)
		expect_file(of_tsx[i], false);
	if (!cpuid_has_tsx_force_abort())
		expect_file("allow_tsx_force_abort", false);
	if (core_is(INTEL_CORES | ZEN)) {
		expect_file("caps/branch_counter_nr", false);
		expect_file("caps/branch_counter_width", false);
	}
	if (core_is(GOLDEN_COVE | ALDER_LAKE_SMALL) && !cpuid_has_architectural_lbr())
		expect_file("caps/branches", false);
	else
		expect_file("caps/branches", pmu_capability("branches"));
	if (expect_file("caps/max_precise", true) && !cpuid_has_debug_store())
		EXPECT_VALUE(pmu_capability("max_precise"), 0, "PEBS needs the debug store");
	if (core_is(SKYLAKE | SAPPHIRE_RAPIDS) && !cpuid_has_debug_store()) {
		expect_file("events/mem-loads", false);
		expect_file("events/mem-stores", false);
	}
	expect_file("cpus", core_is(ALDER_LAKE) || strcmp(target_pmu()->name, "cpu") != 0);
}

TEST_F(sysfs, only_root_changes_the_settings)
{
	static const char *const names[] = { "rdpmc", "freeze_on_smi" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct stat status;

		if (i && arch_perfmon_version() < 2)
			continue;
		ASSERT_OK(stat(xasprintf("%s/%s", target_pmu()->path, names[i]), &status));
		EXPECT_VALUE(status.st_mode & 0622, 0600, "only root may write %s", names[i]);
	}
}

static glob_t files_in(const char *pattern)
{
	glob_t files;

	if (glob(xasprintf("%s/%s", target_pmu()->path, pattern), 0, NULL, &files))
		case_broken("the PMU's directory has no %s", pattern);
	return files;
}

TEST_F(sysfs, anyone_reads_the_descriptions)
{
	static const char *const patterns[] = { "events/*", "format/*", "caps/*" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		glob_t files = files_in(patterns[i]);

		for (char **path = files.gl_pathv; *path; path++) {
			struct stat status;

			ASSERT_OK(stat(*path, &status));
			EXPECT_VALUE(status.st_mode & 0777, 0444, "%s is read-only for all", *path);
		}
	}
}

static void expect_bytes(const char *name, const char *expected)
{
	int fd = ASSERT_OK(open(xasprintf("%s/%s", target_pmu()->path, name), O_RDONLY));
	char text[128] = "";

	EXPECT_VALUE(read(fd, text, sizeof(text) - 1), strlen(expected), "%s is one line", name);
	EXPECT_THAT(!strcmp(text, expected), "%s has no more than its value", name);
	close(fd);
}

TEST_F(sysfs, generic_events_have_no_empty_term)
{
	for (int i = 0; i < PERF_COUNT_HW_MAX; i++) {
		const char *name = generic_names[i], *terms;
		u64 config;

		if (!is_listed(name))
			continue;
		config = listed_attr(name)->config;
		/* Intel's older cores count stalls with inv and cmask. */
		if (config & (EVTSEL_INV | EVTSEL_CMASK(0xff)))
			continue;
		terms = xasprintf("event=0x%02llx", (config & 0xff) | (config >> 32) << 8);
		if (config & 0xff00)
			terms = xasprintf("%s,umask=0x%02llx", terms, config >> 8 & 0xff);
		expect_bytes(xasprintf("events/%s", name), xasprintf("%s\n", terms));
	}
	expect_bytes("caps/max_precise", xasprintf("%ld\n", pmu_capability("max_precise")));
}

/* Only a driver that has found PERF_METRICS checks the flags of slots. */
static bool driver_has_metrics(void)
{
	struct event e;

	event_init_source(&e, &source_instructions);
	make_raw(&e, SLOTS_CODE | EVTSEL_EDGE);
	return event_open(&e);
}

/* A hypervisor may withhold PEBS and the metrics. */
static bool may_be_hidden(const char *name)
{
	if (skip_prefix(name, "mem-"))
		return !core_is(ALDER_LAKE) && !pmu_capability("max_precise");
	return core_is(GOLDEN_COVE) && cpuid_has_hypervisor() && !driver_has_metrics();
}

TEST_F(sysfs, model_events_have_their_codes)
{
	static const struct {
		const char *name;
		u64 skylake, golden_cove, gracemont;
	} rows[] = {
		{ "mem-loads", 0x01cd, 0x01cd, 0x05d0 },
		{ "mem-stores", 0x82d0, 0x02cd, 0x06d0 },
		{ "mem-loads-aux", 0, 0x8203 },
		{ "slots", 0, SLOTS_CODE },
		{ "topdown-retiring", 0, 0x8000, 0x00c2 },
		{ "topdown-bad-spec", 0, 0x8100, 0x0073 },
		{ "topdown-fe-bound", 0, 0x8200, 0x0071 },
		{ "topdown-be-bound", 0, 0x8300, 0x0074 },
		{ "topdown-heavy-ops", 0, 0x8400 },
		{ "topdown-br-mispredict", 0, 0x8500 },
		{ "topdown-fetch-lat", 0, 0x8600 },
		{ "topdown-mem-bound", 0, 0x8700 },
		{ "topdown-total-slots", 0x003c },
		{ "topdown-slots-issued", 0x010e },
		{ "topdown-slots-retired", 0x02c2 },
		{ "topdown-fetch-bubbles", 0x019c },
		{ "topdown-recovery-bubbles", 0x010d | EVTSEL_CMASK(1) },
	};

	need_intel_core();
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const char *name = rows[i].name;
		u64 code = core_is(SKYLAKE)	? rows[i].skylake :
			   core_is(GOLDEN_COVE) ? rows[i].golden_cove :
						  rows[i].gracemont;

		if ((may_be_hidden(name) && !is_listed(name)) ||
		    !expect_file(xasprintf("events/%s", name), code))
			continue;
		EXPECT_VALUE(listed_attr(name)->config & ~EVTSEL_ANY, code,
			     "%s has the manual's code", name);
		EXPECT_VALUE(listed_attr(name)->config1, strcmp(name, "mem-loads") ? 0 : 3,
			     "only mem-loads has a latency threshold, the lowest");
	}
}

/* A core has four slots in a cycle, of which a thread gets half with SMT. */
TEST_F(sysfs, scales_follow_any_thread)
{
	u64 any;

	if (!core_is(SKYLAKE))
		case_skip("needs Skylake");
	any = listed_attr("topdown-total-slots")->config & EVTSEL_ANY;
	EXPECT_VALUE(listed_attr("topdown-recovery-bubbles")->config & EVTSEL_ANY, any,
		     "the slots and the bubbles are of the same threads");
	expect_text("events/topdown-total-slots.scale", any ? "2" : "4");
	expect_text("events/topdown-recovery-bubbles.scale", any ? "2" : "4");
}

/* perf/x86/amd/core: Define a proper ref-cycles event for Zen 4 and later */
TEST_F(sysfs, ref_cycles_come_with_zen4)
{
	if (cpuid_is_zen() && cpuid_family() == 0x17) {
		expect_file("events/ref-cycles", false);
		return;
	}
	if (!cpuid_has_perfmon_v2())
		case_skip("needs AMD's family 17h, or PerfMonV2");
	if (!is_listed("ref-cycles") && !can_inherit_sample_read())
		case_skip("the kernel has no ref-cycles for Zen 4");
	if (expect_file("events/ref-cycles", true))
		EXPECT_VALUE(listed_attr("ref-cycles")->config, 0x100000120,
			     "ref-cycles has the manual's code");
}

/* Without a core PMU each hardware case skips, so a driver that fails to load must fail here. */
TEST(core_pmu_exists_if_the_cpu_has_one)
{
	/* A hypervisor may list AMD's counters and yet ignore their MSRs. Our emulator does not. */
	bool trust_amd = !cpuid_has_hypervisor() || target_is_emulated;

	if (!cpuinfo_has("arch_perfmon") && !(trust_amd && cpuinfo_has("perfctr_core")))
		case_skip("needs Intel's architectural PMU, or AMD's without a hypervisor");
	if (!machine_pmus()->count)
		case_skip(NO_SYSFS);
	EXPECT_VALUE(machine_pmus()->cores, at_least(1),
		     "the driver registers the PMU that CPUID lists");
}

TEST_HARNESS_MAIN
