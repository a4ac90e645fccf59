// SPDX-License-Identifier: GPL-2.0
/* SYSTEM:NAME, as tracefs has it. */
#include "pmu/name/internal.h"

#define DESCRIPTION "A tracepoint"

int event_names_tracefs(const struct event_names *names, char *path, size_t size)
{
	static const char *const places[] = { "kernel/tracing", "kernel/debug/tracing" };
	int error = ENOENT;

	for (size_t i = 0; i < LENGTH(places); i++) {
		snprintf(path, size, "%s/%s", names->sysfs, places[i]);
		if (pmu_file_exists("%s/events/.", path))
			return 0;
		if (errno == EACCES)
			error = EACCES;
	}
	return fail_with(error);
}

int tracepoint_resolve(struct parse *p, const char *name)
{
	char tracefs[PATH_MAX], copy[EVENT_NAME_SIZE], *event = strcpy(copy, name);
	const char *system = strsep(&event, ":");
	long id;

	if (!event || !name_is_file_name(system) || !name_is_file_name(event) ||
	    event_names_tracefs(p->names, tracefs, sizeof(tracefs)) ||
	    !pmu_file_exists("%s/events/%s/%s/id", tracefs, system, event))
		return NO_MATCH;
	if (pmu_file_read_number(&id, "%s/events/%s/%s/id", tracefs, system, event))
		return name_cannot_encode(p, "cannot read its ID from tracefs: %s",
					  strerror(errno));
	p->out->event.attr.type = PERF_TYPE_TRACEPOINT;
	p->out->event.attr.config = id;
	p->out->description = DESCRIPTION;
	return 0;
}

struct walk {
	char tracefs[PATH_MAX];
	const char *system;
	event_visitor *visit;
	void *context;
};

static void visit_event(const char *event, void *context)
{
	const struct walk *walk = context;
	char name[EVENT_NAME_SIZE];

	if (!pmu_file_exists("%s/events/%s/%s/id", walk->tracefs, walk->system, event))
		return;
	snprintf(name, sizeof(name), "%s:%s", walk->system, event);
	walk->visit(&(struct event_entry) { EVENT_TRACEPOINT, name, NULL, DESCRIPTION, "", 1 },
		    walk->context);
}

static void visit_system(const char *system, void *context)
{
	struct walk *walk = context;

	walk->system = system;
	dir_visit(visit_event, walk, "%s/events/%s", walk->tracefs, system);
}

void tracepoint_visit(const struct event_names *names, event_visitor *visit, void *context)
{
	struct walk walk = { .visit = visit, .context = context };

	if (!event_names_tracefs(names, walk.tracefs, sizeof(walk.tracefs)))
		dir_visit(visit_system, &walk, "%s/events", walk.tracefs);
}
