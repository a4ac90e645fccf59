/* SPDX-License-Identifier: GPL-2.0 */
/* The lists of sources that FIXTURE_SOURCES() takes. */
#ifndef LIB_SOURCE_LISTS_H
#define LIB_SOURCE_LISTS_H

/* clang-format off */
#define INSTRUCTIONS(X, f) X(f, instructions)
#define RETIRED_SOURCES(X, f) X(f, instructions) X(f, branches)
#define HARDWARE_SOURCES(X, f) RETIRED_SOURCES(X, f) X(f, cycles)
#define CLOCK_SOURCES(X, f) X(f, task_clock) X(f, cpu_clock)
#define SOFTWARE_SOURCES(X, f) X(f, page_faults) X(f, watchpoint) CLOCK_SOURCES(X, f)
/* Those whose workload generates the same count each time. */
#define DISCRETE_SOURCES(X, f) RETIRED_SOURCES(X, f) X(f, page_faults) X(f, watchpoint)
/* Those with a known minimum count, and so a known number of periods. */
#define KNOWN_SOURCES(X, f) HARDWARE_SOURCES(X, f) SOFTWARE_SOURCES(X, f)
#define ALL_SOURCES(X, f) KNOWN_SOURCES(X, f) X(f, event)
/* See lib/source/trace.h. */
#define PROBE_SOURCES(X, f) X(f, uprobe) X(f, kprobe)
#define TRACE_SOURCES(X, f) X(f, tracepoint) PROBE_SOURCES(X, f)
/* All that can overflow. See tests/common/overflow.h. */
#define OVERFLOW_SOURCES(X, f) KNOWN_SOURCES(X, f) TRACE_SOURCES(X, f)
/* clang-format on */

#endif
