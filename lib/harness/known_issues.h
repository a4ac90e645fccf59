/* SPDX-License-Identifier: GPL-2.0 */
/* Expected failures. docs/known-issues.md has the format. */
#ifndef LIB_HARNESS_KNOWN_ISSUES_H
#define LIB_HARNESS_KNOWN_ISSUES_H

#include "lib/base/util.h"

/* Starts the diagnostic for a defect that shows outside its range. */
#define DEFECT_PREFIX "this is defect "

struct patterns {
	const char **items;
	size_t count;
};

struct known_issue {
	const char *file;
	unsigned int line;
	struct patterns cases, failures;
	/* "less" or "more": the side of its range on which the failure's value lies. */
	struct patterns sides;
	/* Conditions; an empty list holds everywhere. */
	struct patterns archs, pmus, guests, kernels, qemus, preempt_rts;
	/* All but the reason may be NULL. @fatal says what running the case does to the kernel. */
	const char *name, *fix, *fatal, *reason;
};

struct known_issues {
	struct known_issue *entries;
	size_t count;
};

/* Where a case ran. */
struct issue_scope {
	const char *case_name;
	const char *arch;
	u64 kernel, qemu;
	bool preempt_rt;
	/* NULL outside a guest, and for a case on no core PMU. */
	const char *guest;
	const char *pmu;
	/* Another name of the case, or NULL. */
	const char *alias;
};

/* Adds the entries of @text, which it modifies and keeps. Dies on a bad line. */
void known_issues_parse(struct known_issues *list, char *text, const char *file);
/* The shipped entries and the user's, as the settings ask. */
void known_issues_load(struct known_issues *list);

bool known_issue_names(const struct known_issue *issue, const char *case_name);
bool known_issue_applies(const struct known_issue *issue, const struct issue_scope *scope);
/* Whether it would apply on some other version of the kernel or QEMU. */
bool known_issue_fits(const struct known_issue *issue, const struct issue_scope *scope);
/* For an issue that fits but does not apply: its name, and its fix. The caller frees it. */
char *known_issue_describe(const struct known_issue *issue, const struct issue_scope *scope);
/* "less" for "expected 4 to 5, got 1", or "more". NULL if the failure compares no numbers. */
const char *failure_side(const char *failure);
bool known_issue_explains(const struct known_issue *issue, const char *failure);

#endif
