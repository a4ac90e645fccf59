// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"
#include "lib/base/version.h"
#include "lib/harness/verdict.h"
#include "lib/require/system.h"

static struct known_issues known_issues;
static struct issue_scope scope;

#define for_each_issue(issue)                                        \
	for (const struct known_issue *issue = known_issues.entries; \
	     issue != known_issues.entries + known_issues.count; issue++)

void verdict_init(void)
{
	static struct utsname kernel;

	known_issues_load(&known_issues);
	uname(&kernel);
	scope = (struct issue_scope) {
		.arch = is_compat_task() ? "compat" : kernel.machine,
		.kernel = version_of_kernel(kernel.release, kernel.version),
		.qemu = settings.guest && settings.qemu ? version_parse(settings.qemu) : 0,
		.preempt_rt = strstr(kernel.version, "PREEMPT_RT"),
		.guest = settings.guest,
	};
}

static __printf(2, 3) struct verdict make_verdict(int code, const char *format, ...)
{
	struct verdict verdict = { .code = code };
	va_list args;

	va_start(args, format);
	vsnprintf(verdict.reason, sizeof(verdict.reason), format, args);
	va_end(args);
	return verdict;
}

static struct verdict blame(int code, const struct known_issue *issue)
{
	return make_verdict(code, "%s%s%s", issue->name ?: "", issue->name ? ": " : "",
			    issue->reason);
}

bool verdict_begin_case(const char *name, const char *alias, struct verdict *verdict)
{
	scope.case_name = case_name = name;
	scope.alias = alias;
	scope.pmu = NULL;
	for_each_issue(issue) {
		if (!issue->fatal || !known_issue_applies(issue, &scope))
			continue;
		*verdict = make_verdict(KSFT_SKIP, "not run without --strict, as it %s: %s",
					issue->fatal, issue->name ?: issue->reason);
		return true;
	}
	return false;
}

/* An entry for a root cause says nothing about the cases that do not depend on it. */
static const struct known_issue *expected_issue(void)
{
	for_each_issue(issue)
		if (issue->failures.count && known_issue_applies(issue, &scope) &&
		    !skip_prefix(issue->failures.items[0], BROKEN_PREFIX))
			return issue;
	return NULL;
}

/* The entry that applies, or else a named one for other versions. */
static const struct known_issue *issue_for(const char *failure)
{
	const struct known_issue *elsewhere = NULL;

	for_each_issue(issue) {
		if (!known_issue_fits(issue, &scope) || !known_issue_explains(issue, failure))
			continue;
		if (known_issue_applies(issue, &scope))
			return issue;
		if (issue->name && !elsewhere)
			elsewhere = issue;
	}
	return elsewhere;
}

/* A user's entry may quote a message that has since been reworded. */
static void report_stale_issues(const char *failure)
{
	for_each_issue(issue)
		if (issue->file == settings.known_issues && known_issue_applies(issue, &scope))
			printf("#   %s:%u names this case, but does not match: %s\n", issue->file,
			       issue->line, failure);
}

static struct verdict judge_failures(unsigned int failures, const char *output)
{
	char *lines = must(strdup(output)), *rest = lines, *line;
	struct verdict verdict = make_verdict(KSFT_FAIL, "%s", case_name);
	const struct known_issue *known = NULL, *out_of_range = NULL;
	unsigned int explained = 0;

	while ((line = strsep(&rest, "\n"))) {
		const char *failure = skip_prefix(line, "# ");
		const struct known_issue *issue;

		if (!failure || *failure == ' ')
			continue;
		if (skip_prefix(failure, BROKEN_PREFIX))
			verdict = make_verdict(KSFT_FAIL, "%s", failure);
		issue = issue_for(failure);
		explained += !!issue;
		if (issue && known_issue_applies(issue, &scope)) {
			known = known ?: issue;
		} else {
			out_of_range = out_of_range ?: issue;
			report_stale_issues(failure);
		}
	}
	free(lines);
	if (!explained || explained < failures)
		return verdict;
	if (!out_of_range)
		return blame(KSFT_XFAIL, known);
	line = known_issue_describe(out_of_range, &scope);
	verdict = make_verdict(KSFT_FAIL, "%s", line);
	free(line);
	return verdict;
}

struct verdict verdict_of_run(const struct case_record *record, const char *output)
{
	scope.pmu = record->pmu;
	if (record->failures)
		return judge_failures(record->failures, output);
	if (record->stopped)
		return make_verdict(KSFT_SKIP, "%s", record->skip_reason);
	return expected_issue() ? blame(KSFT_XPASS, expected_issue()) :
				  (struct verdict) { KSFT_PASS };
}

void verdict_print_defect(const struct verdict *verdict)
{
	if (verdict->code == KSFT_FAIL && skip_prefix(verdict->reason, DEFECT_PREFIX))
		printf("#   %s\n", verdict->reason);
}
