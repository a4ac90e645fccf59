// SPDX-License-Identifier: GPL-2.0
/* The tables that advertised/survey has printed. */
#include "lib/case/case.h"
#include "utils/runner/html.h"
#include "utils/runner/markup.h"

/* The record has each diagnostic without its "# ". */
static const char *row_of(const char *diagnostic)
{
	return skip_prefix(diagnostic, &SURVEY_PREFIX[2]);
}

bool html_has_survey(void)
{
	for_each_result(r)
		for (size_t i = 0; i < r->diagnostic_count; i++)
			if (row_of(r->diagnostics[i]))
				return true;
	return false;
}

static void write_row(FILE *out, const char *row, bool is_head)
{
	char *cells = must(strdup(row)), *rest = cells;

	fputs("<tr>", out);
	while (rest) {
		const char *cell = strim(strsep(&rest, "|"));

		if (is_head)
			markup_text(out, "<th>", cell, "</th>");
		else if (!strcmp(cell, "PASS") || !strcmp(cell, "FAIL"))
			fprintf(out, "<td><span class=\"%s\">%s</span></td>", cell, cell);
		else
			markup_text(out, "<td>", cell, "</td>");
	}
	fputs("</tr>\n", out);
	free(cells);
}

static void write_table(FILE *out, const struct result *result)
{
	bool begun = false;

	for (size_t i = 0; i < result->diagnostic_count; i++) {
		const char *row = row_of(result->diagnostics[i]);

		if (!row)
			continue;
		if (!begun)
			markup_text(out, "<h3>", result->name,
				    "</h3>\n<div class=\"survey\"><table>\n");
		/* Each core PMU has a head of its own. */
		write_row(out, row, skip_prefix(row, "event "));
		begun = true;
	}
	if (begun)
		fputs("</table></div>\n", out);
}

void html_write_survey(FILE *out)
{
	if (!html_has_survey())
		return;
	fputs("<h2 id=\"survey\">Events</h2>\n"
	      "<p>What each event follows, and its count for one iteration of each workload. "
	      "An event whose meaning is fixed has a verdict.</p>\n",
	      out);
	for_each_result(r)
		write_table(out, r);
}
