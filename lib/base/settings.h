/* SPDX-License-Identifier: GPL-2.0 */
/* The settings of a run. They live in the environment, so a binary run by hand obeys them too. */
#ifndef LIB_BASE_SETTINGS_H
#define LIB_BASE_SETTINGS_H

#include "lib/base/util.h"

#define SETTING_PREFIX "PMU_SELFTESTS_"

struct settings {
	/* NULL if unset. */
	const char *pmu;
	const char *event;
	const char *counts;
	const char *require;
	const char *known_issues;
	/* Where sysfs is mounted. Never NULL. */
	const char *sysfs;
	bool strict;
	bool intrusive;
	bool long_run;
	bool fail_fast;
	bool trace;
	bool no_fork;
	/* @event is only the name of @pmu, and the cases choose one of its events. */
	bool event_from_pmu;
	unsigned int repeat;
	unsigned int timeout_seconds;
	/* Set by the runner alone: the guest, QEMU's version, and the rerun command's prefix. */
	const char *guest, *qemu;
	const char *rerun;
};

extern struct settings settings;

/* Dies on a bad value. */
void settings_load(void);
/* @name is without the prefix. NULL if it is unset or empty. */
const char *setting_get(const char *name);
void setting_set(const char *name, const char *value);
/* Dies unless @text is a whole number from 1 to @max. */
unsigned int parse_count(const char *what, const char *text, unsigned int max);

#endif
