// SPDX-License-Identifier: GPL-2.0
/* TAP on standard output; at a terminal with colour and progress. */
#include <sys/ioctl.h>
#include <termios.h>

#include "lib/harness/main.h"
#include "lib/check/values.h"
#include "lib/harness/summary.h"
#include "utils/runner/record.h"
#include "utils/runner/report.h"

#define CLEAR_LINE "\r\033[K"

static bool terminal, colour;

void report_begin(size_t cases)
{
	const char *type = getenv("TERM");

	terminal = isatty(STDOUT_FILENO);
	colour = terminal && type && strcmp(type, "dumb") != 0 && !getenv("NO_COLOR");
	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("TAP version 13\n");
	ksft_set_plan(cases);
}

void report_target(char *lines)
{
	for (const char *line; (line = strsep(&lines, "\n")) && *line;) {
		puts(line);
		record_fact(line);
	}
}

static void print_progress(const char *name)
{
	struct winsize window = { 0 };
	int used = printf(RUN_PREFIX "%u/%u ", ksft_test_num() + 1, ksft_plan);

	/* A line that wraps could not be cleared. */
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
	printf("%.*s", window.ws_col ? MAX(window.ws_col - used - 1, 0) : INT_MAX, name);
}

void report_start(const char *name)
{
	if (colour)
		print_progress(name);
	else
		printf(RUN_PREFIX "%s\n", name);
	fflush(stdout);
	if (terminal)
		tcdrain(STDOUT_FILENO);
	record_start();
}

void report_alive(void)
{
}

void report_diagnostic(const char *line)
{
	const char *text = line + strspn(line, "# \t");
	/* LAVA parses even a comment as a result if it looks like one. */
	bool plain = line[0] == '#' && !skip_prefix(text, "ok ") && !skip_prefix(text, "not ok ");

	if (skip_prefix(line, VALUE_PREFIX)) {
		record_measurement(line + strlen(VALUE_PREFIX));
		return;
	}
	printf("%s%s%s\n", colour ? CLEAR_LINE : "", plain ? "" : "#   | ", line);
	record_diagnostic(line);
}

void report_result(const char *name, int code, const char *reason)
{
	static const char *const colours[] = {
		[KSFT_PASS] = "32",  [KSFT_FAIL] = "1;31", [KSFT_XFAIL] = "35",
		[KSFT_XPASS] = "36", [KSFT_SKIP] = "33",
	};

	if (colour)
		printf(CLEAR_LINE "\033[%sm", colours[code]);
	ksft_test_result_code(code, name, *reason ? "%s" : NULL, reason);
	if (colour)
		printf("\033[0m");
	record_result(name, code, reason);
}

int report_end(const char *bail_out)
{
	summary_print();
	if (bail_out)
		printf(TAP_BAIL_OUT " %s\n", bail_out);
	else
		tap_print_totals(&ksft_cnt);
	finish_output();
	return bail_out ? KSFT_FAIL : exit_status(&ksft_cnt);
}
