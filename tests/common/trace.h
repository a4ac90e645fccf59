/* SPDX-License-Identifier: GPL-2.0 */
/* The rules that tracepoints, uprobes and kprobes share. */
#ifndef TESTS_COMMON_TRACE_H
#define TESTS_COMMON_TRACE_H

#include "lib/source/trace.h"

/* Those of the counting, group, enable, reset and scope areas, with one open, as a close is slow. */
void expect_trace_rules(const struct source *source);

#endif
