/* SPDX-License-Identifier: GPL-2.0 */
/* The sources of a core PMU. */
#ifndef LIB_SOURCE_HARDWARE_H
#define LIB_SOURCE_HARDWARE_H

#include "lib/source/source.h"

extern const struct feature feature_hardware;
/* With --counts, one of them is the event of --event. */
extern struct source source_instructions, source_branches, source_cycles;

/* Instructions, or else cycles, if one of them counts on the current CPU. */
const struct source *working_hardware_source(void);
/* What @source counts in @ns of the loop, at its fastest. */
u64 hardware_count_in(const struct source *source, u64 ns);
/* Whether an active counter also counts what other CPUs execute, as QEMU's do. */
bool counts_other_cpus(void);
/* Arm's counters have 32 bits unless the event asks for 64. False where there is no such choice. */
bool widen_counter(struct event *e);

#endif
