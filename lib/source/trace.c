// SPDX-License-Identifier: GPL-2.0
#include <link.h>
#include <stdint.h>

#include "lib/case/case.h"
#include "lib/case/overhead.h"
#include "lib/check/expect.h"
#include "lib/require/features.h"
#include "lib/require/privilege.h"
#include "lib/require/system.h"
#include "lib/require/target.h"
#include "lib/source/trace.h"
#include "pmu/explain.h"
#include "pmu/file.h"

#define TRACEFS "/sys/kernel/tracing/events"
#define OPTIMIZATION "/proc/sys/debug/kprobes-optimization"
#define CALLS_PER_UNIT 5

static void probe_tracepoint(struct probe_result *result, const void *subject)
{
	if (!pmu_find(machine_pmus(), "tracepoint"))
		probe_missing_pmu(result, "needs CONFIG_EVENT_TRACING");
	else if (kernel_is_locked_down())
		probe_unsupported(result, EXPLAIN_LOCKDOWN);
	else if (access(TRACEFS "/task/task_rename/id", R_OK))
		probe_unsupported(
			result,
			"needs tracefs, readable: mount -t tracefs none /sys/kernel/tracing");
}
DEFINE_FEATURE(tracepoint, .parent = &feature_kernel_counting);

static void probe_dynamic(struct probe_result *result, const struct source *source,
			  const char *config)
{
	struct event e;

	if (!pmu_find(machine_pmus(), source->name)) {
		probe_missing_pmu(result, config);
		return;
	}
	/* The kernel checks the caller first, so an invalid probe is enough, and fast. */
	source_describe(source, &e);
	e.attr.config1 = e.attr.config2 = 0;
	if (event_open(&e) &&
	    (errno == EPERM || (errno == EACCES && !perf_is_permitted(NEEDS_PERFMON)))) {
		if (errno == EPERM && kernel_is_locked_down())
			probe_unsupported(result, EXPLAIN_LOCKDOWN);
		else
			probe_unsupported(result, "%ss need privilege: run as root", source->name);
	}
	event_close(&e);
}

static void probe_uprobe(struct probe_result *result, const void *subject)
{
	probe_dynamic(result, &source_uprobe, "needs CONFIG_UPROBE_EVENTS");
}
DEFINE_FEATURE(uprobe, .parent = &feature_perf);

static void probe_kprobe(struct probe_result *result, const void *subject)
{
	probe_dynamic(result, &source_kprobe, "needs CONFIG_KPROBE_EVENTS");
}
DEFINE_FEATURE(kprobe, .parent = &feature_intrusive);

void need_time_for_rcu(void)
{
	if (!target_is_emulated)
		REQUIRE(long);
}

void source_need_time_to_close(const struct source *source)
{
	if (source == &source_tracepoint)
		need_time_for_rcu();
	else if (source_is_trace(source))
		REQUIRE(long);
}

u64 tracepoint_id(const char *tracepoint)
{
	long id;

	if (pmu_file_read_number(&id, TRACEFS "/%s/id", tracepoint))
		case_skip("the kernel has no tracepoint %s", tracepoint);
	overhead_add_calls(10);
	return id;
}

size_t tracepoint_field(const char *tracepoint, const char *field)
{
	char format[4096];
	const char *at;

	ASSERT_OK(pmu_file_read(format, sizeof(format), TRACEFS "/%s/format", tracepoint));
	at = strstr(format, field);
	at = at ? strstr(at, "offset:") : NULL;
	if (!at)
		case_broken("the tracepoint %s has no field '%s'", tracepoint, field);
	return strtoul(at + strlen("offset:"), NULL, 10);
}

u64 kernel_symbol_address(const char *name)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	char line[512], wanted[128];
	u64 address = 0;

	snprintf(wanted, sizeof(wanted), " %s\n", name);
	while (symbols && !address && fgets(line, sizeof(line), symbols))
		if (strstr(line, wanted))
			address = strtoull(line, NULL, 16);
	if (symbols)
		fclose(symbols);
	return address;
}

u64 kernel_function_address(void)
{
	u64 address = kernel_symbol_address(KERNEL_FUNCTION);

	if (!address)
		case_skip("needs CONFIG_KALLSYMS, and kptr_restrict=0 or CAP_SYSLOG");
	return address;
}

void stop_optimizing_kprobes(void)
{
	if (pmu_file_exists(OPTIMIZATION))
		ASSERT_OK(system_set(OPTIMIZATION, "0"));
}

static int find_offset(struct dl_phdr_info *program, size_t size, void *data)
{
	u64 *offset = data;

	for (typeof(program->dlpi_phdr) segment = program->dlpi_phdr;
	     segment < program->dlpi_phdr + program->dlpi_phnum; segment++) {
		u64 in_segment = *offset - program->dlpi_addr - segment->p_vaddr;

		if (segment->p_type == PT_LOAD && in_segment < segment->p_filesz) {
			*offset = segment->p_offset + in_segment;
			return 1;
		}
	}
	return 0;
}

u64 file_offset_of(const void *address)
{
	u64 offset = (uintptr_t)address;

	dl_iterate_phdr(find_offset, &offset);
	return offset;
}

__attribute__((noinline)) unsigned long probed_function(unsigned long argument)
{
	asm volatile("" : "+r"(argument));
	return argument + 1;
}

/* Through a pointer, so that the compiler does not clone it and POWER takes the global entry. */
static void call_probed_function(u64 calls)
{
	unsigned long (*volatile function)(unsigned long) = probed_function;

	while (calls--)
		function(calls);
}

static void rename_task(u64 times)
{
	emit_comms(0, times);
}

static void describe_tracepoint(const struct source *source, struct event *e)
{
	e->attr.config = tracepoint_id("task/task_rename");
	e->attr.exclude_kernel = 0;
}

static void describe_uprobe(const struct source *source, struct event *e)
{
	e->attr.type = pmu_find(machine_pmus(), source->name)->type;
	e->attr.uprobe_path = (uintptr_t)"/proc/self/exe";
	e->attr.probe_offset = file_offset_of(probed_function);
}

static void describe_kprobe(const struct source *source, struct event *e)
{
	e->attr.type = pmu_find(machine_pmus(), source->name)->type;
	e->attr.kprobe_func = (uintptr_t)KERNEL_FUNCTION;
	e->attr.exclude_kernel = 0;
}

#define TRACE_SOURCE(kind, workload)             \
	const struct source source_##kind = {    \
		.name = #kind,                   \
		.type = PERF_TYPE_TRACEPOINT,    \
		.needs = &feature_##kind,        \
		.describe = describe_##kind,     \
		.work = (workload),              \
		.work_per_unit = CALLS_PER_UNIT, \
		.per_unit = CALLS_PER_UNIT,      \
	}

TRACE_SOURCE(tracepoint, rename_task);
TRACE_SOURCE(uprobe, call_probed_function);
TRACE_SOURCE(kprobe, rename_task);
