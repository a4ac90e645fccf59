// SPDX-License-Identifier: GPL-2.0
/* pmu: shows what a machine's PMUs have, and counts the events of a command. */
#include "utils/compare/compare.h"
#include "utils/compare/entries.h"
#include "utils/pmu/tool.h"

static const struct command {
	const char *name, *summary;
	int (*run)(int argc, char **argv);
} commands[] = {
	{ "info", "the PMUs, their counters, and what this user may do", info_main },
	{ "list", "the events that have a name here", list_main },
	{ "encode", "the attributes that a name stands for", encode_main },
	{ "count", "count events while a command runs", count_main },
	{ "compare", "what changed between two saved runs of the suite", compare_main },
	{ "known-issues", "a known-issues file for the failures of a saved run", entries_main },
};

static int print_help(void)
{
	puts("Usage: pmu COMMAND [--json] [--help] [ARGUMENT...]\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-14s%s\n", commands[i].name, commands[i].summary);
	puts("\nThe man page pmu(1) describes the names of events.");
	finish_output(stdout);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		die("a command is missing; see pmu --help");
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		return print_help();
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].run(argc - 1, argv + 1);
	die("unknown command '%s'; see pmu --help", argv[1]);
}
