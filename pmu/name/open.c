// SPDX-License-Identifier: GPL-2.0
/* Opening a named event, with perf's fallbacks for exclude_guest and exclude_kernel. */
#include "pmu/explain.h"
#include "pmu/name/internal.h"

/* A PMU with PERF_PMU_CAP_NO_EXCLUDE rejects exclude_guest. */
static int open_with_or_without_guests(struct named_event *e, pid_t pid, int cpu, int group_fd)
{
	struct perf_event_attr *attr = &e->event.attr;

	if (!event_open_with_options(&e->event, pid, cpu, group_fd))
		return 0;
	if (errno != EINVAL || e->guest_given || !attr->exclude_guest)
		return -1;
	attr->exclude_guest = 0;
	if (!event_open_with_options(&e->event, pid, cpu, group_fd))
		return 0;
	attr->exclude_guest = 1;
	return -1;
}

static int rename_as_user_only(struct event *e, struct event_error *error)
{
	bool has_terms = e->name[strlen(e->name) - 1] == '/';
	char *name;

	if (asprintf(&name, "%s%s", e->name, has_terms ? "u" : ":u") < 0) {
		event_close(e);
		return event_error_no_memory(error, e->name);
	}
	free((char *)e->name);
	e->name = name;
	return 0;
}

int named_event_open(struct named_event *e, pid_t pid, int cpu, int group_fd,
		     struct event_error *error)
{
	struct perf_event_attr *attr = &e->event.attr, original = *attr;

	if (!open_with_or_without_guests(e, pid, cpu, group_fd))
		return 0;
	if (errno == EACCES && !e->levels_given && !attr->exclude_user && !attr->exclude_kernel) {
		attr->exclude_kernel = attr->exclude_hv = 1;
		if (!open_with_or_without_guests(e, pid, cpu, group_fd))
			return rename_as_user_only(&e->event, error);
		/* Unless there is no such event, the first error is the one to report. */
		if (errno != ENOENT)
			errno = EACCES;
		*attr = original;
	}
	return event_error_refused(error, e->event.name, event_explain_open(&e->event, errno));
}
