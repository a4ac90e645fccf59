// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <signal.h>

#include "lib/base/clock.h"
#include "lib/base/settings.h"
#include "lib/harness/main.h"
#include "utils/common/spawn.h"
#include "utils/runner/catalog.h"

static void list_binary(struct plan *plan, const char *dir, const char *binary)
{
	char *path = xasprintf("%s/%s", dir, binary), *prefix = xasprintf("%s:", binary);
	u64 deadline = wall_ns() + settings.timeout_seconds * SEC;
	size_t count_before = plan->count;
	struct line line = { 0 };
	struct process process;
	int end;

	process_spawn(&process, (const char *[]) { path, "-l", NULL });
	while (!(end = process_read_line(&process, &line, deadline)) &&
	       skip_prefix(line.text, prefix))
		APPEND(plan->cases, plan->count,
		       ((struct planned_case) { .name = must(strdup(line.text)) }));
	process_stop(&process, SIGKILL);
	process_obey_interrupt();
	if (!end)
		die("%s -l printed '%s', which is not one of its cases", path, line.text);
	if (end == PROCESS_TIMEOUT)
		die("%s -l timed out", path);
	if (process.status)
		die("%s -l %s", path, process_describe_end(&process));
	/* Not every binary has a case for --event or --pmu. */
	if (plan->count == count_before && !settings.event && !settings.pmu)
		die("%s has no cases", path);
	free(prefix);
	free(path);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Without @area, goes through the areas. */
static void list_dir(struct plan *plan, const char *dir, const char *area)
{
	char *path = xasprintf("%s/%s", dir, area ? area : "");
	struct dirent **entries;
	int count = scandir(path, &entries, is_visible, alphasort);

	if (count < 0)
		die("cannot read %s: %s", path, strerror(errno));
	for (int i = 0; i < count; i++) {
		char *binary = area ? xasprintf("%s/%s", area, entries[i]->d_name) : NULL;

		if (binary)
			list_binary(plan, dir, binary);
		else
			list_dir(plan, dir, entries[i]->d_name);
		free(binary);
		free(entries[i]);
	}
	free(entries);
	free(path);
}

void catalog_load(struct plan *plan, const char *dir)
{
	list_dir(plan, dir, NULL);
	if (!plan->count)
		die("%s holds no tests", dir);
}

/* The harness names the cases and applies the settings, as it does in a binary. */
static __noreturn void list_declared(const char *path)
{
	char *file, *fixture, *variant, *test;
	FILE *declared = fopen(path, "re");

	if (!declared)
		die("cannot read %s: %s", path, strerror(errno));
	while (fscanf(declared, "%ms %ms %ms %ms", &file, &fixture, &variant, &test) == 4)
		harness_add(file,
			    (struct test_case) { .fixture = fixture,
						 .variant = strcmp(variant, "-") ? variant : "",
						 .test = test });
	optind = 0;
	harness_main(2, (char *[]) { "", "-l", NULL });
	_exit(fflush(stdout) != 0);
}

void catalog_load_declared(struct plan *plan, const char *path)
{
	struct line line = { 0 };
	struct process process;
	pid_t pid = process_fork(&process);

	if (pid < 0)
		die("cannot fork: %s", strerror(errno));
	if (!pid)
		list_declared(path);
	while (!process_read_line(&process, &line, wall_ns() + settings.timeout_seconds * SEC))
		APPEND(plan->cases, plan->count,
		       ((struct planned_case) { .name = must(strdup(line.text)) }));
	process_stop(&process, SIGKILL);
	process_obey_interrupt();
	if (process.status || !plan->count)
		die("%s lists no cases: %s", path, plan->count ? line.text : "run make clean");
}

/* A case's whole name means that case alone, even where it is part of a longer name. */
static void mark_matches(const struct plan *plan, const char *pattern, bool *marks)
{
	bool found = false;

	for (size_t i = 0; i < plan->count; i++) {
		if (!strcmp(plan->cases[i].name, pattern)) {
			marks[i] = true;
			return;
		}
	}
	for (size_t i = 0; i < plan->count; i++)
		if (text_matches(plan->cases[i].name, pattern))
			found = marks[i] = true;
	if (!found)
		die("'%s' matches no case; see --list", pattern);
}

void catalog_select(struct plan *plan, const struct options *options)
{
	bool *wanted = must(calloc(plan->count, 2 * sizeof(bool))),
	     *excluded = wanted + plan->count;
	size_t kept = 0;

	for (size_t i = 0; i < options->pattern_count; i++)
		mark_matches(plan, options->patterns[i], wanted);
	for (size_t i = 0; i < options->exclude_count; i++)
		mark_matches(plan, options->excludes[i], excluded);
	for (size_t i = 0; i < plan->count; i++) {
		if (wanted[i] || !options->pattern_count)
			plan->cases[kept++] =
				(struct planned_case) { plan->cases[i].name, excluded[i] };
		else
			free(plan->cases[i].name);
	}
	plan->count = kept;
	free(wanted);
}
