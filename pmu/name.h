/* SPDX-License-Identifier: GPL-2.0 */
/* Event names to attrs, and back. Functions that can fail return 0, or -1 with errno set. */
#ifndef PMU_NAME_H
#define PMU_NAME_H

#include "pmu/discover.h"
#include "pmu/error.h"
#include "pmu/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The limits: the bytes of one name and of a list, each with its NUL, and the events of a list. */
#define EVENT_NAME_SIZE 1024
#define EVENT_LIST_SIZE (256 * 1024)
#define EVENT_LIST_MAX 4096
#define EVENT_UNIT_SIZE 32

/* The context for resolving names on one machine. Threads may share it. */
struct event_names {
	const char *sysfs;
	/* Empty if sysfs cannot be read. Generic, cache and raw names still encode. */
	struct pmu_list pmus;
	/* The current core PMU, which a hybrid machine's generic events bind to. May be NULL. */
	const struct pmu *core;
	/* Private. */
	const struct event_vendor *vendor;
};

/* @sysfs must outlive @names. NULL means "/sys". */
void event_names_init(struct event_names *names, const char *sysfs);
/* The same without vendor events. A program that calls only this one does not link libpfm. */
void event_names_init_plain(struct event_names *names, const char *sysfs);
/* Sets names->core to the core PMU of @cpu. */
void event_names_use_cpu(struct event_names *names, int cpu);
void event_names_free(struct event_names *names);

/* Why there are no vendor events here, or NULL if there are. */
const char *event_vendor_lack(const struct event_names *names);
/* libpfm is initialized on first use. This releases it; the next use initializes it again. */
void event_vendor_release(void);

struct named_event {
	/* As after event_init_opts(). The name is the one typed, or that of a term "name=". */
	struct event event;
	/* The PMU that counts it, if known from sysfs. */
	const struct pmu *pmu;
	const char *description;
	/* The count times @scale is in @unit, which is empty for a plain number of events. */
	char unit[EVENT_UNIT_SIZE];
	double scale;
	/* The index in the list of its group's leader: its own, unless it is a sibling. */
	size_t leader;
	/* It needs a core PMU; its name does not say which. */
	bool on_core, portable;
	/* The name has one of the modifiers u, k and h; one of G and H; comes from libpfm. */
	bool levels_given, guest_given, from_vendor;
};

struct event_list {
	struct named_event *events;
	size_t count;
};

/* Parses "a,{b,c}:u". Opens nothing. On failure @list is empty. */
int event_list_parse(struct event_list *list, const struct event_names *names, const char *text,
		     struct event_error *error);
/* Closes the events too. */
void event_list_free(struct event_list *list);

/*
 * Opens an event of a list. As perf does, it retries without exclude_guest on EINVAL, and with
 * exclude_kernel on EACCES (appending the modifier u to the name), unless the name specifies them.
 */
int named_event_open(struct named_event *e, pid_t pid, int cpu, int group_fd,
		     struct event_error *error);

/* As event_init_opts(), for one event of this machine. @name must outlive @e. */
int event_init_by_name(struct event *e, const char *name, struct event_error *error);

/*
 * A name that parses back to the fields of @attr that a name can express: the type, the configs,
 * the breakpoint, the period and the modifiers' bits. ENOENT: there is none.
 */
int event_name_format(char name[EVENT_NAME_SIZE], const struct event_names *names,
		      const struct perf_event_attr *attr);

enum event_kind {
	EVENT_HARDWARE = 1 << 0,
	EVENT_CACHE = 1 << 1,
	EVENT_SOFTWARE = 1 << 2,
	EVENT_PRESET = 1 << 3,
	EVENT_SYSFS = 1 << 4,
	EVENT_TRACEPOINT = 1 << 5,
	EVENT_VENDOR = 1 << 6,
	EVENT_MASK = 1 << 7,
	EVENT_ALL_KINDS = (1 << 8) - 1,
};

/* Valid only during the callback. */
struct event_entry {
	enum event_kind kind;
	const char *name;
	/* Another spelling, or NULL. */
	const char *alias;
	/* For a sysfs event, its terms. One with a "?" needs a value for it. */
	const char *description;
	const char *unit;
	double scale;
	/* For a sysfs event. */
	const struct pmu *pmu;
};

typedef void event_visitor(const struct event_entry *entry, void *context);

/* Visits the names of these @kinds. A vendor event's unit masks follow it. */
void event_names_visit(const struct event_names *names, unsigned int kinds, event_visitor *visit,
		       void *context);

/* Where tracefs is mounted below sysfs. ENOENT: not mounted. EACCES: no read permission. */
int event_names_tracefs(const struct event_names *names, char *path, size_t size);

#ifdef __cplusplus
}
#endif

#endif
