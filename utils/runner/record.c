// SPDX-License-Identifier: GPL-2.0
#include "lib/case/case.h"
#include "lib/base/clock.h"
#include "lib/harness/known_issues.h"
#include "lib/harness/summary.h"
#include "utils/runner/name.h"
#include "utils/runner/record.h"

/* Of one case. A binary that prints endlessly must not fill the memory. */
#define MAX_KEPT 1000

struct record record;

static struct result next;
static u64 started_ns;
static size_t void_attempts;

void record_fact(const char *line)
{
	char *value = must(strdup(line + strspn(line, "# "))), *key = strsep(&value, ":");

	APPEND(record.facts, record.fact_count,
	       ((struct fact) { key, value ? strim(value) : key + strlen(key) }));
}

void record_start(void)
{
	started_ns = wall_ns();
}

void record_duration(u64 ns)
{
	started_ns = wall_ns() - ns;
}

void record_diagnostic(const char *line)
{
	const char *text = skip_prefix(line, "# ");

	void_attempts += !!skip_prefix(line, VOID_PREFIX);
	if (next.diagnostic_count < MAX_KEPT)
		APPEND(next.diagnostics, next.diagnostic_count, must(strdup(text ? text : line)));
}

void record_measurement(const char *text)
{
	struct measurement m;
	u64 *const fields[] = { &m.value, &m.range.min, &m.range.max, &m.running, &m.enabled };

	if (next.measurement_count == MAX_KEPT)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		*fields[i] = strtoull(text, (char **)&text, 10);
	m.what = must(strdup(text + strspn(text, " ")));
	APPEND(next.measurements, next.measurement_count, m);
}

static const char *root_cause(const struct result *result)
{
	for (size_t i = result->diagnostic_count; i--;) {
		const char *text = result->diagnostics[i];

		if (skip_prefix(text, BROKEN_PREFIX) || skip_prefix(text, "  " DEFECT_PREFIX))
			return text + strspn(text, " ");
	}
	return NULL;
}

const char *result_failure(const struct result *result)
{
	if (root_cause(result))
		return root_cause(result);
	/* Lines of detail are indented. */
	for (size_t i = 0; i < result->diagnostic_count; i++)
		if (result->diagnostics[i][0] != ' ')
			return result->diagnostics[i];
	return "failed";
}

const struct result *end_of_binary(const struct result *result)
{
	const char *name = result->name;

	while (result < record.results + record.count && in_same_binary(name, result->name))
		result++;
	return result;
}

void record_result(const char *name, int code, const char *reason)
{
	if (code == KSFT_FAIL)
		reason = root_cause(&next) ? root_cause(&next) : name;
	next.name = name;
	next.code = code;
	next.reason = must(strdup(reason));
	next.ns = started_ns ? wall_ns() - started_ns : 0;
	next.first_of_reason = !summary_add(code, reason);
	for (; void_attempts; void_attempts--)
		summary_add(SUMMARY_VOID, name);
	APPEND(record.results, record.count, next);
	record.totals[code]++;
	next = (struct result) { 0 };
	started_ns = 0;
}
