// SPDX-License-Identifier: GPL-2.0
/* The machine that names refer to, and all the names that it has. */
#include "pmu/name/internal.h"

void event_names_init_plain(struct event_names *names, const char *sysfs)
{
	*names = (struct event_names) { .sysfs = sysfs ? sysfs : "/sys" };
	pmu_discover(&names->pmus, names->sysfs);
}

void event_names_use_cpu(struct event_names *names, int cpu)
{
	names->core = NULL;
	for (size_t i = 0; i < names->pmus.count; i++)
		if (names->pmus.pmus[i].core && cpu_mask_has(&names->pmus.pmus[i].cpus, cpu))
			names->core = &names->pmus.pmus[i];
}

void event_names_free(struct event_names *names)
{
	pmu_list_free(&names->pmus);
	names->core = NULL;
}

const char *event_vendor_lack(const struct event_names *names)
{
	if (!names->vendor)
		return "this program has no vendor events, which need libpfm4: 'pmu encode' gives their raw names";
	return names->vendor->unavailable_reason();
}

void event_names_visit(const struct event_names *names, unsigned int kinds, event_visitor *visit,
		       void *context)
{
	generic_visit(kinds, visit, context);
	for (size_t i = 0; kinds & EVENT_SYSFS && i < names->pmus.count; i++)
		sysfs_visit(&names->pmus.pmus[i], visit, context);
	if (kinds & EVENT_TRACEPOINT)
		tracepoint_visit(names, visit, context);
	if (kinds & (EVENT_VENDOR | EVENT_MASK) && names->vendor)
		names->vendor->visit(kinds, visit, context);
}
