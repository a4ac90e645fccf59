// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <getopt.h>

#include "lib/harness/header.h"
#include "lib/base/settings.h"
#include "utils/common/quote.h"
#include "utils/runner/options.h"

#define MAX_JOBS 256

enum {
	LIST,
	EXCLUDE,
	SHARD,
	JUNIT,
	HTML,
	VM,
	KERNEL,
	APPEND_ARGS,
	QEMU_ARGS,
	MODULES,
	JOBS,
	SHELL,
	GDB,
	CONSOLE,
	SYMBOLS,
	REQUIRE,
	HELP,
	VERSION
};

static const struct option_row {
	const char *name, *argument, *help, *setting;
	/* Whether the command that reruns one case needs it too. */
	bool in_rerun;
} rows[] = {
	[LIST] = { "list", NULL, "print the names of the cases" },
	[EXCLUDE] = { "exclude", "PATTERN", "report these cases as skipped" },
	[SHARD] = { "shard", "I/N", "run the Ith of N parts of about equal length" },
	[JUNIT] = { "junit", "FILE", "also write the results as JUnit XML" },
	[HTML] = { "html", "FILE", "also write them as HTML, with the measured values" },
	[VM] = { "vm", "GUEST", "run under QEMU: arm64, skylake, zen4 and others", NULL, true },
	[KERNEL] = { "kernel", "KERNEL",
		     "the guest's kernel: an image, or Debian's 7.3.11, 7.3-rt, latest", NULL,
		     true },
	[APPEND_ARGS] = { "append", "ARGS", "add to the guest kernel's command line", NULL, true },
	[QEMU_ARGS] = { "qemu-args", "ARGS", "add to QEMU's options, or override them", NULL,
			true },
	[MODULES] = { "modules", "PATH", "load this .ko in the guest, or all in this directory",
		      NULL, true },
	[JOBS] = { "jobs", "N", "run N guests at once; by default, as many as the host can" },
	[SHELL] = { "shell", NULL, "boot the guest to a shell, or run the commands piped in" },
	[GDB] = { "gdb", NULL, "wait for a debugger on the guest's kernel" },
	[CONSOLE] = { "console", "FILE", "keep the guest kernel's whole console" },
	[SYMBOLS] = { "symbols", NULL, "do not strip the guest's tests" },
	[REQUIRE] = { "require", "A,B", "fail instead of skipping without hardware, multiplex, ...",
		      "REQUIRE", true },
	[HELP] = { "help", NULL, "print this" },
	[VERSION] = { "version", NULL, "print the suite's version" },
	{ "pmu", "NAME", "test one PMU of any kind, not every core PMU", "PMU", true },
	{ "event", "NAME", "run the rules that need no known count on this event", "EVENT", true },
	{ "counts", "WHAT", "--event counts instructions, branches, cycles, loads or stores",
	  "COUNTS", true },
	{ "trace", NULL, "print each perf call of a case", "TRACE" },
	{ "no-fork", NULL, "run one case in one process, for a debugger", "NO_FORK" },
	{ "intrusive", NULL, "also run the cases that change the machine's state", "INTRUSIVE",
	  true },
	{ "long", NULL, "every CPU, and the slow cases", "LONG", true },
	{ "fail-fast", NULL, "stop at the first failure", "FAIL_FAST" },
	{ "repeat", "N", "run each case N times", "REPEAT", true },
	{ "timeout", "SECONDS", "the limit for one run of a case", "TIMEOUT", true },
	{ "known-issues", "FILE", "also treat these failures as expected (XFAIL)", "KNOWN_ISSUES",
	  true },
	{ "strict", NULL, "ignore all known issues", "STRICT", true },
};

static __noreturn void print_help(const char *command)
{
	printf("Usage: %s [OPTION...] [PATTERN...]\n"
	       "Tests the kernel's perf_event and PMU support, and prints TAP.\n"
	       "A PATTERN is a substring or a glob of the cases' names.\n\n",
	       command);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		printf("  --%s %-*s %s\n", rows[i].name, 18 - (int)strlen(rows[i].name),
		       rows[i].argument ? rows[i].argument : "", rows[i].help);
	printf("\nExit status: 0 no failure, 1 a failure, 2 wrong usage or no run, 4 everything skipped.\n");
	exit(0);
}

static void add_requirements(const char *more)
{
	const char *earlier = setting_get("REQUIRE");
	char *all = xasprintf("%s,%s", earlier ? earlier : "", more);

	setting_set("REQUIRE", all);
	free(all);
}

static void take_option(struct options *options, int index, const char *value)
{
	const char **texts[] = {
		[JUNIT] = &options->junit,
		[HTML] = &options->html,
		[VM] = &options->vm,
		[KERNEL] = &options->kernel,
		[APPEND_ARGS] = &options->append,
		[QEMU_ARGS] = &options->qemu_args,
		[CONSOLE] = &options->console,
	};
	bool *switches[] = {
		[LIST] = &options->list,
		[SHELL] = &options->shell,
		[GDB] = &options->gdb,
		[SYMBOLS] = &options->symbols,
	};

	/* An unset variable in a script must not quietly turn an option off. */
	if (value && !*value && index != APPEND_ARGS && index != QEMU_ARGS)
		die("--%s needs %s, not an empty string", rows[index].name, rows[index].argument);
	if (index == MODULES)
		APPEND(options->modules, options->module_count, value);
	else if (index == JOBS)
		options->jobs = parse_count("the N of --jobs", value, MAX_JOBS);
	else if (index == EXCLUDE)
		APPEND(options->excludes, options->exclude_count, value);
	else if (index == SHARD)
		options->shard = shard_parse(value);
	else if (index == REQUIRE)
		add_requirements(value);
	else if (rows[index].setting)
		setting_set(rows[index].setting, value ? value : "1");
	else if (value)
		*texts[index] = value;
	else
		*switches[index] = true;
}

static void check_guest_options(const struct options *options)
{
	if (!options->vm && (options->kernel || options->append || options->qemu_args))
		die("--kernel, --append and --qemu-args need --vm");
	if (!options->vm && (options->module_count || options->jobs || options->shell ||
			     options->gdb || options->console || options->symbols))
		die("--modules, --jobs, --shell, --gdb, --console and --symbols need --vm");
	if (options->jobs > 1 && (options->shell || options->gdb || options->console))
		die("--shell, --gdb and --console are for one guest: leave out --jobs");
	if (options->shell && (options->pattern_count || options->exclude_count || options->list ||
			       options->shard.count || options->junit || options->html))
		die("--shell selects no cases and writes no report: run pmu-selftests in the shell");
}

void options_parse(struct options *options, int argc, char **argv)
{
	const char *command = setting_get("COMMAND") ? setting_get("COMMAND") : argv[0];
	struct option table[ARRAY_SIZE(rows) + 1] = { 0 };
	char *rerun_text;
	size_t rerun_size;
	FILE *rerun = must(open_memstream(&rerun_text, &rerun_size));
	int found, index;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		table[i] = (struct option) { rows[i].name, !!rows[i].argument, NULL, 0x100 + i };
	quote_shell(rerun, command);
	while ((found = getopt_long(argc, argv, "-:h", table, &index)) != -1) {
		if (found == ':')
			die("%s needs a value", argv[optind - 1]);
		if (found == '?' && isascii(optopt) && optopt)
			die("unknown option '-%c'; see --help", optopt);
		if (found == '?')
			die("unknown option '%s'; see --help", argv[optind - 1]);
		if (found == 1) {
			APPEND(options->patterns, options->pattern_count, optarg);
			continue;
		}
		if (found == 'h' || index == HELP)
			print_help(command);
		if (index == VERSION)
			exit(puts(SUITE_NAME " " SUITE_VERSION) < 0);
		take_option(options, index, rows[index].argument ? optarg : NULL);
		if (!rows[index].in_rerun)
			continue;
		fprintf(rerun, " --%s%s", rows[index].name, rows[index].argument ? " " : "");
		if (rows[index].argument)
			quote_shell(rerun, optarg);
	}
	while (optind < argc)
		APPEND(options->patterns, options->pattern_count, argv[optind++]);
	check_guest_options(options);
	options->symbols |= options->gdb;

	fclose(rerun);
	setting_set("VALUES", options->html ? "1" : "");
	setting_set("RERUN", rerun_text);
	free(rerun_text);
	settings_load();
}
