// SPDX-License-Identifier: GPL-2.0
/* A row for each rule, and a column for each source. */
#include "utils/common/tap.h"
#include "lib/source/lists.h"
#include "utils/runner/html.h"
#include "utils/runner/markup.h"
#include "utils/runner/name.h"

#define SOURCE_NAME(unused, name) #name,

/* The last is for cases with another variant, or none. */
static const char *const columns[] = { ALL_SOURCES(SOURCE_NAME, ) "other" };

static size_t column_of(const struct result *result)
{
	size_t column = 0, length;
	const char *variant = name_variant(result->name, &length);

	while (column < ARRAY_SIZE(columns) - 1 && (strlen(columns[column]) != length ||
						    strncmp(columns[column], variant, length) != 0))
		column++;
	return column;
}

static void write_cell(FILE *out, const struct result *result)
{
	const char *verdict = verdict_name(result->code);

	fprintf(out, "<a class=\"%s\"", verdict);
	if (result->code != KSFT_PASS)
		fprintf(out, " href=\"#case%td\"", result - record.results);
	else if (result->measurement_count)
		fprintf(out, " href=\"#values%td\"", result - record.results);
	markup_text(out, " title=\"", result->name, "");
	if (result->code != KSFT_PASS)
		markup_text(out, "\n",
			    result->code == KSFT_FAIL ? result_failure(result) : result->reason,
			    "");
	fprintf(out, "\">%s</a> ", verdict);
}

/* The cases from @first to @end are those of one binary. */
static void write_row(FILE *out, const struct result *rule, const struct result *first,
		      const struct result *end)
{
	const char *fixture = rule->name + binary_length(rule->name) + 1;
	size_t length;
	const char *variant = name_variant(rule->name, &length);
	char *title;

	for (const struct result *r = first; r < rule; r++)
		if (is_same_rule(r->name, rule->name))
			return;
	title = xasprintf("%.*s%s", (int)(variant - fixture), fixture, variant + length + !!length);
	markup_text(out, "<tr><td>", title, "</td>");
	free(title);
	for (size_t column = 0; column < ARRAY_SIZE(columns); column++) {
		fputs("<td>", out);
		for (const struct result *r = rule; r < end; r++)
			if (is_same_rule(r->name, rule->name) && column_of(r) == column)
				write_cell(out, r);
		fputs("</td>", out);
	}
	fputs("</tr>\n", out);
}

void html_write_grid(FILE *out)
{
	const struct result *end;

	fputs("<h2 id=\"grid\">Rules and sources</h2>\n<table class=\"grid\"><thead><tr><th>rule</th>",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		fprintf(out, "<th>%s</th>", columns[i]);
	fputs("</tr></thead><tbody>\n", out);
	for (const struct result *first = record.results; first < record.results + record.count;
	     first = end) {
		end = end_of_binary(first);
		markup_binary(out, "<tr><th>", first, "</th></tr>\n");
		for (const struct result *rule = first; rule < end; rule++)
			write_row(out, rule, first, end);
	}
	fputs("</tbody></table>\n", out);
}
