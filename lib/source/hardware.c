// SPDX-License-Identifier: GPL-2.0
#include "lib/case/overhead.h"
#include "lib/require/features.h"
#include "lib/require/target.h"
#include "lib/source/hardware.h"
#include "lib/source/probe.h"
#include "pmu/file.h"

#define LOOPS_PER_UNIT 10000ULL

/* exclude_kernel has no effect. The cases about it fail; the others allow for the kernel's time. */
static bool counts_kernel;

/* With several core PMUs, binding looks into sysfs. So all are bound before the first counts. */
static const struct perf_event_attr *bound_attr(u64 config)
{
	static const u64 configs[] = { PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CPU_CYCLES,
				       PERF_COUNT_HW_BRANCH_INSTRUCTIONS };
	static struct perf_event_attr bound[PERF_COUNT_HW_BRANCH_INSTRUCTIONS + 1];
	static const struct pmu *bound_to;

	for (size_t i = 0; i < ARRAY_SIZE(configs) && (!bound_to || bound_to != target_pmu());
	     i++) {
		bound[configs[i]].type = PERF_TYPE_HARDWARE;
		bound[configs[i]].config = configs[i];
		pmu_bind_generic(machine_pmus(), target_pmu(), &bound[configs[i]]);
	}
	bound_to = target_pmu();
	return &bound[config];
}

static void describe_hardware(const struct source *source, struct event *e)
{
	const struct perf_event_attr *bound = bound_attr(source->config);

	e->attr.type = bound->type;
	e->attr.config = bound->config;
	/* Apple's PMU cannot count a guest, and its driver requires exclude_guest. */
	e->attr.exclude_guest = 1;
}

bool widen_counter(struct event *e)
{
	bool has_choice = pmu_file_exists("%s/format/long", target_pmu()->path);

	overhead_add_calls(10);
	e->attr.config1 |= has_choice;
	return has_choice;
}

static void prepare(const struct source *source)
{
	bound_attr(source->config);
	counts_kernel |= source_probe_exclude(source)->state == BROKEN;
	/* For loop_rate. The shortest of a few runs has no interrupt in it. */
	for (int i = 0; i < 3; i++)
		work_counted_loop(LOOPS_PER_UNIT / 50);
}

static double max_cycles_per_ns(void)
{
	/* QEMU's cycle counter runs at 1 GHz, however slow its instructions are. */
	return MAX(1, loop_rate * ARCH_CYCLES_PER_ADD) * MAX_LOOP_SLOWDOWN;
}

u64 hardware_count_in(const struct source *source, u64 ns)
{
	if (source == &source_cycles)
		return ns * max_cycles_per_ns();
	return ns * loop_rate / (source == &source_branches ? LOOP_INSTRUCTIONS : 1);
}

bool counts_other_cpus(void)
{
	return target_is_emulated && !ARCH_EMULATES_EACH_CPU &&
	       cpu_mask_count(&machine_pmus()->online) > 1;
}

/* The instructions that would fit into the time that was neither the loop nor sleep. */
static u64 unaccounted_instructions(void)
{
	u64 awake_ns = saturating_sub(elapsed_ns(), overhead.slept_ns);

	return saturating_sub(hardware_count_in(&source_instructions, awake_ns),
			      (overhead.work_loops + overhead.loops) * LOOP_INSTRUCTIONS);
}

static void add_noise(const struct source *source, struct bound *bound)
{
	bound->above = SMALL_NOISE(source->per_unit);
	bound->evidence = "the excess is small";
	if (source != &source_cycles && counts_other_cpus()) {
		bound->above += unaccounted_instructions() * source->per_unit /
				source_instructions.per_unit;
		bound->evidence = "the clock shows time for another vCPU";
	}
}

static u64 instruction_jitter(u64 count)
{
	return count / INSTRUCTIONS_PER_INTERRUPT;
}

static u64 extra_instructions(u64 count)
{
	u64 loops = overhead.loops * LOOP_INSTRUCTIONS;

	return overhead.calls * CALL_INSTRUCTIONS + loops + instruction_jitter(count + loops) +
	       (counts_kernel ? unaccounted_instructions() : 0);
}

static u64 branch_jitter(u64 count)
{
	return MIN(instruction_jitter(count * LOOP_INSTRUCTIONS), elapsed_ns() / NS_PER_INTERRUPT);
}

static u64 extra_branches(u64 count)
{
	return overhead.calls * CALL_BRANCHES + overhead.loops +
	       branch_jitter(count + overhead.loops) +
	       (counts_kernel ? unaccounted_instructions() : 0);
}

static u64 cycle_jitter(u64 count)
{
	return count / CYCLES_PER_SKEWED_CYCLE;
}

static u64 extra_cycles(u64 count)
{
	return saturating_sub(hardware_count_in(&source_cycles, elapsed_ns()), count);
}

#define HARDWARE_SOURCE(id, ...)                 \
	struct source source_##id = {            \
		.name = #id,                     \
		.type = PERF_TYPE_HARDWARE,      \
		.needs = &feature_hardware,      \
		.describe = describe_hardware,   \
		.prepare = prepare,              \
		.work = work_counted_loop,       \
		.work_per_unit = LOOPS_PER_UNIT, \
		.overcount = extra_##id,         \
		.add_noise = add_noise,          \
		__VA_ARGS__,                     \
	}

HARDWARE_SOURCE(instructions, .config = PERF_COUNT_HW_INSTRUCTIONS,
		.sysfs_names = { "instructions", "inst_retired" },
		.per_unit = LOOPS_PER_UNIT * LOOP_INSTRUCTIONS, .jitter = instruction_jitter);
HARDWARE_SOURCE(branches, .config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.sysfs_names = { "branch-instructions", "br_retired", "pc_write_retired" },
		.per_unit = LOOPS_PER_UNIT, .jitter = branch_jitter);
HARDWARE_SOURCE(cycles, .config = PERF_COUNT_HW_CPU_CYCLES,
		.sysfs_names = { "cpu-cycles", "cpu_cycles", "cycles" },
		.per_unit = LOOPS_PER_UNIT * ARCH_MIN_LOOP_CYCLES, .jitter = cycle_jitter);

const struct source *working_hardware_source(void)
{
	if (source_probe(&source_instructions)->state == SUPPORTED)
		return &source_instructions;
	return source_probe(&source_cycles)->state == SUPPORTED ? &source_cycles : NULL;
}

static bool rejects_exclude_kernel(void)
{
	struct event e;
	bool opens;

	source_describe(&source_cycles, &e);
	if (!event_open(&e) || errno != EINVAL) {
		event_close(&e);
		return false;
	}
	e.attr.exclude_kernel = e.attr.exclude_hv = e.attr.exclude_guest = 0;
	/* Without permission, perf_allow_kernel() fails before the driver is asked. */
	opens = !event_open(&e) || errno == EACCES;
	event_close(&e);
	return opens;
}

static void probe_hardware(struct probe_result *result, const void *subject)
{
	if (!machine_pmus()->cores)
		probe_missing_pmu(
			result, "no core PMU: enable its driver, or the hypervisor's virtual PMU");
	else if (!target_pmu())
		probe_unsupported(result, "the core PMU has no CPU in the affinity mask");
	else if (!ARCH_LOOP_IS_EXACT)
		probe_unsupported(result, "lib/arch has no counted loop for this architecture");
	else if (working_hardware_source())
		return;
	else if (!ARCH_ALWAYS_EXCLUDES && rejects_exclude_kernel())
		probe_unsupported(result,
				  "the PMU does not support exclude_kernel: needs Sscofpmf");
	else if (source_probe(&source_cycles)->state == BROKEN ||
		 source_probe(&source_cycles)->held)
		*result = *source_probe(&source_cycles);
	else if (source_probe(&source_instructions)->state == BROKEN)
		*result = *source_probe(&source_instructions);
	else
		probe_broken(result, "the core PMU opens neither cycles nor instructions");
}
DEFINE_FEATURE(hardware, .parent = &feature_perf, .of_core_pmu = true);
