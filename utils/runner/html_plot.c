// SPDX-License-Identifier: GPL-2.0
/* Measured values inside their bounds, and the shares of multiplexed events. */
#include "lib/check/values.h"
#include "utils/runner/html.h"
#include "utils/runner/markup.h"

/* In percent of the bar, as the style sheet draws it. */
#define BAND_START 10
#define BAND_WIDTH 80
#define OUTSIDE 3

static bool is_outlier(const struct measurement *m)
{
	return m->value < m->range.min || m->value > m->range.max;
}

static double position(const struct measurement *m)
{
	if (is_outlier(m))
		return m->value < m->range.min ? OUTSIDE : 100 - OUTSIDE;
	if (m->range.min == m->range.max)
		return 50;
	return BAND_START + BAND_WIDTH * (double)(m->value - m->range.min) /
				    (double)(m->range.max - m->range.min);
}

static void write_value(FILE *out, const struct measurement *m)
{
	char bounds[RANGE_TEXT];

	range_format(bounds, m->range);
	fprintf(out, "%llu, expected %s", m->value, bounds);
}

/* The case leaves its rule's format unexpanded, to keep printf() out of its counts. */
static void write_label(FILE *out, const char *what)
{
	char *text = must(strdup(what)), *rest = text;

	while (rest) {
		const char *literal = strsep(&rest, "%");

		markup_text(out, "", literal, rest ? "&#8230;" : "");
		if (rest) {
			rest += strspn(rest, "#0123456789.-*hlz");
			rest += !!*rest;
		}
	}
	free(text);
}

/* One row for each check of the source code, with a dot for each time that it ran. */
static void write_row(FILE *out, const struct measurement *first, const struct measurement *end)
{
	const struct measurement *shown = first;
	bool exact = true;
	size_t dots = 0;

	for (const struct measurement *m = first; m < end; m++)
		exact &= strcmp(m->what, first->what) != 0 || m->range.min == m->range.max;
	fputs("<tr><td>", out);
	write_label(out, first->what);
	fprintf(out, "</td><td><div class=\"bar%s\">", exact ? " exact" : "");
	for (const struct measurement *m = first; m < end; m++) {
		if (strcmp(m->what, first->what) != 0)
			continue;
		if (!is_outlier(shown) && (is_outlier(m) || position(m) > position(shown)))
			shown = m;
		fprintf(out, "<i%s style=\"left:%.1f%%\" title=\"",
			is_outlier(m) ? " class=\"out\"" : "", position(m));
		write_value(out, m);
		fputs("\"></i>", out);
		dots++;
	}
	fputs("</div></td><td>", out);
	write_value(out, shown);
	if (dots > 1)
		fprintf(out, " <small>(1 of %zu)</small>", dots);
	fputs("</td></tr>\n", out);
}

void html_write_plot(FILE *out, const struct result *result, bool outliers_only)
{
	const struct measurement *all = result->measurements;
	size_t count = result->measurement_count, rows = 0;

	for (size_t i = 0; i < count; i++) {
		bool wanted = !outliers_only, repeated = false;

		for (size_t j = 0; j < count; j++) {
			if (strcmp(all[i].what, all[j].what) != 0)
				continue;
			repeated |= j < i;
			wanted |= is_outlier(&all[j]);
		}
		if (!wanted || repeated)
			continue;
		if (!rows++)
			fputs("<table class=\"plot\">\n", out);
		write_row(out, &all[i], &all[count]);
	}
	if (rows)
		fputs("</table>\n", out);
}

static void write_binary(FILE *out, const struct result *first, const struct result *end)
{
	size_t count = 0;

	for (const struct result *r = first; r < end; r++)
		count += r->measurement_count;
	if (!count)
		return;
	markup_binary(out, "<details><summary>", first, "");
	fprintf(out, " (%zu)</summary>\n", count);
	for (const struct result *r = first; r < end; r++) {
		if (!r->measurement_count)
			continue;
		fprintf(out, "<h3 id=\"values%td\">", r - record.results);
		markup_text(out, "", r->name, "</h3>\n");
		html_write_plot(out, r, false);
	}
	fputs("</details>\n", out);
}

void html_write_values(FILE *out)
{
	fprintf(out,
		"<h2 id=\"values\">Measured values</h2>\n"
		"<p>The green band is the range that a check allows, and a dot is a value that it saw. "
		"A case shows the first %d values on each CPU, and those that failed.</p>\n",
		MAX_VALUES);
	for (const struct result *r = record.results; r < record.results + record.count;
	     r = end_of_binary(r))
		write_binary(out, r, end_of_binary(r));
}

/* Several checks of one reading make one share. */
static bool is_new_share(const struct result *result, const struct measurement *m)
{
	for (const struct measurement *other = result->measurements; other < m; other++)
		if (other->running == m->running && other->enabled == m->enabled)
			return false;
	return m->running && m->running < m->enabled;
}

static bool write_shares_of(FILE *out, const struct result *result)
{
	double min = 100, max = 0;

	for (size_t i = 0; i < result->measurement_count; i++) {
		const struct measurement *m = &result->measurements[i];
		double share;

		if (!is_new_share(result, m))
			continue;
		if (!max)
			markup_text(out, "<tr><td>", result->name,
				    "</td><td><div class=\"shares\">");
		share = 100.0 * m->running / m->enabled;
		min = MIN(min, share);
		max = MAX(max, share);
		fprintf(out,
			"<span title=\"ran for %llu of %llu ns\"><i style=\"height:%.1f%%\"></i></span>",
			m->running, m->enabled, share);
	}
	if (max)
		fprintf(out, "</div></td><td>%.1f%% to %.1f%%</td></tr>\n", min, max);
	return max;
}

void html_write_shares(FILE *out)
{
	bool any = false;

	fputs("<h2 id=\"shares\">Multiplexing</h2>\n<table class=\"plot\">\n", out);
	for_each_result(r)
		any |= write_shares_of(out, r);
	fprintf(out, "</table>\n<p>%s</p>\n",
		any ? "Each column is one reading of an event: time_running as a share of time_enabled. An event that is bound to a CPU is also inactive while its task is on another." :
		      "No event in this run was multiplexed.");
}
