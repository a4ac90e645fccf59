// SPDX-License-Identifier: GPL-2.0
/* pmu count */
#include <math.h>

#include "lib/base/clock.h"
#include "utils/pmu/command.h"
#include "utils/pmu/json.h"
#include "utils/pmu/evlist.h"

#define SOFTWARE_EVENTS "task-clock,context-switches,cpu-migrations,page-faults"
#define HARDWARE_EVENTS "cycles,instructions,branches,branch-misses"

static const char help[] =
	"Usage: pmu count [--json] [-e EVENTS] [-C CPUS] [-o FILE] -- COMMAND [ARGUMENT...]\n"
	"Runs the command, and prints each event's count in its unit, scaled for multiplexing,\n"
	"with time_running as a percentage of time_enabled.\n\n"
	"  -e, --event EVENTS  a list such as 'cycles:u,{cs,faults}'; may be repeated\n"
	"                      (default: a few software and hardware events)\n"
	"  -C, --cpu CPUS      count all that runs on these CPUs, such as 0-3,8\n"
	"                      (default: the command and its children)\n"
	"  -o, --output FILE   write there, apart from the command's output\n"
	"  --sysfs DIR         where sysfs is mounted (default: /sys)\n"
	"  --json              print JSON\n"
	"  --help              print this\n\n"
	"Exit status: the command's, or 128 plus the signal that killed it. If it did not run:\n"
	"1 the kernel rejects an event; 2 wrong usage or a bad name; 126 or 127 as in a shell.\n";

static void parse_cpus(struct evlist *evlist, const char *text)
{
	if (cpu_mask_parse(&evlist->cpus, text) || !cpu_mask_count(&evlist->cpus))
		die("'%s' is not a list of CPUs below %d, such as 0-3,8", text, CPU_MASK_BITS);
	for_each_cpu_in(cpu, &evlist->cpus)
		if (!cpu_mask_has(&evlist->names.pmus.online, cpu))
			die("CPU %d is not online", cpu);
}

static const struct named_event *event_of(const struct evlist *evlist, size_t index)
{
	return evlist->totals[index].open ? evlist->totals[index].open :
					    &evlist->list.events[index];
}

static double running_ratio(const struct total *total)
{
	const struct event_result *result = &total->result;

	return result->enabled ? MIN((double)result->running / result->enabled, 1) : 0;
}

static void print_json(FILE *out, const struct evlist *evlist, int status, u64 elapsed)
{
	struct json json = { .out = out };

	json_open(&json, NULL, '{');
	json_integer(&json, "status", status);
	json_integer(&json, "elapsed_ns", elapsed);
	json_open(&json, "events", '[');
	for (size_t i = 0; i < evlist->list.count; i++) {
		const struct named_event *e = event_of(evlist, i);
		const struct total *total = &evlist->totals[i];

		json_open(&json, NULL, '{');
		json_text(&json, "name", e->event.name);
		json_bool(&json, "supported", total->open);
		json_real(&json, "value", total->result.running ? total->scaled * e->scale : NAN);
		json_text(&json, "unit", e->unit);
		json_integer(&json, "raw", total->result.value);
		json_integer(&json, "enabled_ns", total->result.enabled);
		json_integer(&json, "running_ns", total->result.running);
		json_real(&json, "share", running_ratio(total));
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_close(&json, '}');
}

static void print_text(FILE *out, const struct evlist *evlist, int status, u64 elapsed)
{
	for (size_t i = 0; i < evlist->list.count; i++) {
		const struct named_event *e = event_of(evlist, i);
		const struct total *total = &evlist->totals[i];

		if (!total->result.running)
			fprintf(out, "%18s ", total->open ? "not counted" : "not supported");
		else if (e->scale == 1)
			fprintf(out, "%18llu ", total->scaled);
		else
			fprintf(out, "%18.6f ", total->scaled * e->scale);
		print_plain(out, e->unit, 6);
		fprintf(out, " %-32s %6.2f%% of the time\n", e->event.name,
			100 * running_ratio(total));
	}
	fprintf(out, "%18llu %-6s elapsed\n", elapsed, "ns");
}

int count_main(int argc, char **argv)
{
	static struct arguments arguments;
	static struct evlist evlist;
	struct held_command command;
	FILE *out = stdout;
	u64 elapsed;
	int status;

	arguments = parse_arguments(argc, argv, "+:e:C:o:S:", help);
	if (!arguments.rest_count)
		die("a command is missing; see pmu count --help");
	event_names_init(&evlist.names, arguments.sysfs);
	evlist.text = arguments.events;
	evlist.optional = !arguments.events;
	if (evlist.optional)
		evlist.text = evlist.names.pmus.cores ? SOFTWARE_EVENTS "," HARDWARE_EVENTS :
							SOFTWARE_EVENTS;
	if (arguments.cpus)
		parse_cpus(&evlist, arguments.cpus);
	evlist_parse(&evlist);
	if (arguments.output)
		out = fopen(arguments.output, "we");
	if (!out)
		die("cannot write to %s: %s", arguments.output, strerror(errno));

	command_hold(&command, arguments.rest);
	evlist_open(&evlist, command.pid);
	elapsed = wall_ns();
	evlist_enable(&evlist);
	status = command_run(&command);
	evlist_disable_and_read(&evlist);
	elapsed = wall_ns() - elapsed;
	(arguments.json ? print_json : print_text)(out, &evlist, status, elapsed);
	finish_output(out);
	return status;
}
