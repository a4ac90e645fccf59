/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks on the library's system calls. Not installed. */
#ifndef PMU_EVENT_TRACER_H
#define PMU_EVENT_TRACER_H

#include "pmu/event.h"

struct event_call {
	enum {
		CALL_OPEN,
		CALL_CLOSE,
		CALL_IOCTL,
		CALL_READ,
		CALL_MMAP,
	} kind;
	/* -1 if the call has failed. */
	long result;
	/* The flags of an open, the argument of an ioctl, the buffer of a read, an mmap's length. */
	unsigned long arg;
	unsigned long request;
};

/* Runs after the call, and must keep errno. */
typedef void event_tracer_fn(const struct event *e, const struct event_call *call);

/* For perf_event_open(), and for all other calls. Either may be NULL. */
extern event_tracer_fn *event_open_tracer, *event_tracer;

/* Takes the fields of a struct event_call. */
#define EVENT_TRACE(e, ...)                                                    \
	do {                                                                   \
		if (__builtin_expect(!!event_tracer, 0))                       \
			event_tracer(e, &(struct event_call) { __VA_ARGS__ }); \
	} while (0)

#endif
