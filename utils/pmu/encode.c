// SPDX-License-Identifier: GPL-2.0
/* pmu encode */
#include "utils/pmu/json.h"
#include "utils/pmu/tool.h"

static const char help[] =
	"Usage: pmu encode [--json] [--sysfs DIR] NAME...\n"
	"Prints the fields of struct perf_event_attr that each name stands for, and their\n"
	"canonical name. A NAME may be a list, or have groups. Nothing is opened.\n\n"
	"  --json       print JSON\n"
	"  --sysfs DIR  encode for the machine whose sysfs was copied there\n"
	"  --help       print this\n\n"
	"Exit status: 0 success; 2 wrong usage, or a name that is unknown or cannot be encoded.\n";

#define FIELDS 18

struct field {
	const char *name;
	u64 value;
	bool in_hex;
};

struct fields {
	struct field all[FIELDS];
};

/* clang-format off */
#define NUMBER(field) { #field, attr->field, false }
#define CODE(field) { #field, attr->field, true }
/* clang-format on */

/* Some fields have two names. */
static struct fields fields_of(const struct perf_event_attr *attr)
{
	bool is_breakpoint = attr->type == PERF_TYPE_BREAKPOINT;

	return (struct fields) { {
		NUMBER(type),
		CODE(config),
		{ is_breakpoint ? "bp_addr" : "config1", attr->config1, true },
		{ is_breakpoint ? "bp_len" : "config2", attr->config2, true },
		CODE(config3),
#ifdef PERF_ATTR_SIZE_VER9
		CODE(config4),
#else
		{ "config4" },
#endif
		NUMBER(bp_type),
		{ attr->freq ? "sample_freq" : "sample_period", attr->sample_period, false },
		NUMBER(freq),
		NUMBER(exclude_user),
		NUMBER(exclude_kernel),
		NUMBER(exclude_hv),
		NUMBER(exclude_idle),
		NUMBER(exclude_host),
		NUMBER(exclude_guest),
		NUMBER(precise_ip),
		NUMBER(pinned),
		NUMBER(exclusive),
	} };
}

static void print_json(struct json *json, const struct named_event *e, const char *canonical)
{
	struct fields fields = fields_of(&e->event.attr);

	json_open(json, NULL, '{');
	json_text(json, "name", e->event.name);
	json_text(json, "canonical", canonical);
	json_text(json, "pmu", e->pmu ? e->pmu->name : NULL);
	json_text(json, "description", e->description);
	json_text(json, "unit", e->unit);
	json_real(json, "scale", e->scale);
	json_integer(json, "leader", e->leader);
	for (int i = 0; i < FIELDS; i++)
		json_integer(json, fields.all[i].name, fields.all[i].value);
	json_close(json, '}');
}

static void print_row(const char *key, const char *text)
{
	if (!text || !*text)
		return;
	printf("  %-16s", key);
	print_plain(stdout, text, 0);
	putchar('\n');
}

static void print_text(const struct named_event *e, const char *canonical, const char *leader)
{
	struct fields fields = fields_of(&e->event.attr);

	puts(e->event.name);
	print_row("canonical", canonical);
	print_row("pmu", e->pmu ? e->pmu->name : NULL);
	print_row("description", e->description);
	print_row("unit", e->unit);
	if (e->scale != 1)
		printf("  %-16s%g\n", "scale", e->scale);
	print_row("leader", leader);
	/* The type and the config mean something even when they are 0. */
	for (const struct field *field = fields.all; field < fields.all + FIELDS; field++)
		if (field->value || field < fields.all + 2)
			printf(field->in_hex ? "  %-16s0x%llx\n" : "  %-16s%llu\n", field->name,
			       field->value);
}

int encode_main(int argc, char **argv)
{
	struct arguments arguments = parse_arguments(argc, argv, ":S:", help);
	struct json json = { .out = stdout };
	struct event_names names;
	struct event_list list;

	if (!arguments.rest_count)
		die("a name is missing; see pmu encode --help");
	for (int i = 0; i < arguments.rest_count; i++)
		add_events(&arguments, arguments.rest[i]);
	event_names_init(&names, arguments.sysfs);
	parse_events(&list, &names, arguments.events);
	if (arguments.json) {
		json_open(&json, NULL, '{');
		json_open(&json, "events", '[');
	}
	for (size_t i = 0; i < list.count; i++) {
		const struct named_event *e = &list.events[i];
		char name[EVENT_NAME_SIZE];
		const char *canonical =
			event_name_format(name, &names, &e->event.attr) ? NULL : name;

		if (arguments.json)
			print_json(&json, e, canonical);
		else
			print_text(e, canonical,
				   e->leader == i ? NULL : list.events[e->leader].event.name);
	}
	if (arguments.json) {
		json_close(&json, ']');
		json_close(&json, '}');
	}
	finish_output(stdout);
	event_list_free(&list);
	event_names_free(&names);
	free(arguments.events);
	return 0;
}
