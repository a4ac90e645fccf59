/* SPDX-License-Identifier: GPL-2.0 */
/* A second witness for features of the drivers that came no later than Linux 6.12. */
#ifndef TESTS_COMMON_INTEL_WITNESS_H
#define TESTS_COMMON_INTEL_WITNESS_H

#include "lib/suite.h"

/* Whether inherit goes with PERF_SAMPLE_READ. A kernel that has this must have those. */
static inline bool can_inherit_sample_read(void)
{
	struct event e;

	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_READ | PERF_SAMPLE_TID);
	e.attr.inherit = 1;
	return !event_open(&e);
}

#endif
