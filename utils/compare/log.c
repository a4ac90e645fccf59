// SPDX-License-Identifier: GPL-2.0
#include "utils/common/tap.h"
#include "lib/harness/header.h"
#include "utils/compare/console.h"
#include "utils/compare/log.h"

#define MAX_DEPTH 4

/* One plan and its results: our cases, or kselftest's binaries. */
struct stream {
	/* Line numbers: the plan, the suite's first output, and the first result out of order. */
	unsigned long plan_line, our_line, misnumbered_line;
	unsigned long planned, results, counts[KSFT_SKIP + 1];
	char last_result[CONSOLE_LINE];
	bool of_binaries, has_header, ended;
};

struct reader {
	struct log *log;
	struct console console;
	struct stream streams[MAX_DEPTH];
	enum line_type last_type;
	size_t capacity;
	/* How kselftest's names for our binaries begin, and what the current one has shown. */
	char collection[256];
	size_t binary_cases, binary_failures;
	/* What the running case, at this depth, has printed. */
	char failures[4 * CONSOLE_LINE];
	unsigned int run_depth;
};

static void add_problem(struct log *log, const char *state, char *cause)
{
	if (log->problem_count < MAX_PROBLEMS)
		log->problems[log->problem_count++] = (struct log_problem) { state, cause };
	else
		free(cause);
}

#define PROBLEM(log, state, ...) add_problem(log, state, xasprintf(__VA_ARGS__))

static void close_stream(struct log *log, struct stream *stream)
{
	struct stream s = *stream;

	*stream = (struct stream) { 0 };
	if (!s.our_line)
		return;
	if (!s.plan_line && s.of_binaries)
		PROBLEM(log, "possibly truncated",
			"kselftest printed no plan, so binaries may be missing; use run_kselftest.sh");
	else if (!s.plan_line)
		PROBLEM(log, "truncated", "no plan comes before line %lu", s.our_line);
	else if (s.results != s.planned)
		PROBLEM(log, s.results < s.planned ? "truncated" : "inconsistent",
			"line %lu plans %lu results, but %lu follow", s.plan_line, s.planned,
			s.results);
	else if (s.misnumbered_line && !s.of_binaries)
		PROBLEM(log, "inconsistent", "the result at line %lu is out of order",
			s.misnumbered_line);
	else if (s.has_header && !s.ended)
		PROBLEM(log, "truncated", "the run that begins at line %lu has no totals",
			s.plan_line);
}

/* Only this shows a "not ok" that a kernel message without a timestamp has split. */
static void check_totals(struct log *log, struct stream *stream, const struct tap_line *tap)
{
	unsigned long totals[KSFT_SKIP + 1], errors;

	if (sscanf(tap->text, TAP_TOTALS "pass:%lu fail:%lu xfail:%lu xpass:%lu skip:%lu error:%lu",
		   &totals[KSFT_PASS], &totals[KSFT_FAIL], &totals[KSFT_XFAIL], &totals[KSFT_XPASS],
		   &totals[KSFT_SKIP], &errors) != 6) {
		PROBLEM(log, "truncated", "the totals at line %lu are cut short", tap->number);
	} else if (errors || memcmp(totals, stream->counts, sizeof(totals)) != 0) {
		const unsigned long *counts = stream->counts;

		PROBLEM(log, "inconsistent",
			"line %lu has '%s', but the results are pass:%lu fail:%lu xfail:%lu xpass:%lu skip:%lu error:0",
			tap->number, strim(tap->text), counts[KSFT_PASS], counts[KSFT_FAIL],
			counts[KSFT_XFAIL], counts[KSFT_XPASS], counts[KSFT_SKIP]);
	}
	stream->ended = true;
}

static void add_case(struct reader *reader, const struct tap_result *result, unsigned long line)
{
	struct log *log = reader->log;

	if (log->count == reader->capacity) {
		reader->capacity = 2 * reader->capacity + 1;
		log->cases = must(reallocarray(log->cases, reader->capacity, sizeof(*log->cases)));
	}
	log->cases[log->count++] = (struct logged_case) {
		.name = must(strdup(result->name)),
		.reason = must(strdup(result->reason)),
		.code = result->code,
		.line = line,
		.failures = result->code == KSFT_FAIL ? must(strdup(reader->failures)) : NULL,
	};
	*reader->failures = '\0';
	reader->binary_cases++;
	reader->binary_failures += result->code == KSFT_FAIL;
}

/* kselftest's verdict is the exit status, which the binary's own results have to explain. */
static void check_binary(struct reader *reader, const struct tap_line *tap, int code)
{
	const char *exit = strstr(tap->text, "# exit=");
	bool agrees = code == KSFT_PASS || code == KSFT_SKIP;

	if (reader->binary_failures)
		agrees = code == KSFT_FAIL && exit && atoi(exit + strlen("# exit=")) == KSFT_FAIL;
	if (!reader->binary_cases)
		PROBLEM(reader->log, "incomplete",
			"line %lu has '%s', but the binary gave no result", tap->number, tap->text);
	else if (!agrees)
		PROBLEM(reader->log, "inconsistent",
			"line %lu has '%s', but %zu of its %zu cases failed", tap->number,
			tap->text, reader->binary_failures, reader->binary_cases);
}

/* Its harness's plan counts too: a log may end between two binaries. */
static void claim_stream(struct reader *reader, const struct tap_line *tap)
{
	for (unsigned int depth = 0; depth <= tap->depth; depth++) {
		struct stream *stream = &reader->streams[depth];

		if (!stream->our_line &&
		    (depth == tap->depth || stream->plan_line || stream->of_binaries))
			stream->our_line = tap->number;
	}
}

static bool is_running(const struct stream *stream)
{
	return stream->our_line && !stream->ended &&
	       (stream->has_header || stream->results < stream->planned);
}

/* A log may also hold other collections. Ours has its usual name, or has shown our cases. */
static bool take_binary(struct reader *reader, const struct tap_line *tap)
{
	const char *name = strstr(tap->text, KSELFTEST_NAME);
	int length = strlen(KSELFTEST_NAME) + strcspn(name + strlen(KSELFTEST_NAME), " ");

	for (unsigned int depth = MAX_DEPTH - 1; depth > tap->depth; depth--)
		close_stream(reader->log, &reader->streams[depth]);
	reader->streams[tap->depth].of_binaries = true;
	if (reader->binary_cases)
		snprintf(reader->collection, sizeof(reader->collection), "%.*s", length, name);
	if (!skip_prefix(name, reader->collection))
		return false;
	claim_stream(reader, tap);
	return true;
}

static void take_result(struct reader *reader, struct stream *stream, const struct tap_line *tap)
{
	struct tap_result result;
	char text[CONSOLE_LINE];

	/* A console that is also the kernel's log shows each line twice. */
	if (!strcmp(stream->last_result, tap->text))
		return;
	strcpy(stream->last_result, tap->text);
	tap_parse_result(strcpy(text, tap->text), &result);
	stream->counts[result.code]++;
	if (result.number != ++stream->results && !stream->misnumbered_line)
		stream->misnumbered_line = tap->number;
	if (tap->type == LINE_CASE) {
		claim_stream(reader, tap);
		add_case(reader, &result, tap->number);
		if (feof(reader->console.file))
			PROBLEM(reader->log, "truncated", "it ends within a result");
		return;
	}
	if (take_binary(reader, tap))
		check_binary(reader, tap, result.code);
	reader->binary_cases = reader->binary_failures = 0;
}

static void take_comment(struct reader *reader, const struct tap_line *tap)
{
	size_t used = strlen(reader->failures);

	if (tap->depth == reader->run_depth + 1 && *tap->text > ' ' &&
	    used + strlen(tap->text) + 1 < sizeof(reader->failures))
		sprintf(reader->failures + used, "%s\n", tap->text);
}

static void take_line(struct reader *reader, const struct tap_line *tap)
{
	struct stream *stream = &reader->streams[tap->depth];
	struct log *log = reader->log;

	/* Within our run, deeper TAP is what a case has printed. */
	for (const struct stream *outer = reader->streams; outer < stream; outer++)
		if (is_running(outer) && !outer->of_binaries)
			return;
	switch (tap->type) {
	case LINE_PLAN:
		/* A kernel message may end like a plan. */
		if (is_running(stream) && reader->last_type != LINE_VERSION)
			break;
		close_stream(log, stream);
		stream->plan_line = tap->number;
		stream->planned = strtoul(tap->text + strlen("1.."), NULL, 10);
		break;
	case LINE_OTHER_RESULT:
		if (!stream->our_line && !stream->of_binaries)
			close_stream(log, stream);
		break;
	case LINE_SUITE:
		claim_stream(reader, tap);
		stream->has_header = true;
		break;
	case LINE_KERNEL:
		if (!log->kernel && stream->our_line)
			log->kernel = must(strdup(strim(strchr(tap->text, ':') + 1)));
		break;
	case LINE_RUN:
		*reader->failures = '\0';
		reader->run_depth = tap->depth;
		break;
	case LINE_BINARY_START:
		reader->binary_cases = reader->binary_failures = 0;
		take_binary(reader, tap);
		break;
	case LINE_BINARY_RESULT:
	case LINE_CASE:
		take_result(reader, stream, tap);
		break;
	case LINE_BAIL_OUT:
		if (stream->our_line && !stream->ended)
			PROBLEM(log, "truncated", "the run bailed out at line %lu", tap->number);
		break;
	case LINE_TOTALS:
		if (stream->our_line && !stream->ended)
			check_totals(log, stream, tap);
		break;
	default:
		break;
	}
	reader->last_type = tap->type;
}

static int by_name_and_line(const void *first, const void *second)
{
	const struct logged_case *a = first, *b = second;
	int order = strcmp(a->name, b->name);

	return order ? order : (a->line > b->line) - (a->line < b->line);
}

static void sort_cases(struct log *log)
{
	struct logged_case *kept = log->cases;

	qsort(log->cases, log->count, sizeof(*log->cases), by_name_and_line);
	for (struct logged_case *next = kept + 1; next < log->cases + log->count; next++) {
		if (strcmp(next->name, kept->name) != 0) {
			*++kept = *next;
			continue;
		}
		if (next->code != kept->code)
			die("%s:%lu: %s is %s, but %s at line %lu; keep one run in a file",
			    log->path, next->line, next->name, verdict_name(next->code),
			    verdict_name(kept->code), kept->line);
		free(next->name);
		free(next->reason);
		free(next->failures);
	}
	log->count = kept + 1 - log->cases;
}

void log_read(struct log *log, const char *path)
{
	struct reader reader = { .log = log, .collection = KSELFTEST_NAME "pmu:" };
	struct tap_line tap;

	*log = (struct log) { .path = path };
	console_open(&reader.console, path);
	while (console_next(&reader.console, &tap))
		if (tap.type == LINE_COMMENT)
			take_comment(&reader, &tap);
		else if (tap.depth < MAX_DEPTH)
			take_line(&reader, &tap);
	fclose(reader.console.file);
	for (int depth = MAX_DEPTH - 1; depth >= 0; depth--)
		close_stream(log, &reader.streams[depth]);
	if (log->count)
		sort_cases(log);
	else if (!log->problem_count)
		die("%s holds no result of the suite: it is truncated, compressed or no log of a run",
		    path);
}
