// SPDX-License-Identifier: GPL-2.0
#include "lib/base/version.h"
#include "lib/harness/known_issues.h"
#include "utils/compare/entries.h"
#include "utils/compare/log.h"
#include "utils/pmu/tool.h"

static __noreturn void print_help(void)
{
	puts("Usage: pmu known-issues LOG > FILE\n"
	     "Prints a known-issues file that expects each failure of a saved run of the suite, on\n"
	     "the same kernel series. LOG may be -, for standard input.\n\n"
	     "  --help  print this");
	exit(0);
}

/* A number differs from run to run, unless it is a result of 0. */
static void print_pattern(FILE *out, const char *text)
{
	fputc('*', out);
	for (const char *c = text; *c; c++) {
		size_t digits = strspn(c, "0123456789");

		if (skip_prefix(c, "got 0;")) {
			c += fprintf(out, "got 0;") - 1;
		} else if (digits) {
			fputc('*', out);
			c += digits - 1;
		} else {
			fprintf(out, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
		}
	}
}

/* The keys that describe @failure, on the heap. */
static char *symptom_of(const char *failure)
{
	const char *side = failure_side(failure);
	int location = 0;
	char *keys;
	size_t size;
	FILE *out;

	if (!strcmp(failure, "the guest hung"))
		return xasprintf("fatal: hangs the kernel\n");
	if (!strcmp(failure, "the guest died"))
		return xasprintf("fatal: crashes the kernel\n");
	/* The source line can move, and a bound can be one number in one run and a range in the next. */
	sscanf(failure, "%*[^: ]:%*u: %n", &location);
	out = must(open_memstream(&keys, &size));
	fputs("failure: ", out);
	print_pattern(out, side ? strstr(failure, ", got ") : failure + location);
	fputc('\n', out);
	if (side)
		fprintf(out, "got: %s\n", side);
	fclose(out);
	return keys;
}

static void print_entries(const struct logged_case *failed, u64 kernel)
{
	char *rest = failed->failures, **symptoms = NULL, version[VERSION_TEXT];
	size_t count = 0;

	while (*rest) {
		char *symptom = symptom_of(strsep(&rest, "\n"));
		bool repeated = false;

		for (size_t i = 0; i < count; i++)
			repeated |= !strcmp(symptoms[i], symptom);
		APPEND(symptoms, count, symptom);
		if (repeated)
			continue;
		/* The * keeps the name from matching as a substring. */
		printf("\ncase: *%s\n%s", failed->name, symptom);
		if (kernel)
			printf("kernel: %s\n", version_format(version, version_series(kernel)));
		printf("reason: known to fail on %s\n",
		       kernel ? version_format(version, kernel) : "this kernel");
	}
	while (count)
		free(symptoms[--count]);
	free(symptoms);
}

/* The header has "Linux RELEASE MACHINE BUILD". */
static u64 logged_kernel(const struct log *log)
{
	const char *release = log->kernel ? strchr(log->kernel, ' ') : NULL;

	return release ? version_of_kernel(release + 1, release) : 0;
}

int entries_main(int argc, char **argv)
{
	static struct log log;

	if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")))
		print_help();
	if (argc != 2)
		die("known-issues needs one log; see pmu known-issues --help");
	log_read(&log, argv[1]);
	if (log.problem_count)
		die("%s is %s: %s", log.path, log.problems[0].state, log.problems[0].cause);
	printf("# The failures of a run on %s\n", log.kernel ?: "an unknown kernel");
	for (struct logged_case *c = log.cases; c < log.cases + log.count; c++) {
		if (c->failures && *c->failures)
			print_entries(c, logged_kernel(&log));
		else if (c->failures)
			fprintf(stderr, "%s:%lu: the log does not say why %s failed\n", log.path,
				c->line, c->name);
	}
	finish_output(stdout);
	return 0;
}
