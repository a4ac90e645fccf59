// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "pmu/file.h"
#include "tests/common/x86.h"

static unsigned int current_core(void)
{
	if (cpuid_is_zen())
		return ZEN;
	if (arch_perfmon_version() < 2 || cpuid_family() != 6)
		return 0;
	switch (cpuid_model()) {
	case 0x4e:
	case 0x55:
	case 0x5e:
	case 0x8e:
	case 0x9e:
	case 0xa5:
	case 0xa6:
		return SKYLAKE;
	case 0x8f:
		return SAPPHIRE_RAPIDS;
	case 0x97:
	case 0x9a:
	case 0xb7:
	case 0xba:
	case 0xbf:
		return cpuid_is_small_core() ? ALDER_LAKE_SMALL : ALDER_LAKE_BIG;
	default:
		return 0;
	}
}

bool core_is(unsigned int cores)
{
	return current_core() & cores;
}

void need_intel_core(void)
{
	target_need_x86_pmu();
	if (!core_is(INTEL_CORES))
		case_skip("needs Skylake, Sapphire Rapids or Alder Lake");
}

void need_intel_or_zen(void)
{
	target_need_x86_pmu();
	if (!arch_perfmon_version() && !cpuid_is_zen())
		case_skip("needs Intel's architectural PMU, or AMD's Zen");
}

bool is_kernel_address(u64 address)
{
	return address >> 63;
}

void make_raw(struct event *e, u64 config)
{
	e->attr.type = target_pmu()->type;
	e->attr.config = config;
}

static void make_bound(struct event *e, unsigned int type, u64 config)
{
	e->attr.type = type;
	e->attr.config = config;
	pmu_bind_generic(machine_pmus(), target_pmu(), &e->attr);
}

void make_generic(struct event *e, u64 config)
{
	make_bound(e, PERF_TYPE_HARDWARE, config);
}

void make_cache_event(struct event *e, u64 config)
{
	make_bound(e, PERF_TYPE_HW_CACHE, config);
}

void open_enabled(struct event *e)
{
	e->attr.disabled = 0;
	ASSERT_OK(event_open(e));
}

bool open_pinned(struct event *e)
{
	e->attr.pinned = 1;
	open_enabled(e);
	return !event_read(e) && e->result.running;
}

void open_with_extra_register(struct event *e)
{
	int error = event_open(e) ? errno : 0;

	if (error == ENXIO && cpuid_has_hypervisor())
		case_skip("the hypervisor has no MSR for offcore_rsp, ldlat or frontend");
	if (error)
		ASSERT_OK(event_open(e));
}

unsigned int largest_group(const struct event *e)
{
	struct event members[MAX_COUNTERS] = { *e }, sibling = *e;
	unsigned int count;

	members->attr.disabled = 1;
	sibling.attr.disabled = 0;
	count = event_open(members) ? 0 : group_fill(members, MAX_COUNTERS, &sibling);
	for (unsigned int i = count; i--;)
		event_close(&members[i]);
	return count;
}

unsigned int index_of(const struct event *e)
{
	const struct perf_event_mmap_page *page = e->mmap_buffer;

	if (!page->cap_user_rdpmc)
		case_skip("no user counter access: see the PMU's rdpmc");
	return page->index;
}

void expect_to_count_cycles(const struct event *e, const char *rule)
{
	struct event members[2];

	group_init_source(members, 2, &source_cycles);
	members[1].attr = e->attr;
	members[1].attr.disabled = 0;
	group_open(members, 2);
	ASSERT_OK(event_enable(members));
	source_work(&source_cycles, 2);
	ASSERT_OK(event_disable(members));
	read_each(members, 2);
	EXPECT_NOISY_SAME(&members[1], members, rule);
	event_close(&members[1]);
	event_close(members);
}

const u64 fixed_codes[] = { INSTRUCTIONS_CODE, 0x003c, REF_CYCLES_CODE, SLOTS_CODE };

/* A hybrid CPU's CPUID may lack the fourth. */
unsigned int known_fixed_counters(void)
{
	return MIN(arch_fixed_counters(), 3) + is_listed("slots");
}

/* It counts cycles, unless the kernel's command line names a raw event. */
bool watchdog_may_hold(unsigned int n)
{
	char text[4096];

	if (!nmi_watchdog_is_on())
		return false;
	return n == 1 || pmu_file_read(text, sizeof(text), "/proc/cmdline") ||
	       strstr(text, "nmi_watchdog=r");
}

void stop_watchdog_if_intrusive(void)
{
	if (settings.intrusive && nmi_watchdog_is_on())
		ASSERT_OK(sysctl_set("nmi_watchdog", 0));
}

bool has_global_control(void)
{
	return arch_perfmon_version() >= 2 || cpuid_has_perfmon_v2();
}

void need_fixed_counters(unsigned int count)
{
	if (arch_fixed_counters() < count)
		case_skip("needs Intel's fixed counters");
}

bool pmu_model_is(const char *name)
{
	char text[64];

	return !pmu_file_read(text, sizeof(text), "%s/caps/pmu_name", target_pmu()->path) &&
	       !strcmp(text, name);
}

const char *const generic_names[PERF_COUNT_HW_MAX] = {
	"cpu-cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branch-instructions",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};

bool is_listed(const char *name)
{
	return pmu_file_exists("%s/events/%s", target_pmu()->path, name);
}

const struct perf_event_attr *listed_attr(const char *name)
{
	const struct named_event *listed;
	char terms[128];

	ASSERT_OK(pmu_file_read_event(terms, sizeof(terms), "%s/events/%s", target_pmu()->path,
				      name));
	/* By its name, a hybrid PMU's event would be the generic one. */
	listed = must(case_event(xasprintf("%s/%s/", target_pmu()->name, terms), NULL));
	return &listed->event.attr;
}

u64 pmi_count(void)
{
	FILE *file = must(fopen("/proc/interrupts", "re"));
	char *line = NULL, *next = NULL;
	u64 count = 0;
	size_t size;

	while (!next && getline(&line, &size, file) > 0)
		next = strstr(line, "PMI:");
	next = (char *)must(next) + strlen("PMI:");
	for_each_cpu_in(cpu, &machine_pmus()->online)
		if (cpu <= target_cpu())
			count = strtoull(next, &next, 10);
	free(line);
	fclose(file);
	return count;
}

bool can_inherit_sample_read(void)
{
	struct event e;

	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_READ | PERF_SAMPLE_TID);
	e.attr.inherit = 1;
	return !event_open(&e);
}

bool cpuinfo_has(const char *flag)
{
	FILE *file = must(fopen("/proc/cpuinfo", "re"));
	char word[64];
	bool found = false;

	while (!found && fscanf(file, "%63s", word) == 1)
		found = !strcmp(word, flag);
	fclose(file);
	return found;
}
