/* SPDX-License-Identifier: GPL-2.0 */
/* Probes of a source, on the current CPU. */
#ifndef LIB_SOURCE_PROBE_H
#define LIB_SOURCE_PROBE_H

#include "lib/source/source.h"
#include "pmu/capacity.h"

#define MAX_COUNTERS MOST_COUNTERS

/* The name under which the core PMU lists the event, or NULL. */
const char *source_sysfs_name(const struct source *source);
/* Whether the source exists and counts. */
const struct probe_result *source_probe(const struct source *source);
/*
 * The value is how many events can count at once. If the hardware has more counters, the result is
 * UNSUPPORTED when another user may hold them, and BROKEN otherwise.
 */
const struct probe_result *source_probe_capacity(const struct source *source);
/* Whether no other process holds a counter that the hardware @source could use. */
const struct probe_result *source_probe_unshared(const struct source *source);
/* Whether two active events both count. */
const struct probe_result *source_probe_second_event(const struct source *source);
/* Whether all that can run at once count. If not, the value is how many do. */
const struct probe_result *source_probe_counters(const struct source *source);
/* Whether exclude_user keeps the workload from being counted. */
const struct probe_result *source_probe_exclude(const struct source *source);

#endif
