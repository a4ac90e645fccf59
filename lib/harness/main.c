// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <getopt.h>

#include "lib/case/case.h"
#include "lib/fixture/child.h"
#include "lib/fixture/sample_rate.h"
#include "lib/source/named.h"
#include "lib/harness/kernel_log.h"
#include "lib/harness/main.h"
#include "lib/harness/header.h"
#include "lib/require/target.h"
#include "lib/harness/no_fork.h"
#include "lib/harness/options.h"
#include "lib/harness/subject.h"
#include "lib/harness/summary.h"
#include "lib/base/settings.h"

/* One of -r, -t, -f and -v; in upper case it excludes. */
struct filter {
	int option;
	const char *name;
	bool used;
};

/* All of the binary's, and those that are selected. */
static struct test_case *declared, *cases;
static size_t declared_count, case_count;
static struct filter *filters;
static size_t filter_count;
static const char *program;

void harness_add(const char *file, struct test_case test)
{
	const char *binary = strrchr(file, '/'), *area = binary;

	while (area > file && area[-1] != '/')
		area--;
	test.name = xasprintf("%.*s:%s.%s%s%s", (int)(strrchr(file, '.') - area), area,
			      test.fixture, test.variant, *test.variant ? "." : "", test.test);
	APPEND(declared, declared_count, test);
}

void harness_finish_case(void)
{
	child_finish_all();
	if (!case_record->checks && case_record->ignored_check)
		case_skip(NEEDS_KNOWN_COUNT);
	case_record->finished = true;
}

static __noreturn void print_help(void)
{
	printf("Usage: %s [-h] [-l] [-r CASE] [-t|-T TEST] [-f|-F FIXTURE] [-v|-V VARIANT]\n"
	       "       [--trace] [--no-fork]\n"
	       "Runs this binary's cases and prints TAP.\n\n"
	       "  -l          list the cases\n"
	       "  -r CASE     run this case, named as -l lists it or without AREA/BINARY:\n"
	       "  -t -f -v    run this test, fixture or variant\n"
	       "  -T -F -V    leave it out; the first option that matches a case decides\n"
	       "  --trace     print each perf call of a case\n"
	       "  --no-fork   run one case in this process, for a debugger\n\n"
	       "The runner's options are settings in the environment, each with the prefix\n"
	       "%s: PMU=NAME REQUIRE=A,B KNOWN_ISSUES=FILE REPEAT=N TIMEOUT=SECONDS\n"
	       "EVENT=NAME COUNTS=WHAT STRICT=1 INTRUSIVE=1 LONG=1 FAIL_FAST=1 TRACE=1 NO_FORK=1.\n\n"
	       "Exit status: 0 no failure, 1 a failure or wrong usage, 4 everything skipped.\n",
	       program, SETTING_PREFIX);
	exit(0);
}

/* Returns whether to list the cases instead of running them. */
static bool parse_options(int argc, char **argv)
{
	enum {
		TRACE = 0x100,
		NO_FORK
	};
	static const struct option words[] = { { "help", 0, NULL, 'h' },
					       { "trace", 0, NULL, TRACE },
					       { "no-fork", 0, NULL, NO_FORK },
					       { 0 } };
	bool list = false;
	int option;

	while ((option = getopt_long(argc, argv, ":hlr:t:T:f:F:v:V:", words, NULL)) != -1) {
		if (option == 'h')
			print_help();
		if (option == ':')
			die("-%c needs a name", optopt);
		if (option == '?' && (!optopt || !isascii(optopt)))
			die("unknown option '%s'; see -h", argv[optind - 1]);
		if (option == '?')
			die("unknown option -%c; see -h", optopt);
		if (option == 'l')
			list = true;
		else if (option == TRACE || option == NO_FORK)
			setting_set(option == TRACE ? "TRACE" : "NO_FORK", "1");
		else
			APPEND(filters, filter_count, ((struct filter) { option, optarg, false }));
	}
	if (optind < argc)
		die("unexpected argument '%s'; -r runs one case", argv[optind]);
	return list;
}

static bool filter_matches(const struct filter *filter, const struct test_case *test)
{
	switch (tolower(filter->option)) {
	case 't':
		return !strcmp(filter->name, test->test);
	case 'f':
		return !strcmp(filter->name, test->fixture);
	case 'v':
		return !strcmp(filter->name, test->variant);
	default:
		return !strcmp(filter->name, strchr(test->name, ':') + 1) ||
		       !strcmp(filter->name, test->name);
	}
}

static bool is_selected(const struct test_case *test)
{
	const struct filter *first = NULL;
	bool only_excludes = true;

	for (size_t i = 0; i < filter_count; i++) {
		only_excludes &= !islower(filters[i].option);
		if (filter_matches(&filters[i], test)) {
			filters[i].used = true;
			first = first ? first : &filters[i];
		}
	}
	return first ? islower(first->option) : only_excludes;
}

static void select_cases(void)
{
	for (size_t i = 0; i < declared_count; i++) {
		struct test_case test = declared[i];

		if (subject_adopt(&test, declared, declared_count) && is_selected(&test))
			APPEND(cases, case_count, test);
		else if (test.alias)
			free(test.name);
	}
	for (size_t i = 0; i < filter_count; i++)
		if (!filters[i].used)
			die("-%c %s matches no case; see -l", filters[i].option, filters[i].name);
}

static void report_result(const struct test_case *test, const struct verdict *verdict)
{
	const char *format = verdict->code != KSFT_FAIL && *verdict->reason ? "%s" : NULL;

	if (verdict->code == KSFT_FAIL && settings.rerun)
		printf("#   rerun: %s %s\n", settings.rerun, test->name);
	else if (verdict->code == KSFT_FAIL)
		printf("#   rerun: %s -r %s\n", program, strchr(test->name, ':') + 1);
	ksft_test_result_code(verdict->code, test->name, format, verdict->reason);
	summary_add(verdict->code, verdict->reason);
}

static bool must_bail_out(void)
{
	return settings.fail_fast && ksft_cnt.ksft_fail;
}

/* Returns the exit status. */
static int report_end(void)
{
	sample_rate_restore();
	/* The runner prints one summary for all binaries. */
	if (!setting_get("GO_FD"))
		summary_print();
	if (must_bail_out())
		printf(TAP_BAIL_OUT " a case failed\n");
	else
		tap_print_totals(&ksft_cnt);
	finish_output();
	return exit_status(&ksft_cnt);
}

static int report_only_case(struct verdict verdict)
{
	report_result(cases, &verdict);
	return report_end();
}

static int run_cases(void)
{
	char *header;

	ksft_print_header();
	ksft_set_plan(case_count);
	header = header_format();
	fputs(header, stdout);
	free(header);
	if (settings.no_fork)
		no_fork_run(cases, report_only_case);
	for (size_t i = 0; i < case_count && !must_bail_out(); i++) {
		struct verdict verdict = supervise(&cases[i]);

		report_result(&cases[i], &verdict);
	}
	return report_end();
}

int harness_main(int argc, char **argv)
{
	bool list;

	child_resume_after_exec(argc, argv);
	program = argv[0];
	list = parse_options(argc, argv);
	settings_load();
	subject_init();
	select_cases();
	if (list) {
		for (size_t i = 0; i < case_count; i++)
			puts(cases[i].name);
		return 0;
	}
	if (!case_count && settings.event)
		die("no case is left to run with --event");
	if (!case_count)
		die("no case is left to run");
	if (settings.no_fork && case_count > 1)
		die("--no-fork runs one case, not %zu: choose it with -r", case_count);
	require_option_init();
	target_init();
	option_event_init();
	if (settings.no_fork)
		no_fork_init();
	else
		supervisor_init();
	kernel_log_open();
	sample_rate_watch();
	return run_cases();
}
