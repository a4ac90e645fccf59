/* SPDX-License-Identifier: GPL-2.0 */
/* The commands of the pmu tool, and what they share. */
#ifndef UTILS_PMU_TOOL_H
#define UTILS_PMU_TOOL_H

#include "lib/base/util.h"
#include "pmu/name.h"

/* Each takes its own name in @argv[0], returns the exit status, and dies on wrong usage. */
int info_main(int argc, char **argv);
int list_main(int argc, char **argv);
int encode_main(int argc, char **argv);
int count_main(int argc, char **argv);

struct arguments {
	bool json;
	const char *sysfs, *cpus, *output;
	/* All -e options, joined by commas. */
	char *events;
	/* The non-option arguments, NULL-terminated. */
	char **rest;
	int rest_count;
};

/*
 * @letters are the command's options for getopt(), besides --json and --help. An S among them
 * stands for --sysfs.
 */
struct arguments parse_arguments(int argc, char **argv, const char *letters, const char *help);

void add_events(struct arguments *arguments, const char *events);
/* Dies with the library's message. */
void parse_events(struct event_list *list, const struct event_names *names, const char *text);
/* "0-3,8", on the heap. */
char *format_cpus(const struct cpu_mask *cpus);
/* With a control character as a question mark, since the text is untrusted. */
void print_plain(FILE *out, const char *text, int width);
/* Dies if something could not be written. */
void finish_output(FILE *out);

#endif
