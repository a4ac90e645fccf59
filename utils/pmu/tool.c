// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <getopt.h>

#include "pmu/file.h"
#include "utils/pmu/tool.h"

void add_events(struct arguments *arguments, const char *events)
{
	char *before = arguments->events;

	arguments->events = xasprintf("%s%s%s", before ? before : "", before ? "," : "", events);
	free(before);
}

static __noreturn void reject_option(char **argv, int option)
{
	const char *word = argv[optind - 1];

	if (option == ':')
		die("%s needs a value", word);
	if (optopt && !skip_prefix(word, "--"))
		die("unknown option -%c; see pmu %s --help", optopt, argv[0]);
	die("unknown option %s; see pmu %s --help", word, argv[0]);
}

struct arguments parse_arguments(int argc, char **argv, const char *letters, const char *help)
{
	static const struct option all[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ "sysfs", required_argument, NULL, 'S' },
		{ "event", required_argument, NULL, 'e' },
		{ "cpu", required_argument, NULL, 'C' },
		{ "output", required_argument, NULL, 'o' },
	};
	struct option options[ARRAY_SIZE(all) + 1] = { 0 }, *next = options;
	struct arguments arguments = { 0 };
	char *shorts = xasprintf("%sjh", letters);
	int option;

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		if (strchr(shorts, all[i].val))
			*next++ = all[i];
	while ((option = getopt_long(argc, argv, shorts, options, NULL)) != -1) {
		switch (option) {
		case 'h':
			fputs(help, stdout);
			finish_output(stdout);
			exit(0);
		case 'j':
			arguments.json = true;
			break;
		case 'S':
			if (!pmu_file_exists("%s/bus/event_source/devices", optarg))
				die("%s is not a sysfs: it lacks bus/event_source/devices", optarg);
			arguments.sysfs = optarg;
			break;
		case 'e':
			add_events(&arguments, optarg);
			break;
		case 'C':
			arguments.cpus = optarg;
			break;
		case 'o':
			arguments.output = optarg;
			break;
		default:
			reject_option(argv, option);
		}
	}
	free(shorts);
	arguments.rest = argv + optind;
	arguments.rest_count = argc - optind;
	return arguments;
}

void parse_events(struct event_list *list, const struct event_names *names, const char *text)
{
	struct event_error error;

	if (event_list_parse(list, names, text, &error))
		die("%s", error.message);
}

char *format_cpus(const struct cpu_mask *cpus)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for_each_cpu_in(cpu, cpus) {
		if (!cpu_mask_has(cpus, cpu - 1))
			fprintf(out, "%s%d", ftell(out) ? "," : "", cpu);
		else if (!cpu_mask_has(cpus, cpu + 1))
			fprintf(out, "-%d", cpu);
	}
	fclose(out);
	return must(text);
}

void print_plain(FILE *out, const char *text, int width)
{
	for (; *text; text++, width--)
		fputc(iscntrl((unsigned char)*text) ? '?' : *text, out);
	fprintf(out, "%*s", MAX(width, 0), "");
}

void finish_output(FILE *out)
{
	if (fflush(out) || ferror(out))
		die("cannot write the output: %s", strerror(errno));
}
