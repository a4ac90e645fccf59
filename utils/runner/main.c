// SPDX-License-Identifier: GPL-2.0
/* The runner: selects cases, runs them here or in a guest, and prints one TAP stream. */
#include <libgen.h>
#include <sys/auxv.h>

#include "lib/source/named.h"
#include "lib/harness/known_issues.h"
#include "lib/harness/main.h"
#include "lib/harness/process.h"
#include "lib/harness/options.h"
#include "lib/base/settings.h"
#include "lib/require/target.h"
#include "utils/common/vendor_event.h"
#include "utils/guest/guest.h"
#include "utils/guest/prepare.h"
#include "utils/guest/shell.h"
#include "utils/runner/catalog.h"
#include "utils/runner/execute.h"
#include "utils/runner/html.h"
#include "utils/runner/junit.h"
#include "utils/runner/report.h"
#include "utils/runner/report_file.h"

static struct options options;
static struct known_issues known_issues;
static struct plan plan;
static char *tests_dir, *junit_path, *html_path;

/* The tests are next to the runner, and so is the source of an installed suite. */
static void find_dirs(void)
{
	/* Unlike /proc/self/exe, this is there on a board that has mounted nothing. */
	const char *exec_path = (const char *)getauxval(AT_EXECFN), *dir;
	char *self = realpath(exec_path, NULL), *source;

	if (!self)
		die("cannot find the directory of %s: %s", exec_path, strerror(errno));
	dir = dirname(self);
	if (setting_get("TESTS"))
		tests_dir = must(strdup(setting_get("TESTS")));
	else
		tests_dir = xasprintf("%s/tests", dir);
	source = xasprintf("%s/source", dir);
	if (!setting_get("SOURCE") && !access(source, F_OK))
		setting_set("SOURCE", source);
	free(source);
	free(self);
}

static void check_reports(void)
{
	junit_path = options.junit ? report_file_check(options.junit) : NULL;
	html_path = options.html ? report_file_check(options.html) : NULL;
	if (junit_path && html_path && !strcmp(junit_path, html_path))
		die("--junit and --html name the same file");
}

static bool write_reports(void)
{
	bool written = true;

	record.bail_out = plan.bail_out;
	/* A CI server that sees fewer cases than before would treat them as deleted. */
	for (size_t i = plan.next; i < plan.count; i++)
		record_result(plan.cases[i].name, KSFT_SKIP, "not run, as the run ended early");
	if (junit_path)
		written = report_file_write(junit_path, junit_write);
	if (html_path)
		written &= report_file_write(html_path, html_write);
	return written;
}

static void warn_unused_issues(void)
{
	for (size_t i = 0; i < known_issues.count; i++) {
		const struct known_issue *issue = &known_issues.entries[i];
		bool used = issue->file != settings.known_issues;

		for (size_t j = 0; !used && j < plan.count; j++)
			used = known_issue_names(issue, plan.cases[j].name);
		if (!used)
			fprintf(stderr, "%s:%u: this entry matches no case\n", issue->file,
				issue->line);
	}
}

/* We become the case's binary, so that a debugger of ours is one of the case. */
static void obey_no_fork(void)
{
	const char *name;
	char *path;

	if (plan.count != 1)
		die("--no-fork runs one case, not %zu: give its whole name", plan.count);
	if (options.vm || junit_path || html_path || plan.cases->excluded)
		return;
	name = plan.cases->name;
	path = xasprintf("%s/%.*s", tests_dir, binary_length(name), name);
	execl(path, path, "-r", name, NULL);
	die("cannot run %s: %s", path, strerror(errno));
}

int main(int argc, char **argv)
{
	int status;

	options_parse(&options, argc, argv);
	/* The binaries would each reject a bad setting. */
	require_option_init();
	known_issues_load(&known_issues);
	if (options.vm) {
		guest_check_options(&options);
	} else {
		/* A mistyped --pmu would select the wrong cases. */
		target_init();
		option_event_translate();
	}

	process_supervise();
	check_reports();
	find_dirs();
	if (options.vm && !options.list) {
		guest_prepare(&options);
		catalog_load_declared(&plan, guest_files.cases);
	} else {
		catalog_load(&plan, tests_dir);
	}
	warn_unused_issues();
	catalog_select(&plan, &options);
	if (options.shard.count)
		shard_select(&plan, options.shard);
	if (options.list) {
		for (size_t i = 0; i < plan.count; i++)
			puts(plan.cases[i].name);
		finish_output();
		return 0;
	}

	if (options.shell)
		return guest_shell(&plan, &options);
	if (settings.no_fork)
		obey_no_fork();
	if (options.vm)
		guest_execute_plan(&plan, &options);
	else
		execute_plan(&plan, tests_dir);
	status = report_end(plan.bail_out);
	return write_reports() ? status : EXIT_USAGE;
}
