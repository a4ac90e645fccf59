/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the library's files, and not installed. */
#ifndef PMU_INTERNAL_H
#define PMU_INTERNAL_H

#include <errno.h>

#include "pmu/error.h"
#include "pmu/event.h"

/* Declares @text, and fills it from the caller's variable arguments. */
#define FORMAT_TEXT(text, size, format)      \
	char text[size];                     \
	va_list args;                        \
	va_start(args, format);              \
	vsnprintf(text, size, format, args); \
	va_end(args)
#define FORMAT_PATH(path, format) FORMAT_TEXT(path, PATH_MAX, format)

static inline int fail_with(int error)
{
	errno = error;
	return -1;
}

enum event_action {
	/* Before the call that may make the event count. */
	EVENT_STARTING,
	EVENT_OPENED,
	EVENT_CLOSED,
};

/* For a caller that accounts for its own overhead, or NULL. */
extern void (*event_observer)(const struct event *e, enum event_action action);

/* Notes @e for event_take_failed(), keeps errno and returns -1. */
int event_note_failure(struct event *e);

/* One read(2) into @data, of READ_FORMAT_MAX_SIZE bytes. Returns how many members it holds. */
ssize_t event_read_members(struct event *e, unsigned long long *data);

/* Both fill @error, if there is one, and return -1. The first keeps errno. */
int event_error_refused(struct event_error *error, const char *event, const char *why);
int event_error_no_memory(struct event_error *error, const char *event);

/* Never 0, and equal to no other thread's number, nor to the parent's after fork(). */
unsigned long pmu_number_this_thread(void);
/* That number, if the thread has asked for one. */
extern _Thread_local unsigned long pmu_this_thread;

#endif
