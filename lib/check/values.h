/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The values that a case measured, for the HTML report. The case only stores a few words, in
 * memory that is mapped already; its supervisor formats them after the case.
 */
#ifndef LIB_CHECK_VALUES_H
#define LIB_CHECK_VALUES_H

#include "lib/base/range.h"
#include "lib/check/site.h"
#include "pmu/event.h"

/* Followed by the value, its min and max, time_running, time_enabled, and what was checked. */
#define VALUE_PREFIX "# VALUE "
/* For one attempt. 50% more are kept for values outside their bounds. */
#define MAX_VALUES 40

/* NULL unless a report wants the values. */
extern struct value_table *value_table;

void values_init(void);
/* First thing in the process of a case. */
void values_start(void);
/* @e may be NULL. */
void values_add(const struct site *site, const char *rule, va_list args, const struct event *e,
		u64 value, struct range range);
/* After the case, prints a line for each value. */
void values_print(void);

#endif
