// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "lib/harness/known_issues.h"
#include "lib/base/settings.h"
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

/* Reads "6.1" or "6.12.3" as one number. The parts that are left out count as @absent. */
static const char *parse_version(const char *text, unsigned int absent, u64 *version)
{
	bool more = isdigit((unsigned char)*text);

	*version = 0;
	for (int part = 0; part < 3; part++) {
		char *end;

		*version <<= 16;
		if (!more) {
			*version |= absent;
			continue;
		}
		*version |= strtoul(text, &end, 10) & 0xffff;
		more = part < 2 && end[0] == '.' && isdigit((unsigned char)end[1]);
		text = end + more;
	}
	return text + strspn(text, " \t");
}

/* "6.12", "6.2..6.12", "6.2.." or "..6.12". Both ends belong to the range. */
static bool parse_kernels(const char *text, u64 *first, u64 *last)
{
	const char *rest = parse_version(text, 0, first), *upper = skip_prefix(rest, "..");

	rest = parse_version(upper ? upper + strspn(upper, " \t") : text, 0xffff, last);
	return !*rest && *first <= *last;
}

static struct patterns *list_for_key(struct known_issue *issue, const char *key)
{
	const struct {
		const char *key;
		struct patterns *list;
	} lists[] = {
		{ "case", &issue->cases },   { "failure", &issue->failures },
		{ "arch", &issue->archs },   { "pmu", &issue->pmus },
		{ "guest", &issue->guests }, { "kernel", &issue->kernels },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (!strcasecmp(key, lists[i].key))
			return lists[i].list;
	return NULL;
}

/* The reason closes an entry, so blank lines and comments may appear anywhere. */
static void parse_line(struct known_issue *issue, char *text, unsigned int line)
{
	const char *key = strim(strsep(&text, ":")), *value = text ? strim(text) : "";
	struct patterns *list = list_for_key(issue, key);
	u64 first, last;

	if (!list && strcasecmp(key, "reason") != 0)
		die("%s:%u: expected case:, failure:, arch:, pmu:, guest:, kernel: or reason:, not '%s'",
		    issue->file, line, key);
	if (!*value)
		die("%s:%u: '%s' has no value", issue->file, line, key);
	if (list == &issue->kernels && !parse_kernels(value, &first, &last))
		die("%s:%u: '%s' is not a range of kernels, such as 6.2..6.12", issue->file, line,
		    value);
	if (!issue->line)
		issue->line = line;
	if (list)
		APPEND(list->items, list->count, value);
	else if (!issue->cases.count || !issue->failures.count)
		die("%s:%u: an entry needs a case: and a failure: before its reason:", issue->file,
		    line);
	else
		issue->reason = value;
}

/* A failure that was copied from a web page may have them. */
static void replace_no_break_spaces(char *text)
{
	char *out = text;

	for (; *text; text++) {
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

static bool is_in_range(const char *release, const char *range)
{
	u64 version, first, last;

	parse_version(release, 0, &version);
	return parse_kernels(range, &first, &last) && first <= version && version <= last;
}

bool known_issue_names(const struct known_issue *issue, const char *case_name)
{
	return any(&issue->cases, case_name, text_matches);
}

bool known_issue_applies(const struct known_issue *issue, const struct issue_scope *scope)
{
	return any(&issue->guests, scope->guest, is_named) &&
	       any(&issue->archs, scope->arch, is_named) &&
	       any(&issue->pmus, scope->pmu, is_named) &&
	       any(&issue->kernels, scope->kernel_release, is_in_range) &&
	       known_issue_names(issue, scope->case_name);
}

bool known_issue_explains(const struct known_issue *issue, const char *failure)
{
	return any(&issue->failures, failure, text_matches);
}
