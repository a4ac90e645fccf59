// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>

#include "lib/base/settings.h"
#include "lib/harness/subject.h"
#include "lib/source/hardware.h"
#include "lib/source/named.h"
#include "lib/source/software.h"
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

/* By name too, as the host lists the cases for a guest. */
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

/* NULL unless the variant is one of FIXTURE_SOURCES(), which are named for their source. */
static const struct source *source_of_case(const struct test_case *test)
{
	static const struct {
		const char *variant;
		const struct source *source;
	} sources[] = {
		{ "instructions", &source_instructions },
		{ "branches", &source_branches },
		{ "cycles", &source_cycles },
		{ "page_faults", &source_page_faults },
		{ "watchpoint", &source_watchpoint },
		{ "task_clock", &source_task_clock },
		{ "cpu_clock", &source_cpu_clock },
		{ EVENT_VARIANT, &source_event },
	};

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		if (!strcmp(test->variant, sources[i].variant) &&
		    *(const struct source *const *)test->variant_data == sources[i].source)
			return sources[i].source;
	return NULL;
}

static bool has_other_variant(const struct test_case *test, const struct test_case *cases,
			      size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (cases[i].fixture == test->fixture &&
		    cases[i].harness_variant != test->harness_variant)
			return true;
	return false;
}

bool subject_adopt(struct test_case *test, const struct test_case *cases, size_t count)
{
	const struct source *counted = option_counted_source(), *source;
	bool is_event_variant = !strcmp(test->variant, EVENT_VARIANT);

	if (builtin)
		return !is_event_variant && matches_any(test->name, builtin->cases);
	if (!counted)
		return is_event_variant == !!settings.event;
	source = source_of_case(test);
	if (!source) {
		test->needs_event = !is_event_variant;
		return is_event_variant || matches_any(test->name, fixed_source_cases);
	}
	/* A fixture with instructions alone has chosen them for its speed. */
	if (source != counted &&
	    (source != &source_instructions || has_other_variant(test, cases, count)))
		return false;
	test->source = counted;
	test->needs_event = true;
	test->alias = test->name;
	test->variant = EVENT_VARIANT;
	test->name = xasprintf("%.*s%s." EVENT_VARIANT ".%s", (int)strcspn(test->alias, ":") + 1,
			       test->alias, test->fixture, test->test);
	return true;
}
