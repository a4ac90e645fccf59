// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "lib/case/case.h"
#include "lib/fixture/child.h"
#include "lib/fixture/sample_rate.h"
#include "lib/source/named.h"
#include "lib/harness/kernel_log.h"
#include "lib/harness/main.h"
#include "lib/harness/header.h"
#include "lib/require/target.h"
#include "lib/harness/options.h"
#include "lib/harness/summary.h"
#include "lib/base/settings.h"

/* One of -r, -t, -f and -v; in upper case it excludes. */
struct filter {
	int option;
	const char *name;
	bool used;
};

static struct test_case *cases;
static size_t case_count;
static struct filter *filters;
static size_t filter_count;

void harness_add(const char *file, struct test_case test)
{
	const char *binary = strrchr(file, '/'), *area = binary;

	while (area > file && area[-1] != '/')
		area--;
	test.name = xasprintf("%.*s:%s.%s%s%s", (int)(strrchr(file, '.') - area), area,
			      test.fixture, test.variant, *test.variant ? "." : "", test.test);
	APPEND(cases, case_count, test);
}

void harness_finish_case(void)
{
	child_finish_all();
	if (!case_record->checks && case_record->ignored_check)
		case_skip(NEEDS_KNOWN_COUNT);
	case_record->finished = true;
}

static __noreturn void print_help(const char *program)
{
	printf("Usage: %s [-h] [-l] [-r CASE] [-t|-T TEST] [-f|-F FIXTURE] [-v|-V VARIANT]\n"
	       "Runs this binary's cases and prints TAP.\n\n"
	       "  -l          list the cases\n"
	       "  -r CASE     run this case, named as -l lists it or without AREA/BINARY:\n"
	       "  -t -f -v    run this test, fixture or variant\n"
	       "  -T -F -V    leave it out; the first option that matches a case decides\n\n"
	       "The runner's options are settings in the environment, each with the prefix\n"
	       "%s: PMU=NAME REQUIRE=A,B KNOWN_ISSUES=FILE REPEAT=N TIMEOUT=SECONDS\n"
	       "STRICT=1 INTRUSIVE=1 LONG=1 FAIL_FAST=1.\n\n"
	       "Exit status: 0 no failure, 1 a failure or wrong usage, 4 everything skipped.\n",
	       program, SETTING_PREFIX);
	exit(0);
}

/* Returns whether to list the cases instead of running them. */
static bool parse_options(int argc, char **argv)
{
	bool list = false;
	int option;

	if (argc > 1 && !strcmp(argv[1], "--help"))
		print_help(argv[0]);
	while ((option = getopt(argc, argv, ":hlr:t:T:f:F:v:V:")) != -1) {
		if (option == 'h')
			print_help(argv[0]);
		if (option == ':')
			die("-%c needs a name", optopt);
		if (option == '?')
			die("unknown option -%c; see -h", optopt);
		if (option == 'l')
			list = true;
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
	size_t kept = 0;

	for (size_t i = 0; i < case_count; i++) {
		if (!strcmp(cases[i].variant, EVENT_VARIANT) == !!settings.event &&
		    is_selected(&cases[i]))
			cases[kept++] = cases[i];
		else
			free(cases[i].name);
	}
	case_count = kept;
	for (size_t i = 0; i < filter_count; i++)
		if (!filters[i].used)
			die("-%c %s matches no case; see -l", filters[i].option, filters[i].name);
}

static void print_rerun(const char *program, const struct test_case *test)
{
	if (settings.rerun)
		printf("#   rerun: %s %s\n", settings.rerun, test->name);
	else
		printf("#   rerun: %s -r %s\n", program, strchr(test->name, ':') + 1);
}

static int run_cases(const char *program)
{
	bool bail_out = false;
	char *header;

	ksft_print_header();
	ksft_set_plan(case_count);
	header = header_format();
	fputs(header, stdout);
	free(header);
	for (size_t i = 0; i < case_count && !bail_out; i++) {
		struct verdict verdict = supervise(&cases[i]);
		const char *format = verdict.code != KSFT_FAIL && *verdict.reason ? "%s" : NULL;

		if (verdict.code == KSFT_FAIL)
			print_rerun(program, &cases[i]);
		ksft_test_result_code(verdict.code, cases[i].name, format, verdict.reason);
		summary_add(verdict.code, verdict.reason);
		bail_out = verdict.code == KSFT_FAIL && settings.fail_fast;
	}
	sample_rate_restore();
	/* The runner prints one summary for all binaries. */
	if (!setting_get("GO_FD"))
		summary_print();
	if (bail_out)
		printf(TAP_BAIL_OUT " a case failed\n");
	else
		tap_print_totals(&ksft_cnt);
	finish_output();
	return exit_status(&ksft_cnt);
}

int harness_main(int argc, char **argv)
{
	bool list;

	child_resume_after_exec(argc, argv);
	list = parse_options(argc, argv);
	settings_load();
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
	require_option_init();
	target_init();
	option_event_init();
	supervisor_init();
	kernel_log_open();
	sample_rate_watch();
	return run_cases(argv[0]);
}
