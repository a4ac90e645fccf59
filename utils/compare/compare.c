// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>

#include "utils/common/tap.h"
#include "utils/compare/compare.h"
#include "utils/compare/console.h"
#include "utils/compare/log.h"
#include "utils/pmu/json.h"

enum kind {
	NEW_FAILURE,
	LOST,
	FIXED,
	STILL_FAILING,
	NEW_KNOWN_ISSUE,
	GAINED,
	UNCHANGED
};

static const struct {
	const char *title, *key;
} kinds[] = {
	[NEW_FAILURE] = { "New failures", "new_failures" },
	[LOST] = { "No longer run", "no_longer_run" },
	[FIXED] = { "Fixed", "mended" },
	[STILL_FAILING] = { "Still failing", "still_failing" },
	[NEW_KNOWN_ISSUE] = { "New known issues", "new_known_issues" },
	[GAINED] = { "Newly run", "newly_run" },
};

/* One case in both runs. It is NULL in a run that lacks it. */
struct pair {
	const char *name;
	const struct logged_case *old, *new;
	enum kind kind;
};

struct comparison {
	struct log old, new;
	struct pair *pairs;
	size_t count, totals[UNCHANGED + 1];
};

static enum kind classify(const struct pair *pair)
{
	int old = pair->old ? pair->old->code : KSFT_SKIP;
	int new = pair->new ? pair->new->code : KSFT_SKIP;

	if (new == KSFT_FAIL)
		return old == KSFT_FAIL ? STILL_FAILING : NEW_FAILURE;
	if (new == old)
		return UNCHANGED;
	if (new == KSFT_SKIP)
		return LOST;
	if (new == KSFT_XFAIL)
		return NEW_KNOWN_ISSUE;
	if (old == KSFT_FAIL || old == KSFT_XFAIL)
		return FIXED;
	return old == KSFT_SKIP ? GAINED : UNCHANGED;
}

static void pair_cases(struct comparison *c)
{
	size_t old = 0, new = 0;

	c->pairs = must(calloc(c->old.count + c->new.count + 1, sizeof(*c->pairs)));
	while (old < c->old.count || new < c->new.count) {
		struct pair *pair = &c->pairs[c->count++];
		int order = old < c->old.count ? -1 : 1;

		if (old < c->old.count && new < c->new.count)
			order = strcmp(c->old.cases[old].name, c->new.cases[new].name);
		pair->name = order <= 0 ? c->old.cases[old].name : c->new.cases[new].name;
		pair->old = order <= 0 ? &c->old.cases[old++] : NULL;
		pair->new = order >= 0 ? &c->new.cases[new ++] : NULL;
		pair->kind = classify(pair);
		c->totals[pair->kind]++;
	}
}

static bool passes(const struct comparison *c)
{
	return !c->totals[NEW_FAILURE] && !c->totals[LOST] && !c->old.problem_count &&
	       !c->new.problem_count;
}

static const char *verdict_of(const struct logged_case *logged)
{
	return logged ? verdict_name(logged->code) : "absent";
}

static const char *reason_of(const struct pair *pair)
{
	return pair->new ? pair->new->reason : "";
}

static void print_log(const char *title, const struct log *log)
{
	printf("%s: %s, %zu cases%s%s\n", title, log->path, log->count, log->kernel ? ", " : "",
	       log->kernel ? log->kernel : "");
	for (size_t i = 0; i < log->problem_count; i++)
		printf("  This log is %s: %s.\n", log->problems[i].state, log->problems[i].cause);
}

static void print_text(const struct comparison *c)
{
	const char *state = (c->new.problem_count ? &c->new : &c->old)->problems[0].state;

	print_log("Old", &c->old);
	print_log("New", &c->new);
	for (enum kind kind = 0; kind < UNCHANGED; kind++) {
		if (c->totals[kind])
			printf("\n%s (%zu):\n", kinds[kind].title, c->totals[kind]);
		for (const struct pair *pair = c->pairs; pair < c->pairs + c->count; pair++)
			if (pair->kind == kind)
				printf("  %s  %s -> %s%s%s\n", pair->name, verdict_of(pair->old),
				       verdict_of(pair->new), *reason_of(pair) ? ": " : "",
				       reason_of(pair));
	}
	printf("\n%s: %zu newly failing, %zu no longer run, %zu fixed, %zu unchanged%s%s\n",
	       passes(c) ? "PASS" : "FAIL", c->totals[NEW_FAILURE], c->totals[LOST],
	       c->totals[FIXED], c->totals[UNCHANGED], state ? "; a log is " : "",
	       state ? state : "");
}

static void add_log(struct json *json, const char *key, const struct log *log)
{
	json_open(json, key, '{');
	json_text(json, "file", log->path);
	json_text(json, "kernel", log->kernel);
	json_text(json, "truncated", log->problems[0].cause);
	json_integer(json, "cases", log->count);
	json_close(json, '}');
}

static void add_pair(struct json *json, const struct pair *pair)
{
	json_open(json, NULL, '{');
	json_text(json, "name", pair->name);
	json_text(json, "old", verdict_of(pair->old));
	json_text(json, "new", verdict_of(pair->new));
	json_text(json, "reason", reason_of(pair));
	json_close(json, '}');
}

static void print_json(const struct comparison *c)
{
	struct json json = { .out = stdout };

	json_open(&json, NULL, '{');
	add_log(&json, "old", &c->old);
	add_log(&json, "new", &c->new);
	for (enum kind kind = 0; kind < UNCHANGED; kind++) {
		json_open(&json, kinds[kind].key, '[');
		for (const struct pair *pair = c->pairs; pair < c->pairs + c->count; pair++)
			if (pair->kind == kind)
				add_pair(&json, pair);
		json_close(&json, ']');
	}
	json_integer(&json, "unchanged", c->totals[UNCHANGED]);
	json_bool(&json, "passed", passes(c));
	json_close(&json, '}');
}

static __noreturn void print_help(void)
{
	printf("Usage: pmu compare [--json] OLD NEW\n"
	       "Lists what changed between two saved runs of the suite: new failures, cases that\n"
	       "no longer run, and fixed cases.\n\n"
	       "A log may have a prefix on each line, colour and kernel messages, and up to\n"
	       "%d MiB. One of them may be -, for standard input.\n\n"
	       "  --json  print JSON\n"
	       "  --help  print this\n\n"
	       "Exit status: 0 nothing got worse; 1 a new failure, a case that no longer runs or\n"
	       "a truncated or inconsistent log; 2 wrong usage or no log of a run.\n",
	       MAX_LOG_MIB);
	exit(0);
}

/* Returns whether to print JSON, and leaves optind at the two logs. */
static bool parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	bool json = false;
	int option;

	optind = 0;
	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		if (option == 'h')
			print_help();
		if (option != 'j')
			die("unknown option; see pmu compare --help");
		json = true;
	}
	if (argc - optind != 2)
		die("compare needs two logs, OLD and NEW; see pmu compare --help");
	if (!strcmp(argv[optind], "-") && !strcmp(argv[optind + 1], "-"))
		die("only one log can be standard input");
	return json;
}

int compare_main(int argc, char **argv)
{
	bool json = parse_options(argc, argv);
	static struct comparison comparison;

	log_read(&comparison.old, argv[optind]);
	log_read(&comparison.new, argv[optind + 1]);
	pair_cases(&comparison);
	(json ? print_json : print_text)(&comparison);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write to standard output: %s", strerror(errno));
	return !passes(&comparison);
}
