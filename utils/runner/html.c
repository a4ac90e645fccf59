// SPDX-License-Identifier: GPL-2.0
#include "lib/harness/summary.h"
#include "utils/common/tap.h"
#include "lib/harness/header.h"
#include "utils/runner/html.h"
#include "utils/runner/markup.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	"body { font: 14px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff;\n"
	"  max-width: 72em; margin: 1.5em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
	"h2 { border-bottom: 1px solid #d0d7de; margin-top: 1.6em }\n"
	"h3 { font-size: 1em; margin: .9em 0 .2em }\n"
	"nav a { margin-right: 1em }\n"
	"summary { cursor: pointer; padding: .15em 0 }\n"
	"details { margin: .3em 0 }\n"
	"details > :not(summary) { margin-left: 1.2em }\n"
	"pre { background: #f6f8fa; padding: .6em; margin-block: .2em; white-space: pre-wrap }\n"
	"table { border-collapse: collapse }\n"
	"th, td { padding: .1em .6em; text-align: left }\n"
	"thead th, .facts th { white-space: nowrap }\n"
	".PASS, .FAIL, .XFAIL, .XPASS, .SKIP { display: inline-block; padding: 0 .4em;\n"
	"  border-radius: 3px; white-space: nowrap; text-decoration: none }\n"
	".PASS { background: #c9f0d2; color: #0f5323 }\n"
	".FAIL { background: #cf222e; color: #fff }\n"
	".XFAIL { background: #ffe39a; color: #633c01 }\n"
	".XPASS { background: #cae8ff; color: #0a3069 }\n"
	".SKIP { background: #eaeef2; color: #57606a }\n"
	".grid thead th { position: sticky; top: 0; background: #fff }\n"
	".grid tr:hover { background: #f6f8fa }\n"
	".grid td, .grid th { padding: .1em .35em }\n"
	".grid td + td, .grid thead th { font-size: 11px }\n"
	".grid td:first-child { overflow-wrap: normal }\n"
	".survey { overflow-x: auto; margin-bottom: 1em }\n"
	".survey td, .survey th { white-space: nowrap; border-bottom: 1px solid #eaeef2 }\n"
	".survey :is(td, th):nth-child(n + 5) { text-align: right; font-size: 12px }\n"
	".plot { width: calc(100% - 1.2em); table-layout: fixed }\n"
	".plot td { border-top: 1px solid #eaeef2; font-variant-numeric: tabular-nums }\n"
	".plot td:first-child { width: 46% }\n"
	".plot small { color: #57606a }\n"
	".bar { position: relative; height: 12px;\n"
	"  background: linear-gradient(90deg, #f6f8fa 10%, #c9f0d2 10% 90%, #f6f8fa 90%) }\n"
	".bar.exact { background: linear-gradient(90deg, #f6f8fa 46%, #c9f0d2 46% 54%, #f6f8fa 54%) }\n"
	".bar i { position: absolute; top: 1px; width: 10px; height: 10px; margin-left: -5px;\n"
	"  border-radius: 50%; background: #1a7f37 }\n"
	".bar i.out { background: #cf222e; border-radius: 0 }\n"
	".shares { display: flex; gap: 2px; height: 40px }\n"
	".shares span { flex: 0 1 18px; background: #eaeef2; display: flex; align-items: end }\n"
	".shares i { width: 100%; background: #0969da }\n"
	"</style>\n";

static void write_overview(FILE *out)
{
	int code = record.totals[KSFT_SKIP] == record.count ? KSFT_SKIP : KSFT_PASS;
	const char *verdict = verdict_name(record.totals[KSFT_FAIL] ? KSFT_FAIL : code);

	fprintf(out, "<title>%s: " SUITE_NAME "</title>\n</head>\n<body>\n", verdict);
	fprintf(out, "<h1>" SUITE_NAME " <span class=\"%s\">%s</span></h1>\n<p id=\"totals\">",
		verdict, verdict);
	for (code = 0; code <= KSFT_SKIP; code++)
		if (record.totals[code])
			fprintf(out, "<span class=\"%s\">%zu %s</span> ", verdict_name(code),
				record.totals[code], verdict_name(code));
	fprintf(out, "of %zu cases</p>\n", record.count);
	if (record.bail_out)
		markup_text(out, "<p><b>The run ended early: ", record.bail_out, ".</b></p>\n");
	fputs("<table class=\"facts\">\n", out);
	for (size_t i = 0; i < record.fact_count; i++) {
		markup_text(out, "<tr><th>", record.facts[i].key, "</th>");
		markup_text(out, "<td>", record.facts[i].value, "</td></tr>\n");
	}
	fputs("</table>\n<nav><p>", out);
	if (html_has_survey())
		fputs("<a href=\"#survey\">Events</a>", out);
	fputs("<a href=\"#grid\">Rules and sources</a>"
	      "<a href=\"#shares\">Multiplexing</a><a href=\"#values\">Measured values</a></p></nav>\n",
	      out);
}

static bool has_same_reason(const struct result *a, const struct result *b)
{
	return a->code == b->code && !strcmp(a->reason, b->reason);
}

/* Of the failures with one cause, only the first has its diagnostics. */
static void write_reason(FILE *out, const struct result *first)
{
	size_t count = 0;

	for_each_result(r)
		count += has_same_reason(r, first);
	fprintf(out, "<details%s><summary><span class=\"%s\">%zu</span> ",
		first->code == KSFT_FAIL ? " open" : "", verdict_name(first->code), count);
	markup_text(out, "", first->reason, "</summary>\n");
	for_each_result(r) {
		if (!has_same_reason(r, first))
			continue;
		fprintf(out, "<div id=\"case%td\">", r - record.results);
		if (strcmp(r->name, r->reason) != 0)
			markup_text(out, "<code>", r->name, "</code>");
		if (r->diagnostic_count && (r == first || r->code != KSFT_FAIL)) {
			fputs("<pre>", out);
			markup_diagnostics(out, r);
			fputs("</pre>", out);
		}
		html_write_plot(out, r, true);
		fputs("</div>\n", out);
	}
	fputs("</details>\n", out);
}

static void write_section(FILE *out, const struct summary_section *section)
{
	if (record.totals[section->code])
		fprintf(out, "<h2>%s</h2>\n", section->title);
	for_each_result(r)
		if (r->code == section->code && r->first_of_reason)
			write_reason(out, r);
}

void html_write(FILE *out)
{
	fputs(head, out);
	write_overview(out);
	for (int i = 0; summary_sections[i].code != SUMMARY_VOID; i++)
		write_section(out, &summary_sections[i]);
	html_write_survey(out);
	html_write_grid(out);
	html_write_shares(out);
	html_write_values(out);
	fputs("</body>\n</html>\n", out);
}
