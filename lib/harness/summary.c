// SPDX-License-Identifier: GPL-2.0
#include "lib/harness/summary.h"

const struct summary_section summary_sections[SUMMARY_SECTIONS] = {
	{ KSFT_FAIL, "Failed" },
	{ KSFT_XFAIL, "Known issues" },
	{ KSFT_XPASS, "Known issues that did not show" },
	{ KSFT_SKIP, "Skipped" },
	{ SUMMARY_VOID, "Void attempts" },
};

struct entry {
	int code;
	char *reason;
	size_t count;
};

static struct entry *entries;
static size_t entry_count;

size_t summary_add(int code, const char *reason)
{
	for (size_t i = 0; i < entry_count; i++)
		if (entries[i].code == code && !strcmp(entries[i].reason, reason))
			return entries[i].count++;
	APPEND(entries, entry_count, ((struct entry) { code, must(strdup(reason)), 1 }));
	return 0;
}

void summary_print(void)
{
	for (size_t s = 0; s < SUMMARY_SECTIONS; s++) {
		bool titled = false;

		for (size_t i = 0; i < entry_count; i++) {
			if (entries[i].code != summary_sections[s].code)
				continue;
			if (!titled)
				printf("# %s:\n", summary_sections[s].title);
			titled = true;
			printf("# %6zu  %s\n", entries[i].count, entries[i].reason);
		}
	}
}
