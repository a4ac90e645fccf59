/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of x86's drivers share. */
#ifndef TESTS_COMMON_X86_H
#define TESTS_COMMON_X86_H

#include "lib/arch/cpuid.h"
#include "lib/source/source.h"

/* Intel's and AMD's event select registers agree in these. */
#define INSTRUCTIONS_CODE 0xc0
#define EVTSEL_USR (1 << 16)
#define EVTSEL_OS (1 << 17)
#define EVTSEL_EDGE (1 << 18)
#define EVTSEL_ANY (1 << 21)
#define EVTSEL_INV (1 << 23)
#define EVTSEL_CMASK(n) ((u64)(n) << 24)

/* Linux's own codes for the events of Intel's third and fourth fixed counters. */
#define REF_CYCLES_CODE 0x0300
#define SLOTS_CODE 0x0400
/* Intel's mem-loads, from Sandy Bridge on. */
#define LOAD_LATENCY_CODE 0x01cd
/* FRONTEND_RETIRED, whose config1 selects the event. */
#define FRONTEND_CODE 0x01c6
/* The event by which KVM holds the LBR. */
#define VIRTUAL_LBR_CODE 0x1b00
/* Its bit in CPUID.0AH:EBX. */
#define ARCH_EVENT_REF_CYCLES 2
/* No core's clock exceeds its nominal frequency by more. */
#define MAX_TURBO_RATIO 8
/* Zen's large-increment event. */
#define AMD_FLOPS_CODE 0xff03
/* The user page's index: one more than what RDPMC takes. */
#define FIXED_COUNTER(n) ((1 << 30 | (n)) + 1)
/* Broadwell's limit_period, which is the longest. */
#define MAX_SHORTEST_PERIOD 128
/* One write starts or stops all counters. Stopping them one by one takes dozens of branches. */
#define MAX_GLOBAL_SKEW 16

/* The cores for which a test has rows from the manuals. Each is a bit, so that a row can name several. */
enum core {
	SKYLAKE = 1,
	SAPPHIRE_RAPIDS = 2,
	ALDER_LAKE_BIG = 4,
	ALDER_LAKE_SMALL = 8,
	ZEN = 16,
	GOLDEN_COVE = SAPPHIRE_RAPIDS | ALDER_LAKE_BIG,
	ALDER_LAKE = ALDER_LAKE_BIG | ALDER_LAKE_SMALL,
	INTEL_CORES = SKYLAKE | SAPPHIRE_RAPIDS | ALDER_LAKE,
};

#define CACHE_EVENT(cache, op, result)                                    \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##op << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

/* Whether CPUID, and not the driver, says that the case runs on one of @cores. */
bool core_is(unsigned int cores);
/* Skips the case unless x86's driver runs one of the INTEL_CORES. */
void need_intel_core(void);
/* Likewise for any core with Intel's architectural PMU, or a Zen. */
void need_intel_or_zen(void);
/* Whether /proc/cpuinfo lists this feature flag. */
bool cpuinfo_has(const char *flag);
bool is_kernel_address(u64 address);

/* Gives @e, an event of a source, this config of the case's PMU. */
void make_raw(struct event *e, u64 config);
/* The same for a generic event, and for a CACHE_EVENT(). */
void make_generic(struct event *e, u64 config);
void make_cache_event(struct event *e, u64 config);
/* Opens @e enabled. */
void open_enabled(struct event *e);
/* The same for an event that must get a counter or go into error. Returns whether it runs. */
bool open_pinned(struct event *e);
/* Opens an event that has an extra register. Only a hypervisor may lack that, which skips the case. */
void open_with_extra_register(struct event *e);
/*
 * The size of the largest group of events like @e that opens, which it closes again. That does not
 * depend on who else holds a counter.
 */
unsigned int largest_group(const struct event *e);
/* The user page's index of the mapped @e. Skips the case without user counter access. */
unsigned int index_of(const struct event *e);
/* Runs an event with the attributes of @e in a group with cycles, and compares the two. */
void expect_to_count_cycles(const struct event *e, const char *rule);

/* The event of each of Intel's fixed counters, and how many of these the case's PMU has. */
extern const u64 fixed_codes[4];
unsigned int known_fixed_counters(void);
/* Whether the NMI watchdog may be on this fixed counter. */
bool watchdog_may_hold(unsigned int n);
/* Turns the NMI watchdog off for this case, if that is intrusive. */
void stop_watchdog_if_intrusive(void);
/* Skips the case unless CPUID lists so many. */
void need_fixed_counters(unsigned int count);
/* Whether one register starts and stops all counters. */
bool has_global_control(void);
/* Whether the PMU's caps/pmu_name is @name. */
bool pmu_model_is(const char *name);
/* The generic events' names in sysfs. */
extern const char *const generic_names[PERF_COUNT_HW_MAX];
/* Whether the PMU has events/@name, and the attributes that this file describes. */
bool is_listed(const char *name);
const struct perf_event_attr *listed_attr(const char *name);
/* The target CPU's PMIs so far, from /proc/interrupts. */
u64 pmi_count(void);
/* This came in Linux 6.12, so it is a second witness for the drivers' features that are no newer. */
bool can_inherit_sample_read(void);

#endif
