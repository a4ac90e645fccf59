// SPDX-License-Identifier: GPL-2.0
/* pmu list */
#include <fnmatch.h>

#include "utils/pmu/json.h"
#include "utils/pmu/tool.h"

static const char help[] =
	"Usage: pmu list [--json] [--sysfs DIR] [PATTERN]\n"
	"Lists the events that have a name here. PATTERN is a substring or a glob of the name,\n"
	"in any letter case, or one of the kinds: hardware, cache, software, preset, sysfs,\n"
	"tracepoint, vendor, mask. Portable events that no PMU here has are marked.\n\n"
	"  --json       print JSON\n"
	"  --sysfs DIR  describe the machine whose sysfs was copied there, and open nothing\n"
	"  --help       print this\n\n"
	"Exit status: 0 an event matches; 1 none does; 2 wrong usage.\n";

/* In the order of the bits of enum event_kind. */
static const char *const kinds[] = { "hardware", "cache",      "software", "preset",
				     "sysfs",	 "tracepoint", "vendor",   "mask" };

enum support {
	UNTRIED,
	SUPPORTED,
	UNSUPPORTED
};

struct listing {
	struct arguments arguments;
	struct event_names names;
	const char *pattern;
	struct json json;
	size_t count;
};

static bool name_matches(const char *name, const char *pattern)
{
	return name && (strcasestr(name, pattern) || !fnmatch(pattern, name, FNM_CASEFOLD));
}

/* Only the kernel knows which portable events a PMU has. */
static enum support try_portable(const struct listing *listing, const struct event_entry *entry)
{
	enum support support = UNTRIED;
	struct event_list list;
	char *name;

	if (listing->arguments.sysfs ||
	    !(entry->kind & (EVENT_HARDWARE | EVENT_CACHE | EVENT_PRESET)))
		return UNTRIED;
	name = xasprintf("%s:u", entry->name);
	if (!event_list_parse(&list, &listing->names, name, NULL) &&
	    !event_open(&list.events->event))
		support = SUPPORTED;
	else if (errno == ENOENT || errno == EOPNOTSUPP || errno == EINVAL)
		support = UNSUPPORTED;
	event_list_free(&list);
	free(name);
	return support;
}

static void print_json(struct json *json, const struct event_entry *entry, const char *kind,
		       enum support support)
{
	json_open(json, NULL, '{');
	json_text(json, "name", entry->name);
	json_text(json, "alias", entry->alias);
	json_text(json, "kind", kind);
	json_text(json, "description", entry->description);
	json_text(json, "unit", entry->unit);
	json_real(json, "scale", entry->scale);
	if (support == UNTRIED)
		json_text(json, "supported", NULL);
	else
		json_bool(json, "supported", support == SUPPORTED);
	json_close(json, '}');
}

static void print_line(const struct event_entry *entry, const char *kind, enum support support)
{
	print_plain(stdout, entry->name, 39);
	printf(" %-11s", kind);
	print_plain(stdout, entry->description, 0);
	if (entry->alias)
		printf("; also %s", entry->alias);
	if (entry->scale != 1)
		printf("; scale %g", entry->scale);
	fputs(*entry->unit ? "; in " : "", stdout);
	print_plain(stdout, entry->unit, 0);
	puts(support == UNSUPPORTED ? " [no PMU here has it]" : "");
}

static void print_entry(const struct event_entry *entry, void *context)
{
	const char *kind = kinds[__builtin_ctz(entry->kind)];
	struct listing *listing = context;

	if (!name_matches(entry->name, listing->pattern) &&
	    !name_matches(entry->alias, listing->pattern) &&
	    strcasecmp(kind, listing->pattern) != 0)
		return;
	listing->count++;
	if (listing->arguments.json)
		print_json(&listing->json, entry, kind, try_portable(listing, entry));
	else
		print_line(entry, kind, try_portable(listing, entry));
}

int list_main(int argc, char **argv)
{
	struct listing listing = { parse_arguments(argc, argv, ":S:", help), .json.out = stdout };
	const struct arguments *arguments = &listing.arguments;

	if (arguments->rest_count > 1)
		die("pmu list takes one pattern; quote a glob");
	listing.pattern = arguments->rest_count ? strim(arguments->rest[0]) : "";
	event_names_init(&listing.names, arguments->sysfs);
	if (arguments->json) {
		json_open(&listing.json, NULL, '{');
		json_open(&listing.json, "events", '[');
	}
	event_names_visit(&listing.names, EVENT_ALL_KINDS, print_entry, &listing);
	if (arguments->json) {
		json_close(&listing.json, ']');
		json_close(&listing.json, '}');
	}
	finish_output(stdout);
	event_names_free(&listing.names);
	if (!listing.count)
		fputs("pmu: no event matches\n", stderr);
	return !listing.count;
}
