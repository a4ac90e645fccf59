/* SPDX-License-Identifier: GPL-2.0 */
/* Expected failures. docs/known-issues.md has the format. */
#ifndef LIB_HARNESS_KNOWN_ISSUES_H
#define LIB_HARNESS_KNOWN_ISSUES_H

#include "lib/base/util.h"

struct patterns {
	const char **items;
	size_t count;
};

struct known_issue {
	const char *file;
	unsigned int line;
	struct patterns cases, failures;
	/* Conditions; an empty list holds everywhere. */
	struct patterns archs, pmus, guests, kernels;
	const char *reason;
};

struct known_issues {
	struct known_issue *entries;
	size_t count;
};

/* Where a case ran. */
struct issue_scope {
	const char *case_name;
	const char *arch;
	const char *kernel_release;
	/* NULL outside a guest, and for a case on no core PMU. */
	const char *guest;
	const char *pmu;
};

/* Adds the entries of @text, which it modifies and keeps. Dies on a bad line. */
void known_issues_parse(struct known_issues *list, char *text, const char *file);
/* The shipped entries and the user's, as the settings ask. */
void known_issues_load(struct known_issues *list);

bool known_issue_names(const struct known_issue *issue, const char *case_name);
bool known_issue_applies(const struct known_issue *issue, const struct issue_scope *scope);
bool known_issue_explains(const struct known_issue *issue, const char *failure);

#endif
