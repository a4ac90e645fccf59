/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the files that parse and print names, and not installed. */
#ifndef PMU_NAME_INTERNAL_H
#define PMU_NAME_INTERNAL_H

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "pmu/file.h"
#include "pmu/internal.h"
#include "pmu/name.h"

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Besides 0 and -1, a resolver returns this for a name that is not of its kind. */
#define NO_MATCH 1
#define BREAKPOINT_PREFIX "mem:"
/* config to config4, as far as the uapi header has them. */
#ifdef PERF_ATTR_SIZE_VER9
#define ATTR_WORDS 5
#else
#define ATTR_WORDS 4
#endif
#define MAX_TERMS 64

/* The state of parsing one name. */
struct parse {
	const struct event_names *names;
	/* The whole name, for errors. */
	const char *text;
	struct named_event *out;
	/* The value of a term "name=". */
	char label[EVENT_NAME_SIZE];
	struct event_error *error;
};

/* The search for the known name that is the fewest edits from @wanted. */
struct nearest {
	const char *wanted;
	size_t distance;
	char name[sizeof(((struct event_error *)0)->nearest)];
};

struct event_vendor {
	int (*resolve)(struct parse *p, const char *name);
	void (*visit)(unsigned int kinds, event_visitor *visit, void *context);
	const char *(*unavailable_reason)(void);
};

/* error.c: all set errno and return -1. */
PRINTF_LIKE(2, 3) int name_malformed(const struct parse *p, const char *why, ...);
PRINTF_LIKE(2, 3) int name_past_limit(const struct parse *p, const char *why, ...);
PRINTF_LIKE(2, 3) int name_cannot_encode(const struct parse *p, const char *why, ...);
/* @remark may be NULL. */
int name_unknown(const struct parse *p, const struct nearest *nearest, const char *remark);

void nearest_offer(struct nearest *nearest, const char *name);

/* resolve.c: p->text, which has no blanks, into p->out. */
int name_resolve(struct parse *p);
/* The slash that opens the terms of the name at @text, or else what ends that name. */
const char *name_find_terms(const char *text);
/* A decimal or 0x number of 64 bits that fills all of @text. */
bool name_number(const char *text, unsigned long long *number);
/* The same for "r11". */
bool name_raw_code(const char *text, unsigned long long *code);

/* modifiers.c */
bool name_is_modifiers(const char *text);
/* With @on_top, they add to the event's own, as those of a group do. */
int name_apply_modifiers(const struct parse *p, const char *modifiers, bool on_top);

/* generic.c and cache.c */
int generic_resolve(struct parse *p, const char *name, const struct pmu *core);
int generic_format(char *name, size_t size, unsigned int type, unsigned long long config);
void generic_visit(unsigned int kinds, event_visitor *visit, void *context);
int cache_resolve(struct parse *p, const char *name);
int cache_format(char *name, size_t size, unsigned long long config);
void cache_visit(event_visitor *visit, void *context);

/* sysfs.c */
typedef void file_visitor(const char *file, void *context);
/* In alphabetical order. A directory that cannot be read is empty. */
void dir_visit(file_visitor *visit, void *context, const char *path, ...) PRINTF_LIKE(3, 4);
bool name_is_file_name(const char *name);
/* The file in the PMU's @dir that is called @name, ignoring case. */
bool sysfs_find(const struct pmu *pmu, const char *dir, const char *name, char file[NAME_MAX + 1]);
bool sysfs_is_event(const char *file);
void sysfs_read_unit(const struct pmu *pmu, const char *file, char unit[EVENT_UNIT_SIZE],
		     double *scale);
void sysfs_visit(const struct pmu *pmu, event_visitor *visit, void *context);

/* terms.c: both modify @terms. */
int terms_resolve(struct parse *p, const struct pmu *pmu, char *terms);
/* Those that need no PMU, on an event that is resolved already. */
int terms_apply_common(struct parse *p, char *terms);
__u64 *config_word(struct perf_event_attr *attr, int index);

/* tracepoint.c and breakpoint.c */
int tracepoint_resolve(struct parse *p, const char *name);
void tracepoint_visit(const struct event_names *names, event_visitor *visit, void *context);
bool name_is_breakpoint(const char *name);
int breakpoint_resolve(struct parse *p, const char *name);
int breakpoint_format(char *name, size_t size, const struct perf_event_attr *attr);

#endif
