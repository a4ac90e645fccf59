/* SPDX-License-Identifier: GPL-2.0 */
/* The number and width of a PMU's counters, found by probing. */
#ifndef PMU_CAPACITY_H
#define PMU_CAPACITY_H

#include "pmu/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* More events than any PMU can run at once. */
#define MOST_COUNTERS 64

/*
 * How many events like the unopened @model run at once for the calling thread, up to MOST_COUNTERS,
 * or -1 if one cannot be read. The thread should be pinned. sysfs cannot report this: the NMI
 * watchdog holds a counter, and a hypervisor may offer fewer.
 */
int event_capacity(const struct event *model);

/* The pmc_width of the widest counter for @model. EOPNOTSUPP: the kernel does not report it. */
int event_counter_width(const struct event *model);

#ifdef __cplusplus
}
#endif

#endif
