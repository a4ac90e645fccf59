// SPDX-License-Identifier: GPL-2.0
/* pmu count */
#include <math.h>

#include "lib/base/clock.h"
#include "utils/pmu/command.h"
#include "utils/pmu/json.h"
#include "utils/pmu/tally.h"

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

static void choose_cpus(struct tally *tally, const char *text)
{
	if (cpu_mask_parse(&tally->cpus, text) || !cpu_mask_count(&tally->cpus))
		die("'%s' is not a list of CPUs below %d, such as 0-3,8", text, CPU_MASK_BITS);
	for_each_cpu_in(cpu, &tally->cpus)
		if (!cpu_mask_has(&tally->names.pmus.online, cpu))
			die("CPU %d is not online", cpu);
}

static const struct named_event *event_of(const struct tally *tally, size_t index)
{
	return tally->totals[index].open ? tally->totals[index].open : &tally->list.events[index];
}

static double share_of(const struct total *total)
{
	const struct event_result *result = &total->result;

	return result->enabled ? MIN((double)result->running / result->enabled, 1) : 0;
}

static void print_json(FILE *out, const struct tally *tally, int status, u64 elapsed)
{
	struct json json = { .out = out };

	json_open(&json, NULL, '{');
	json_integer(&json, "status", status);
	json_integer(&json, "elapsed_ns", elapsed);
	json_open(&json, "events", '[');
	for (size_t i = 0; i < tally->list.count; i++) {
		const struct named_event *e = event_of(tally, i);
		const struct total *total = &tally->totals[i];

		json_open(&json, NULL, '{');
		json_text(&json, "name", e->event.name);
		json_bool(&json, "supported", total->open);
		json_real(&json, "value", total->result.running ? total->scaled * e->scale : NAN);
		json_text(&json, "unit", e->unit);
		json_integer(&json, "raw", total->result.value);
		json_integer(&json, "enabled_ns", total->result.enabled);
		json_integer(&json, "running_ns", total->result.running);
		json_real(&json, "share", share_of(total));
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_close(&json, '}');
}

static void print_text(FILE *out, const struct tally *tally, int status, u64 elapsed)
{
	for (size_t i = 0; i < tally->list.count; i++) {
		const struct named_event *e = event_of(tally, i);
		const struct total *total = &tally->totals[i];

		if (!total->result.running)
			fprintf(out, "%18s ", total->open ? "not counted" : "not supported");
		else if (e->scale == 1)
			fprintf(out, "%18llu ", total->scaled);
		else
			fprintf(out, "%18.6f ", total->scaled * e->scale);
		print_plain(out, e->unit, 6);
		fprintf(out, " %-32s %6.2f%% of the time\n", e->event.name, 100 * share_of(total));
	}
	fprintf(out, "%18llu %-6s elapsed\n", elapsed, "ns");
}

int count_main(int argc, char **argv)
{
	static struct arguments arguments;
	static struct tally tally;
	struct held_command command;
	FILE *out = stdout;
	u64 elapsed;
	int status;

	arguments = parse_arguments(argc, argv, "+:e:C:o:S:", help);
	if (!arguments.rest_count)
		die("a command is missing; see pmu count --help");
	event_names_init(&tally.names, arguments.sysfs);
	tally.text = arguments.events;
	tally.optional = !arguments.events;
	if (tally.optional)
		tally.text = tally.names.pmus.cores ? SOFTWARE_EVENTS "," HARDWARE_EVENTS :
						      SOFTWARE_EVENTS;
	if (arguments.cpus)
		choose_cpus(&tally, arguments.cpus);
	tally_parse(&tally);
	if (arguments.output)
		out = fopen(arguments.output, "we");
	if (!out)
		die("cannot write to %s: %s", arguments.output, strerror(errno));

	command_hold(&command, arguments.rest);
	tally_open(&tally, command.pid);
	elapsed = wall_ns();
	tally_start(&tally);
	status = command_run(&command);
	tally_stop(&tally);
	elapsed = wall_ns() - elapsed;
	(arguments.json ? print_json : print_text)(out, &tally, status, elapsed);
	finish_output(out);
	return status;
}
