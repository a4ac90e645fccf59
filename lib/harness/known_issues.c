// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <strings.h>

#include "lib/harness/known_issues.h"
#include "lib/base/settings.h"
#include "lib/base/version.h"
#include "pmu/file.h"

#define MAX_BYTES (1024 * 1024)
#define NO_BREAK_SPACE "\xc2\xa0"
#define UTF8_BOM "\xef\xbb\xbf"

/* Built in, so that a binary copied to a board needs no file beside it. */
asm(".pushsection .data\n"
    "shipped_known_issues: .incbin \"" KNOWN_ISSUES_FILE "\"\n"
    ".byte 0\n"
    ".popsection");
extern char shipped_known_issues[] __attribute__((visibility("hidden")));

/* A key has a list of values, or a single one. */
struct key {
	const char *name;
	struct patterns *list;
	const char **single;
};

static struct key find_key(struct known_issue *issue, const char *name, unsigned int line)
{
	const struct key keys[] = {
		{ "defect", NULL, &issue->name },
		{ "case", &issue->cases },
		{ "failure", &issue->failures },
		{ "got", &issue->sides },
		{ "fatal", NULL, &issue->fatal },
		{ "arch", &issue->archs },
		{ "pmu", &issue->pmus },
		{ "guest", &issue->guests },
		{ "kernel", &issue->kernels },
		{ "qemu", &issue->qemus },
		{ "fix", NULL, &issue->fix },
		{ "reason", NULL, &issue->reason },
		{ "preempt_rt", &issue->preempt_rts },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!strcasecmp(name, keys[i].name))
			return keys[i];
	die("%s:%u: expected case:, failure:, reason: or another key of docs/known-issues.md, not '%s'",
	    issue->file, line, name);
}

/* The reason closes an entry, so blank lines and comments may appear anywhere. */
static void parse_line(struct known_issue *issue, char *text, unsigned int line)
{
	struct key key = find_key(issue, strim(strsep(&text, ":")), line);
	const char *value = text ? strim(text) : "";
	struct range range;

	if (!*value)
		die("%s:%u: '%s' has no value", issue->file, line, key.name);
	if ((key.list == &issue->kernels || key.list == &issue->qemus) &&
	    !version_parse_range(value, &range))
		die("%s:%u: '%s' is not a range of versions, such as 6.2..6.12", issue->file, line,
		    value);
	if (key.list == &issue->sides && strcmp(value, "less") != 0 && strcmp(value, "more") != 0)
		die("%s:%u: got: is 'less' or 'more', not '%s'", issue->file, line, value);
	if (key.list == &issue->preempt_rts && strcmp(value, "yes") != 0 &&
	    strcmp(value, "no") != 0)
		die("%s:%u: preempt_rt: is 'yes' or 'no', not '%s'", issue->file, line, value);
	if (key.single && *key.single)
		die("%s:%u: the entry already has a %s:", issue->file, line, key.name);
	if (!issue->line)
		issue->line = line;
	if (key.list)
		APPEND(key.list->items, key.list->count, value);
	if (key.single)
		*key.single = value;
	if (issue->reason && (!issue->cases.count || !(issue->failures.count || issue->fatal)))
		die("%s:%u: an entry needs a case:, and a failure: or fatal:, before its reason:",
		    issue->file, line);
}

/* A failure that was copied from a web page may have them. */
static void replace_no_break_spaces(char *text)
{
	char *out = strstr(text, NO_BREAK_SPACE);

	if (!out)
		return;
	for (text = out; *text; text++) {
		bool hard = skip_prefix(text, NO_BREAK_SPACE);

		text += hard;
		*out++ = hard ? ' ' : *text;
	}
	*out = '\0';
}

void known_issues_parse(struct known_issues *list, char *text, const char *file)
{
	struct known_issue issue = { .file = file };

	if (skip_prefix(text, UTF8_BOM))
		text += strlen(UTF8_BOM);
	replace_no_break_spaces(text);
	for (unsigned int line = 1; text; line++) {
		char *content = strim(strsep(&text, "\n"));

		if (strchr(content, '\r'))
			die("%s:%u: lines must end in LF or CRLF, not CR alone", file, line);
		if (!*content || *content == '#')
			continue;
		parse_line(&issue, content, line);
		if (issue.reason) {
			APPEND(list->entries, list->count, issue);
			issue = (struct known_issue) { .file = file };
		}
	}
	if (issue.line)
		die("%s:%u: the entry does not end with a reason:", file, issue.line);
}

void known_issues_load(struct known_issues *list)
{
	static char *text;

	*list = (struct known_issues) { 0 };
	if (settings.strict)
		return;
	known_issues_parse(list, shipped_known_issues, "known-issues");
	if (!settings.known_issues)
		return;
	text = must(malloc(MAX_BYTES + 1));
	if (pmu_file_read(text, MAX_BYTES + 1, "%s", settings.known_issues))
		die("cannot read the known issues in %s: %s", settings.known_issues,
		    errno == EFBIG  ? "larger than 1 MiB" :
		    errno == EILSEQ ? "not text; save it as UTF-8" :
				      strerror(errno));
	known_issues_parse(list, text, settings.known_issues);
}

static bool any(const struct patterns *list, const char *text,
		bool (*matches)(const char *text, const char *pattern))
{
	for (size_t i = 0; text && i < list->count; i++)
		if (matches(text, list->items[i]))
			return true;
	return !list->count;
}

static bool is_named(const char *name, const char *glob)
{
	return !fnmatch(glob, name, 0);
}

static struct range range_at(const struct patterns *list, size_t index)
{
	struct range range;

	version_parse_range(list->items[index], &range);
	return range;
}

static bool covers(const struct patterns *ranges, u64 version)
{
	for (size_t i = 0; i < ranges->count; i++)
		if (version && in_range(version, range_at(ranges, i)))
			return true;
	return !ranges->count;
}

bool known_issue_names(const struct known_issue *issue, const char *case_name)
{
	return any(&issue->cases, case_name, text_matches);
}

bool known_issue_fits(const struct known_issue *issue, const struct issue_scope *scope)
{
	return any(&issue->guests, scope->guest, is_named) &&
	       any(&issue->archs, scope->arch, is_named) &&
	       any(&issue->pmus, scope->pmu, is_named) &&
	       any(&issue->preempt_rts, scope->preempt_rt ? "yes" : "no", is_named) &&
	       (known_issue_names(issue, scope->case_name) ||
		(scope->alias && known_issue_names(issue, scope->alias)));
}

bool known_issue_applies(const struct known_issue *issue, const struct issue_scope *scope)
{
	return known_issue_fits(issue, scope) && covers(&issue->kernels, scope->kernel) &&
	       covers(&issue->qemus, scope->qemu);
}

char *known_issue_describe(const struct known_issue *issue, const struct issue_scope *scope)
{
	bool of_qemu = covers(&issue->kernels, scope->kernel);
	const struct patterns *ranges = of_qemu ? &issue->qemus : &issue->kernels;
	const char *product = of_qemu ? "QEMU " : "";
	u64 version = of_qemu ? scope->qemu : scope->kernel, fixed = 0, first = ~0ULL;
	char text[VERSION_TEXT];

	for (size_t i = 0; i < ranges->count; i++) {
		struct range range = range_at(ranges, i);

		first = MIN(first, range.min);
		if (range.max < version)
			fixed = MAX(fixed, range.max + 1);
	}
	if (!fixed)
		return xasprintf(DEFECT_PREFIX
				 "%s, not seen before %s%s; its cause may have been backported",
				 issue->name, product, version_format(text, first));
	return xasprintf(DEFECT_PREFIX
			 "%s, fixed in %s%s%s%s%s; a regression or a missing backport",
			 issue->name, product, version_format(text, fixed),
			 issue->fix ? " by \"" : "", issue->fix ?: "", issue->fix ? "\"" : "");
}

const char *failure_side(const char *failure)
{
	const char *expected = strstr(failure, ": expected ");
	u64 min, got;

	if (!expected || sscanf(expected, ": expected%*[^0-9,]%llu", &min) != 1 ||
	    sscanf(expected, "%*[^,], got %llu", &got) != 1)
		return NULL;
	return got < min ? "less" : "more";
}

bool known_issue_explains(const struct known_issue *issue, const char *failure)
{
	return issue->failures.count && any(&issue->failures, failure, text_matches) &&
	       any(&issue->sides, failure_side(failure), is_named);
}
