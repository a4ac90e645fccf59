/* SPDX-License-Identifier: GPL-2.0 */
/* Errors from parsing an event name or opening the event. */
#ifndef PMU_ERROR_H
#define PMU_ERROR_H

enum event_error_kind {
	/* The text breaks the grammar (errno EINVAL) or a limit (E2BIG). */
	EVENT_MALFORMED = 1,
	/* ENOENT: no event, PMU, term or unit mask has this name. */
	EVENT_UNKNOWN,
	/* EOPNOTSUPP: the name is known, but cannot be encoded on this machine. */
	EVENT_CANNOT_ENCODE,
	/* A system call or an allocation failed; errno is its error. */
	EVENT_REFUSED,
};

/* A function that takes one fills it when it fails, unless the pointer is NULL. */
struct event_error {
	enum event_error_kind kind;
	/* The event that failed, truncated if necessary. */
	char event[128];
	/* For EVENT_UNKNOWN, the nearest known name, if there is any. */
	char nearest[128];
	/* The whole error in one line, without a newline. */
	char message[640];
};

#endif
