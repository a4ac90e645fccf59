// SPDX-License-Identifier: GPL-2.0
#include "lib/base/dummy.h"
#include "lib/case/case.h"
#include "lib/case/overhead.h"
#include "lib/require/neighbour.h"
#include "lib/require/privilege.h"

bool neighbour_is_due(unsigned int target)
{
	unsigned int sum = 0;

	/* The probes for a run's header have no name. */
	if (!case_name)
		return false;
	for (const char *c = case_name; *c; c++)
		sum += *c;
	/* The lowest bit picks one of two CPUs. */
	return (sum / 2 + target) % 2 && perf_is_permitted(0);
}

void neighbour_start(void)
{
	struct event e;

	overhead_add_calls(20);
	if (case_record->cpu < 0 || !neighbour_is_due(case_record->target))
		return;
	event_init_dummy_with(&e, &(struct perf_event_attr) { .pinned = 1 });
	/* A refusal is for the cases that require CPU-wide events to report. */
	event_open_with_cpu(&e, case_record->cpu);
}
