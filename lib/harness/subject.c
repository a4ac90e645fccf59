// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>

#include "lib/base/settings.h"
#include "lib/harness/subject.h"
#include "lib/source/hardware.h"
#include "lib/source/lists.h"
#include "lib/source/named.h"
#include "pmu/file.h"

#define MAX_GLOBS 5

/* The PMUs of the perf core itself, and their cases. */
static const struct builtin_pmu {
	const char *name, *cases[MAX_GLOBS];
} builtin_pmus[] = {
	{ "software", { "*.page_faults.*", "*.task_clock.*", "*.cpu_clock.*", "*.software.*" } },
	{ "breakpoint", { "*.watchpoint.*", "breakpoint/*" } },
	{ "tracepoint", { "*.tracepoint.*", "tracepoint/*" } },
	{ "uprobe", { "*.uprobe.*", "uprobe/*" } },
	{ "kprobe", { "*.kprobe.*", "kprobe/*" } },
}, *builtin;

/* Some of these have no variant for it, but use a hardware source all the same. */
static const char *const fixed_source_cases[MAX_GLOBS] = { "multiplex/*", "overflow/*",
							   "sample/hardware:global.*" };

static bool matches_any(const char *text, const char *const globs[MAX_GLOBS])
{
	for (int i = 0; i < MAX_GLOBS && globs[i]; i++)
		if (!fnmatch(globs[i], text, 0))
			return true;
	return false;
}

/* The PMU of a guest is not in our sysfs. */
static bool is_core_pmu(const char *name)
{
	static const char *const names[MAX_GLOBS] = { "cpu", "cpu_*", "cpum_cf", "armv*",
						      "apple_*" };

	return matches_any(name, names) ||
	       pmu_file_exists("%s/bus/event_source/devices/%s/cpus", settings.sysfs, name);
}

void subject_init(void)
{
	if (!settings.pmu || settings.event || is_core_pmu(settings.pmu))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(builtin_pmus); i++)
		if (!strcmp(builtin_pmus[i].name, settings.pmu))
			builtin = &builtin_pmus[i];
	settings.event_from_pmu = !builtin;
	if (settings.event_from_pmu)
		settings.event = settings.pmu;
}

#define IS_VARIANT(test, name) || !strcmp((test)->variant, #name)

static bool has_known_source(const struct test_case *test)
{
	return false KNOWN_SOURCES(IS_VARIANT, test);
}

/* Whether another variant of the fixture has a source with a known count. */
static bool has_other_source(const struct test_case *test, const struct test_case *cases,
			     size_t count)
{
	size_t length = strcspn(test->name, ".") + 1;

	for (const struct test_case *other = cases; other < cases + count; other++)
		if (!strncmp(other->name, test->name, length) &&
		    strcmp(other->variant, test->variant) != 0 && has_known_source(other))
			return true;
	return false;
}

bool subject_adopt(struct test_case *test, const struct test_case *cases, size_t count)
{
	bool is_event_variant = !strcmp(test->variant, EVENT_VARIANT);

	if (builtin)
		return !is_event_variant && matches_any(test->name, builtin->cases);
	if (!option_counted_source())
		return is_event_variant == !!settings.event;
	if (is_event_variant)
		return !has_other_source(test, cases, count);
	test->needs_event = true;
	if (!has_known_source(test))
		return matches_any(test->name, fixed_source_cases);
	/* A fixture with instructions alone has chosen them for its speed. */
	if (strcmp(test->variant, settings.counts) != 0 &&
	    (strcmp(test->variant, "instructions") != 0 || has_other_source(test, cases, count)))
		return false;
	test->source = option_counted_source();
	test->alias = test->name;
	test->variant = EVENT_VARIANT;
	test->name = xasprintf("%.*s." EVENT_VARIANT ".%s", (int)strcspn(test->alias, "."),
			       test->alias, test->test);
	return true;
}

/* A variant of FIXTURE_SOURCES() is one pointer. Others may only be named like a source. */
const void *subject_variant_data(const struct test_case *test, const void *data)
{
	const struct source *const *source = data;

	return test->source && *source == &source_instructions ? &test->source : data;
}
