// SPDX-License-Identifier: GPL-2.0
/* pmu info */
#include <limits.h>
#include <linux/hw_breakpoint.h>
#include <sched.h>
#include <stdint.h>
#include <sys/utsname.h>

#include "pmu/capacity.h"
#include "pmu/explain.h"
#include "pmu/file.h"
#include "utils/pmu/json.h"
#include "utils/pmu/tool.h"

static const char help[] =
	"Usage: pmu info [--json]\n"
	"Shows the PMUs and their CPUs, how many counters really run and how wide they are, what\n"
	"this user may count, and what would make the suite's skipped cases run.\n\n"
	"  --json  print JSON\n"
	"  --help  print this\n\n"
	"Exit status: 0 success; 2 wrong usage.\n";

#define MAX_ABILITIES 16

struct pmu_facts {
	char *cpus;
	/* How many events of each kind run at once, and the bits of a counter. 0 if unknown. */
	int instructions, cycles, width;
};

struct ability {
	const char *name, *meaning;
	/* NULL if the machine and the user have it. */
	const char *remedy;
};

struct info {
	struct event_names names;
	struct open_context context;
	struct utsname system;
	struct cpu_mask usable;
	struct pmu_facts *pmus;
	struct ability abilities[MAX_ABILITIES];
	size_t ability_count;
	/* Why no core PMU counts, or NULL. */
	const char *hardware_error;
};

static void init_user_event(struct event *e, int type, u64 config)
{
	event_init_opts(e, config, type, "probe");
	e->attr.exclude_kernel = 1;
	e->attr.exclude_hv = 1;
}

static const char *try_open(const struct info *info, struct event *e, pid_t pid, int cpu)
{
	if (event_open_with_options(e, pid, cpu, -1))
		return event_explain_open_in(&info->context, e, errno);
	event_close(e);
	return NULL;
}

static int count_counters(struct info *info, const struct pmu *pmu, u64 config, int *width)
{
	const char *error;
	struct event e;
	int count;

	init_user_event(&e, PERF_TYPE_HARDWARE, config);
	e.attr.exclude_guest = 1;
	pmu_bind_generic(&info->names.pmus, pmu, &e.attr);
	error = try_open(info, &e, 0, -1);
	count = error ? 0 : event_capacity(&e);
	if (!error && count <= 0)
		error = "events open but never run: stop what holds the counters with pinned events";
	if (info->hardware_error)
		info->hardware_error = error;
	if (error)
		return 0;
	if (*width <= 0)
		*width = event_counter_width(&e);
	return count;
}

static void probe_core(struct info *info, const struct pmu *pmu, struct pmu_facts *facts)
{
	struct cpu_mask cpus = pmu->cpus, one = { 0 };

	cpu_mask_intersect(&cpus, &info->usable);
	if (!cpu_mask_count(&cpus))
		return;
	cpu_mask_add(&one, cpu_mask_next(&cpus, -1));
	if (sched_setaffinity(0, sizeof(one), (cpu_set_t *)&one))
		return;
	facts->instructions = count_counters(info, pmu, PERF_COUNT_HW_INSTRUCTIONS, &facts->width);
	facts->cycles = count_counters(info, pmu, PERF_COUNT_HW_CPU_CYCLES, &facts->width);
	facts->width = MAX(facts->width, 0);
}

static void add_ability(struct info *info, const char *name, const char *meaning,
			const char *remedy)
{
	info->abilities[info->ability_count++] = (struct ability) { name, meaning, remedy };
}

static const char *watchpoint_remedy(const struct info *info)
{
	static long watched;
	struct event e;

	if (!pmu_find(&info->names.pmus, "breakpoint"))
		return "needs CONFIG_HAVE_HW_BREAKPOINT";
	init_user_event(&e, PERF_TYPE_BREAKPOINT, 0);
	e.attr.bp_type = HW_BREAKPOINT_W;
	e.attr.bp_addr = (uintptr_t)&watched;
	e.attr.bp_len = sizeof(watched);
	return try_open(info, &e, 0, -1);
}

/* The kernel checks the caller first, so a probe without a path is enough, and fast. */
static const char *uprobe_remedy(const struct info *info)
{
	const struct pmu *pmu = pmu_find(&info->names.pmus, "uprobe");
	const char *remedy;
	struct event e;

	if (!pmu)
		return "enable CONFIG_UPROBE_EVENTS";
	init_user_event(&e, pmu->type, 0);
	remedy = try_open(info, &e, 0, -1);
	return errno == EINVAL ? NULL : remedy;
}

static const char *tracepoint_remedy(const struct info *info)
{
	char path[PATH_MAX];

	if (!pmu_find(&info->names.pmus, "tracepoint"))
		return "enable CONFIG_EVENT_TRACING";
	if (!event_names_tracefs(&info->names, path, sizeof(path)))
		return NULL;
	return errno == EACCES ? "no permission to read tracefs: run as root" :
				 "mount -t tracefs tracefs /sys/kernel/tracing";
}

static const char *user_read_remedy(const struct info *info)
{
	const struct pmu_list *list = &info->names.pmus;
	long value;

	if (info->hardware_error)
		return "needs a core PMU that counts";
	if (!pmu_file_read_number(&value, "/proc/sys/kernel/perf_user_access"))
		return value ? NULL : "set kernel.perf_user_access to 1";
	for (size_t i = 0; i < list->count; i++) {
		if (!pmu_file_read_number(&value, "%s/rdpmc", list->pmus[i].path))
			return value ? NULL : "write 1 to the PMU's file rdpmc in sysfs";
		/* Only root may read it, and it is on unless root has changed it. */
		if (errno == EACCES)
			return NULL;
	}
	return "this architecture's kernel does not support user-space counter reads";
}

static void find_abilities(struct info *info)
{
	const char *perf;
	struct event e;

	init_user_event(&e, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
	perf = try_open(info, &e, 0, -1);
	add_ability(info, "perf", "count own tasks", perf);
	add_ability(info, "cpu_wide", "count whole CPUs",
		    try_open(info, &e, -1, cpu_mask_next(&info->usable, -1)));
	e.attr.exclude_kernel = 0;
	add_ability(info, "kernel_counting", "count in the kernel", try_open(info, &e, 0, -1));
	add_ability(info, "hardware", "count on a core PMU", info->hardware_error);
	add_ability(info, "user_read", "read counters in user space", user_read_remedy(info));
	add_ability(info, "watchpoint", "set watchpoints", watchpoint_remedy(info));
	add_ability(info, "tracepoint", "count tracepoints", perf ?: tracepoint_remedy(info));
	add_ability(info, "uprobe", "count uprobes", uprobe_remedy(info));
	add_ability(info, "vendor_events", "name vendor events", event_vendor_lack(&info->names));
	add_ability(info, "smp", "move between CPUs",
		    cpu_mask_count(&info->usable) < 2 ? "needs two CPUs in the affinity mask" :
							NULL);
	add_ability(info, "intrusive", "run the suite with --intrusive",
		    geteuid() ? "run as root" : NULL);
}

static void probe_machine(struct info *info)
{
	const struct pmu_list *list = &info->names.pmus;
	struct event e;

	event_names_init(&info->names, NULL);
	open_context_read(&info->context);
	uname(&info->system);
	if (sched_getaffinity(0, sizeof(info->usable), (cpu_set_t *)&info->usable))
		die("cannot read the affinity mask: %s", strerror(errno));
	init_user_event(&e, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	info->hardware_error = list->cores ? "the core PMU has no CPU in the affinity mask" :
					     event_explain_open_in(&info->context, &e, ENOENT);
	info->pmus = must(calloc(list->count + 1, sizeof(*info->pmus)));
	for (size_t i = 0; i < list->count; i++) {
		info->pmus[i].cpus = format_cpus(&list->pmus[i].cpus);
		if (list->pmus[i].core)
			probe_core(info, &list->pmus[i], &info->pmus[i]);
	}
	find_abilities(info);
}

static const char *kind_of(const struct pmu *pmu)
{
	if (pmu->core)
		return "core";
	return pmu->uncore ? "uncore" : "other";
}

static void json_known(struct json *json, const char *key, int number)
{
	if (number)
		json_integer(json, key, number);
	else
		json_text(json, key, NULL);
}

static void print_json(const struct info *info)
{
	struct json json = { .out = stdout };

	json_open(&json, NULL, '{');
	json_text(&json, "kernel", info->system.release);
	json_text(&json, "machine", info->system.machine);
	json_real(&json, "perf_event_paranoid", info->context.paranoid);
	json_bool(&json, "seccomp_filter", info->context.seccomp_filter);
	json_open(&json, "pmus", '[');
	for (size_t i = 0; i < info->names.pmus.count; i++) {
		const struct pmu *pmu = &info->names.pmus.pmus[i];

		json_open(&json, NULL, '{');
		json_text(&json, "name", pmu->name);
		json_integer(&json, "type", pmu->type);
		json_text(&json, "kind", kind_of(pmu));
		json_text(&json, "cpus", info->pmus[i].cpus);
		json_known(&json, "instruction_counters", info->pmus[i].instructions);
		json_known(&json, "cycle_counters", info->pmus[i].cycles);
		json_known(&json, "counter_bits", info->pmus[i].width);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_open(&json, "abilities", '[');
	for (size_t i = 0; i < info->ability_count; i++) {
		json_open(&json, NULL, '{');
		json_text(&json, "name", info->abilities[i].name);
		json_bool(&json, "available", !info->abilities[i].remedy);
		json_text(&json, "remedy", info->abilities[i].remedy);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_close(&json, '}');
}

static void print_pmu(const struct pmu *pmu, const struct pmu_facts *facts)
{
	fputs("  ", stdout);
	print_plain(stdout, pmu->name, 22);
	printf(" type %-3u %-7s CPUs %s\n", pmu->type, kind_of(pmu),
	       *facts->cpus ? facts->cpus : "none");
	if (!facts->instructions && !facts->cycles)
		return;
	printf("    counters that run at once: %d for instructions, %d for cycles; ",
	       facts->instructions, facts->cycles);
	if (facts->width)
		printf("%d bits wide\n", facts->width);
	else
		puts("the kernel does not report their width");
}

static void print_text(const struct info *info)
{
	printf("Linux %s on %s; kernel.perf_event_paranoid is %ld%s\n\nPMUs:%s\n",
	       info->system.release, info->system.machine, info->context.paranoid,
	       info->context.seccomp_filter ? "; a seccomp filter is in force" : "",
	       info->names.pmus.count ? "" : " none in /sys");
	for (size_t i = 0; i < info->names.pmus.count; i++)
		print_pmu(&info->names.pmus.pmus[i], &info->pmus[i]);
	puts("\nWhat this user can do. Where it says no, cases skip until that is fixed:");
	for (size_t i = 0; i < info->ability_count; i++) {
		const struct ability *ability = &info->abilities[i];

		printf("  %-32s%s%s\n", ability->meaning, ability->remedy ? "no: " : "yes",
		       ability->remedy ? ability->remedy : "");
	}
}

int info_main(int argc, char **argv)
{
	struct arguments arguments = parse_arguments(argc, argv, ":", help);
	static struct info info;

	if (arguments.rest_count)
		die("pmu info takes no argument, such as '%s'", arguments.rest[0]);
	probe_machine(&info);
	(arguments.json ? print_json : print_text)(&info);
	finish_output(stdout);
	return 0;
}
