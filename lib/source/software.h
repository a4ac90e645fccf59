/* SPDX-License-Identifier: GPL-2.0 */
/* The sources that need no core PMU. */
#ifndef LIB_SOURCE_SOFTWARE_H
#define LIB_SOURCE_SOFTWARE_H

#include "lib/source/source.h"

extern const struct feature feature_watchpoint;
extern const struct source source_page_faults, source_watchpoint;
extern const struct source source_task_clock, source_cpu_clock;

#endif
