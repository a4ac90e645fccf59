// SPDX-License-Identifier: GPL-2.0
/* Discovery, on fake sysfs trees. */
#include "kselftest_harness.h"

#include "pmu/discover.h"
#include "utils/selftest/lib/machines.h"

#define DEVICES "bus/event_source/devices/"
#define ONLINE "devices/system/cpu/online"
#define HW PERF_TYPE_HARDWARE
#define OF_PMU(type, config) ((u64)(type) << PERF_PMU_TYPE_SHIFT | (config))

static struct pmu_list list;

FIXTURE(machine) {};

FIXTURE_SETUP(machine)
{
	machines_make();
}

FIXTURE_TEARDOWN(machine)
{
	pmu_list_free(&list);
	machines_remove();
}

/* Returns the errno, or 0. */
static int discover(const char *machine)
{
	pmu_list_free(&list);
	return pmu_discover(&list, machine_path(machine)) ? errno : 0;
}

static void change(const char *path, const char *text)
{
	FILE *file = must(fopen(machine_path(path), "we"));

	fprintf(file, "%s\n", text);
	fclose(file);
}

enum kind {
	CORE,
	UNCORE,
	OTHER
};

static bool has(const char *name, unsigned int type, enum kind kind, const char *cpus)
{
	const struct pmu *pmu = pmu_find(&list, name);
	struct cpu_mask mask;

	return pmu && pmu->type == type && pmu->core == (kind == CORE) &&
	       pmu->uncore == (kind == UNCORE) && !cpu_mask_parse(&mask, cpus) &&
	       !memcmp(&mask, &pmu->cpus, sizeof(mask));
}

static const char *counted_by(unsigned int type, u64 config)
{
	struct perf_event_attr attr = { .type = type, .config = config };
	const struct pmu *pmu = pmu_of_event(&list, &attr);

	return pmu ? pmu->name : "none";
}

/* Whether the generic event @generic, bound to the PMU @name, becomes @type and @config. */
static bool binds(const char *name, unsigned int generic_type, u64 generic, unsigned int type,
		  u64 config)
{
	struct perf_event_attr attr = { .type = generic_type, .config = generic };

	pmu_bind_generic(&list, pmu_find(&list, name), &attr);
	return attr.type == type && attr.config == config &&
	       !strcmp(name, counted_by(type, config));
}

TEST_F(machine, intel_hybrid)
{
	change("hybrid/" ONLINE, "0-23");
	change("hybrid/" DEVICES "cpu_core/cpus", "0-15");
	change("hybrid/" DEVICES "cpu_atom/cpus", "16-23");
	ASSERT_EQ(0, discover("hybrid"));
	EXPECT_EQ(2, list.cores);
	EXPECT_TRUE(has("cpu_core", 4, CORE, "0-15"));
	EXPECT_TRUE(has("cpu_atom", 8, CORE, "16-23"));
	EXPECT_TRUE(has("software", 1, OTHER, "0-23"));
	EXPECT_EQ(NULL, pmu_find(&list, "cpu"));
	EXPECT_TRUE(binds("cpu_core", HW, 1, HW, OF_PMU(4, 1)));
	EXPECT_TRUE(binds("cpu_atom", HW, 0, HW, OF_PMU(8, 0)));
	EXPECT_STREQ("none", counted_by(HW, 0));
	EXPECT_STREQ("cpu_core", counted_by(PERF_TYPE_RAW, 0xc0));
}

TEST_F(machine, amd)
{
	ASSERT_EQ(0, discover("amd"));
	EXPECT_EQ(1, list.cores);
	EXPECT_TRUE(has("cpu", 4, CORE, "0-2047"));
	EXPECT_TRUE(has("ibs_op", 11, OTHER, "0-2047"));
	EXPECT_TRUE(has("amd_l3", 12, UNCORE, "0,8,1024,2040"));
	EXPECT_TRUE(binds("cpu", HW, 1, HW, 1));
	EXPECT_STREQ("cpu", counted_by(PERF_TYPE_HW_CACHE, 0));
	EXPECT_STREQ("amd_l3", counted_by(12, OF_PMU(4, 0)));
	EXPECT_STREQ("none", counted_by(99, 0));
	ASSERT_EQ(6, list.count);
	for (size_t i = 1; i < list.count; i++) {
		EXPECT_GT(0, strcmp(list.pmus[i - 1].name, list.pmus[i].name));
	}
}

TEST_F(machine, arm_big_little)
{
	const unsigned int cache = PERF_TYPE_HW_CACHE;

	ASSERT_EQ(0, discover("biglittle"));
	EXPECT_EQ(2, list.cores);
	EXPECT_TRUE(has("armv8_cortex_a53", 8, CORE, "0"));
	EXPECT_TRUE(has("armv8_cortex_a72", 9, CORE, "1"));
	EXPECT_TRUE(binds("armv8_cortex_a53", HW, PERF_COUNT_HW_CPU_CYCLES, 8, 0x11));
	EXPECT_TRUE(binds("armv8_cortex_a72", HW, PERF_COUNT_HW_INSTRUCTIONS, 9, 0x08));
	EXPECT_TRUE(binds("armv8_cortex_a72", HW, 2, HW, OF_PMU(9, 2)));
	EXPECT_TRUE(binds("armv8_cortex_a72", cache, 0, cache, OF_PMU(9, 0)));
	EXPECT_STREQ("none", counted_by(PERF_TYPE_RAW, 0x11));
}

TEST_F(machine, arm_binds_each_listed_event_by_code)
{
	change("biglittle/" DEVICES "armv8_cortex_a53/events/pc_write_retired", "event=0x000c");
	change("biglittle/" DEVICES "armv8_cortex_a72/events/br_retired", "event=0x0021");
	ASSERT_EQ(0, discover("biglittle"));
	EXPECT_TRUE(binds("armv8_cortex_a53", HW, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 8, 0x0c));
	EXPECT_TRUE(binds("armv8_cortex_a72", HW, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 9, 0x21));
}

TEST_F(machine, apple)
{
	ASSERT_EQ(0, chdir(machine_path("hybrid/" DEVICES)));
	ASSERT_EQ(0, rename("cpu_atom", "apple_icestorm_pmu"));
	change("hybrid/" DEVICES "apple_icestorm_pmu/events/instructions", "event=0x008c");
	ASSERT_EQ(0, discover("hybrid"));
	EXPECT_TRUE(binds("apple_icestorm_pmu", HW, PERF_COUNT_HW_INSTRUCTIONS, 8, 0x8c));
}

TEST_F(machine, cluster_is_offline)
{
	change("biglittle/" ONLINE, "0");
	ASSERT_EQ(0, discover("biglittle"));
	EXPECT_TRUE(has("armv8_cortex_a72", 9, CORE, ""));
	change("biglittle/" DEVICES "armv8_cortex_a72/cpus", "");
	ASSERT_EQ(0, discover("biglittle"));
	EXPECT_TRUE(has("armv8_cortex_a72", 9, CORE, ""));
	EXPECT_TRUE(has("armv8_cortex_a53", 8, CORE, "0"));
}

/* With SMT off, only the first thread of each core is online. */
TEST_F(machine, power)
{
	ASSERT_EQ(0, discover("power"));
	EXPECT_EQ(1, list.cores);
	EXPECT_EQ(4, cpu_mask_count(&list.online));
	EXPECT_TRUE(has("cpu", 4, CORE, "0,8,16,24"));
	EXPECT_TRUE(has("hv_24x7", 9, UNCORE, "0"));
	EXPECT_TRUE(has("nest_mcs01_imc", 10, UNCORE, "0,16"));
	EXPECT_TRUE(has("thread_imc", 11, OTHER, "0,8,16,24"));
	EXPECT_STREQ("cpu", counted_by(PERF_TYPE_RAW, 0x1e));
}

TEST_F(machine, no_core_pmu)
{
	/* A name that begins with a dot is not a PMU. */
	ASSERT_EQ(0, chdir(machine_path("intel/" DEVICES)));
	ASSERT_EQ(0, rename("cpu", ".cpu"));
	ASSERT_EQ(0, discover("intel"));
	EXPECT_EQ(0, list.cores);
	EXPECT_EQ(NULL, pmu_find(&list, ".cpu"));
	EXPECT_STREQ("none", counted_by(HW, 0));
	EXPECT_STREQ("software", counted_by(PERF_TYPE_SOFTWARE, 0));
	/* The one of s390. */
	ASSERT_EQ(0, rename(".cpu", "cpum_cf"));
	ASSERT_EQ(0, discover("intel"));
	EXPECT_TRUE(has("cpum_cf", 4, CORE, "0-1"));
}

/* Two CPUs out of every three make the longest list. */
TEST_F(machine, longest_list_of_cpus)
{
	static char cpus[4 * CPU_MASK_BITS];
	size_t length = 0;

	for (int cpu = 0; cpu < CPU_MASK_BITS; cpu += 3)
		length += sprintf(cpus + length, "%s%d-%d", cpu ? "," : "", cpu, cpu + 1);
	change("amd/" ONLINE, cpus);
	ASSERT_EQ(0, discover("amd"));
	EXPECT_TRUE(has("cpu", 4, CORE, cpus));
}

TEST_F(machine, damage_leaves_the_list_empty)
{
	EXPECT_EQ(ENOENT, discover("none"));
	change("hybrid/" DEVICES "cpu_core/cpus", "0-8192");
	EXPECT_EQ(ERANGE, discover("hybrid"));
	change("amd/" DEVICES "ibs_op/type", "eleven");
	EXPECT_EQ(EINVAL, discover("amd"));
	EXPECT_TRUE(!list.pmus && !list.count && !list.cores);
}

TEST_HARNESS_MAIN
