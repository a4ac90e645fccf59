// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"

#define MAX_REPEATS 1000000
#define MAX_SECONDS 86400
#define DEFAULT_SECONDS 10
#define LONG_RUN_SECONDS 120

struct settings settings;

const char *setting_get(const char *name)
{
	char *variable = xasprintf(SETTING_PREFIX "%s", name);
	const char *value = getenv(variable);

	free(variable);
	return value && *value ? value : NULL;
}

void setting_set(const char *name, const char *value)
{
	char *variable = xasprintf(SETTING_PREFIX "%s", name);

	setenv(variable, value, 1);
	free(variable);
}

unsigned int parse_count(const char *what, const char *text, unsigned int max)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (end[strspn(end, " ")] || number < 1 || number > (long)max)
		die("%s must be a whole number from 1 to %u, not '%s'", what, max, text);
	return number;
}

static bool get_switch(const char *name)
{
	const char *value = setting_get(name);

	if (value && strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
		die(SETTING_PREFIX "%s must be 0 or 1, not '%s'", name, value);
	return value && *value == '1';
}

static void check_combinations(void)
{
	static const char *const counts[] = { "instructions", "branches", "cycles", "loads",
					      "stores" };
	bool is_known = !settings.counts;

	for (size_t i = 0; i < ARRAY_SIZE(counts) && !is_known; i++)
		is_known = !strcmp(settings.counts, counts[i]);
	if (!is_known)
		die("--counts takes instructions, branches, cycles, loads or stores, not '%s'",
		    settings.counts);
	if (settings.counts && !settings.event)
		die("--counts says what the event of --event counts, and needs one");
	if (settings.no_fork && settings.repeat > 1)
		die("--no-fork runs a case once, so it takes no --repeat");
}

void settings_load(void)
{
	const char *repeat = setting_get("REPEAT"), *timeout = setting_get("TIMEOUT");

	settings = (struct settings) {
		.pmu = setting_get("PMU"),
		.event = setting_get("EVENT"),
		.counts = setting_get("COUNTS"),
		.require = setting_get("REQUIRE"),
		.known_issues = setting_get("KNOWN_ISSUES"),
		.sysfs = setting_get("SYSFS") ? setting_get("SYSFS") : "/sys",
		.strict = get_switch("STRICT"),
		.intrusive = get_switch("INTRUSIVE"),
		.long_run = get_switch("LONG"),
		.fail_fast = get_switch("FAIL_FAST"),
		.trace = get_switch("TRACE"),
		.no_fork = get_switch("NO_FORK"),
		.repeat = repeat ? parse_count("the number of repeats", repeat, MAX_REPEATS) : 1,
		.guest = setting_get("GUEST"),
		.qemu = setting_get("QEMU"),
		.rerun = setting_get("RERUN"),
	};
	if (timeout)
		settings.timeout_seconds = parse_count("the timeout", timeout, MAX_SECONDS);
	else
		settings.timeout_seconds = settings.long_run ? LONG_RUN_SECONDS : DEFAULT_SECONDS;
	check_combinations();
}
