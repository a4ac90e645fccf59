/* SPDX-License-Identifier: GPL-2.0 */
/* The verdict on the current case, given the known issues. */
#ifndef LIB_HARNESS_VERDICT_H
#define LIB_HARNESS_VERDICT_H

#include "lib/case/case.h"
#include "lib/harness/known_issues.h"

struct verdict {
	/* One of KSFT_*. */
	int code;
	/* For a failure: the defect that it shows, its root cause, or else the case's name. */
	char reason[512];
};

void verdict_init(void);
/*
 * Makes @name the current case. Known issues for @alias, if any, apply too. Returns true, and a skip,
 * if the case is known to hang or crash this kernel.
 */
bool verdict_begin_case(const char *name, const char *alias, struct verdict *verdict);
/* XFAIL only if each failure in @output has an entry that applies. */
struct verdict verdict_of_run(const struct case_record *record, const char *output);
/* Names the defect, if the verdict is a failure that is known from other versions. */
void verdict_print_defect(const struct verdict *verdict);

#endif
