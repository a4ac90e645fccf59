// SPDX-License-Identifier: GPL-2.0
/* The events that the kernel's ABI defines for every machine, and PAPI's names for them. */
#include "pmu/name/internal.h"

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id

/* clang-format off */
static const struct generic {
	unsigned int type, config;
	const char *name, *alias, *description, *unit;
} generics[] = {
	{ HARDWARE(CPU_CYCLES), "cycles", "cpu-cycles", "Cycles of the core's clock" },
	{ HARDWARE(INSTRUCTIONS), "instructions", NULL, "Retired instructions" },
	{ HARDWARE(CACHE_REFERENCES), "cache-references", NULL, "Accesses of a cache, often the LLC" },
	{ HARDWARE(CACHE_MISSES), "cache-misses", NULL, "Misses of a cache, often the LLC" },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "branches", "branch-instructions", "Retired branches" },
	{ HARDWARE(BRANCH_MISSES), "branch-misses", NULL, "Mispredicted branches" },
	{ HARDWARE(BUS_CYCLES), "bus-cycles", NULL, "Cycles of the bus clock" },
	{ HARDWARE(STALLED_CYCLES_FRONTEND), "stalled-cycles-frontend", "idle-cycles-frontend",
	  "Cycles in which the front end issues nothing" },
	{ HARDWARE(STALLED_CYCLES_BACKEND), "stalled-cycles-backend", "idle-cycles-backend",
	  "Cycles in which the back end accepts nothing" },
	{ HARDWARE(REF_CPU_CYCLES), "ref-cycles", NULL, "Cycles at a constant frequency" },
	{ SOFTWARE(CPU_CLOCK), "cpu-clock", NULL, "Time by the CPU's clock", "ns" },
	{ SOFTWARE(TASK_CLOCK), "task-clock", NULL, "Time for which the task ran", "ns" },
	{ SOFTWARE(PAGE_FAULTS), "page-faults", "faults", "Page faults" },
	{ SOFTWARE(CONTEXT_SWITCHES), "context-switches", "cs", "Context switches" },
	{ SOFTWARE(CPU_MIGRATIONS), "cpu-migrations", "migrations", "Migrations to another CPU" },
	{ SOFTWARE(PAGE_FAULTS_MIN), "minor-faults", NULL, "Page faults that needed no I/O" },
	{ SOFTWARE(PAGE_FAULTS_MAJ), "major-faults", NULL, "Page faults that needed I/O" },
	{ SOFTWARE(ALIGNMENT_FAULTS), "alignment-faults", NULL, "Unaligned accesses that trapped" },
	{ SOFTWARE(EMULATION_FAULTS), "emulation-faults", NULL, "Instructions that the kernel emulated" },
	{ SOFTWARE(DUMMY), "dummy", NULL, "Counts nothing" },
	{ SOFTWARE(BPF_OUTPUT), "bpf-output", NULL, "Carries the output of BPF programs" },
	{ SOFTWARE(CGROUP_SWITCHES), "cgroup-switches", NULL, "Context switches to another cgroup" },
};

/* A preset without a generic event stands for one that a core PMU may advertise in sysfs. */
static const struct preset {
	const char *name, *generic, *advertised;
} presets[] = {
	{ "PAPI_TOT_CYC", "cycles" },
	{ "PAPI_REF_CYC", "ref-cycles" },
	{ "PAPI_TOT_INS", "instructions" },
	{ "PAPI_BR_INS", "branches" },
	{ "PAPI_BR_MSP", "branch-misses" },
	{ "PAPI_LD_INS", "L1-dcache-loads" },
	{ "PAPI_SR_INS", "L1-dcache-stores" },
	{ "PAPI_STL_ICY", "stalled-cycles-frontend" },
	{ "PAPI_RES_STL", "stalled-cycles-backend" },
	{ "PAPI_L1_DCA", "L1-dcache-loads" },
	{ "PAPI_L1_DCR", "L1-dcache-loads" },
	{ "PAPI_L1_DCW", "L1-dcache-stores" },
	{ "PAPI_L1_DCM", "L1-dcache-load-misses" },
	{ "PAPI_L1_LDM", "L1-dcache-load-misses" },
	{ "PAPI_L1_STM", "L1-dcache-store-misses" },
	{ "PAPI_L1_ICA", "L1-icache-loads" },
	{ "PAPI_L1_ICR", "L1-icache-loads" },
	{ "PAPI_L1_ICM", "L1-icache-load-misses" },
	{ "PAPI_L2_DCA", NULL, "l2d_cache" },
	{ "PAPI_L2_DCM", NULL, "l2d_cache_refill" },
	{ "PAPI_L2_ICA", NULL, "l2i_cache" },
	{ "PAPI_L2_ICM", NULL, "l2i_cache_refill" },
	{ "PAPI_L3_TCA", "cache-references" },
	{ "PAPI_L3_TCM", "cache-misses" },
	{ "PAPI_L3_DCR", "LLC-loads" },
	{ "PAPI_L3_DCW", "LLC-stores" },
	{ "PAPI_L3_LDM", "LLC-load-misses" },
	{ "PAPI_L3_STM", "LLC-store-misses" },
	{ "PAPI_TLB_DM", "dTLB-load-misses" },
	{ "PAPI_TLB_IM", "iTLB-load-misses" },
};
/* clang-format on */

static int resolve_preset(struct parse *p, const struct preset *preset, const struct pmu *core)
{
	const struct pmu_list *list = &p->names->pmus;
	char file[NAME_MAX + 1];

	if (preset->generic)
		return generic_resolve(p, preset->generic, core);
	for (size_t i = 0; i < list->count; i++) {
		const struct pmu *pmu = &list->pmus[i];

		if (pmu->core && (!core || pmu == core) &&
		    sysfs_find(pmu, "events", preset->advertised, file))
			return terms_resolve(p, pmu, file);
	}
	return name_cannot_encode(p, "the core PMU has no event for this preset");
}

static int resolve_table(struct parse *p, const char *name)
{
	for (const struct generic *g = generics; g < generics + LENGTH(generics); g++) {
		if (strcasecmp(name, g->name) != 0 &&
		    (!g->alias || strcasecmp(name, g->alias) != 0))
			continue;
		p->out->event.attr.type = g->type;
		p->out->event.attr.config = g->config;
		p->out->description = g->description;
		snprintf(p->out->unit, sizeof(p->out->unit), "%s", g->unit ? g->unit : "");
		return 0;
	}
	return cache_resolve(p, name);
}

int generic_resolve(struct parse *p, const char *name, const struct pmu *core)
{
	int result;

	for (size_t i = 0; i < LENGTH(presets); i++)
		if (!strcasecmp(name, presets[i].name))
			return resolve_preset(p, &presets[i], core);
	result = resolve_table(p, name);
	if (!result && core && p->out->event.attr.type != PERF_TYPE_SOFTWARE)
		pmu_bind_generic(&p->names->pmus, core, &p->out->event.attr);
	return result;
}

int generic_format(char *name, size_t size, unsigned int type, unsigned long long config)
{
	if (type == PERF_TYPE_HW_CACHE)
		return cache_format(name, size, config);
	for (const struct generic *g = generics; g < generics + LENGTH(generics); g++) {
		if (g->type == type && g->config == config) {
			snprintf(name, size, "%s", g->name);
			return 0;
		}
	}
	return NO_MATCH;
}

void generic_visit(unsigned int kinds, event_visitor *visit, void *context)
{
	for (const struct generic *g = generics; g < generics + LENGTH(generics); g++) {
		enum event_kind kind =
			g->type == PERF_TYPE_HARDWARE ? EVENT_HARDWARE : EVENT_SOFTWARE;

		if (kinds & kind)
			visit(&(struct event_entry) { kind, g->name, g->alias, g->description,
						      g->unit ? g->unit : "", 1 },
			      context);
	}
	if (kinds & EVENT_CACHE)
		cache_visit(visit, context);
	for (size_t i = 0; kinds & EVENT_PRESET && i < LENGTH(presets); i++) {
		char description[64];

		snprintf(description, sizeof(description), "PAPI's name for %s",
			 presets[i].generic ? presets[i].generic : presets[i].advertised);
		visit(&(struct event_entry) { EVENT_PRESET, presets[i].name, NULL, description, "",
					      1 },
		      context);
	}
}
