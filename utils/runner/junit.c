// SPDX-License-Identifier: GPL-2.0
#include "lib/base/clock.h"
#include "utils/common/tap.h"
#include "lib/harness/header.h"
#include "utils/runner/junit.h"
#include "utils/runner/markup.h"
#include "utils/runner/name.h"

static void write_time(FILE *out, u64 ns)
{
	fprintf(out, " time=\"%.3f\"", (double)ns / SEC);
}

/* Jenkins takes what comes before a dot for a package, so each area becomes one. */
static void write_names(FILE *out, const char *name)
{
	char *class = xasprintf("%.*s", binary_length(name), name);

	class[strcspn(class, "/")] = strchr(class, '/') ? '.' : '\0';
	markup_text(out, " classname=\"", class, "\"");
	markup_text(out, " name=\"", name, "\"");
	free(class);
}

static void write_case(FILE *out, const struct result *result)
{
	fputs("<testcase", out);
	write_names(out, result->name);
	write_time(out, result->ns);
	fputs(">", out);
	if (result->code == KSFT_FAIL) {
		markup_text(out, "<failure message=\"", result_failure(result), "\">");
		markup_diagnostics(out, result);
		fputs("</failure>", out);
	} else if (result->code == KSFT_SKIP) {
		markup_text(out, "<skipped message=\"", result->reason, "\"/>");
	} else if (result->code != KSFT_PASS || result->diagnostic_count) {
		fputs("<system-out>", out);
		if (result->code != KSFT_PASS) {
			fputs(verdict_name(result->code), out);
			markup_text(out, " ", result->reason, "\n");
		}
		markup_diagnostics(out, result);
		fputs("</system-out>", out);
	}
	fputs("</testcase>\n", out);
}

void junit_write(FILE *out)
{
	u64 ns = 0;

	for_each_result(r)
		ns += r->ns;
	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"<testsuite name=\"" SUITE_NAME
		"\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\"",
		record.count, record.totals[KSFT_FAIL], record.totals[KSFT_SKIP]);
	write_time(out, ns);
	fputs(">\n<properties>\n", out);
	for (size_t i = 0; i < record.fact_count; i++) {
		markup_text(out, "<property name=\"", record.facts[i].key, "\"");
		markup_text(out, " value=\"", record.facts[i].value, "\"/>\n");
	}
	fputs("</properties>\n", out);
	for_each_result(r)
		write_case(out, r);
	fputs("</testsuite>\n</testsuites>\n", out);
}
