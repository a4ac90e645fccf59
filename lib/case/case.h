/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The running case. Its record is shared with the supervisor and with every task that the case
 * starts, so no later skip, exit or crash can erase a failure.
 */
#ifndef LIB_CASE_CASE_H
#define LIB_CASE_CASE_H

#include <setjmp.h>

#include "lib/base/util.h"
#include "pmu/event.h"

/* The prefix of a diagnostic that names a root cause. */
#define BROKEN_PREFIX "broken: "
/* The prefix of the line for each void attempt. */
#define VOID_PREFIX "#   void attempt: "
/* The prefix of each row of a table of events. Its cells are separated by '|'. */
#define SURVEY_PREFIX "#   survey: "
#define NEEDS_KNOWN_COUNT "needs an event with a known count, not one from --event"
#define MAX_UNDOS 16
/* A case runs this often at most, while noise voids its attempts. */
#define MAX_ATTEMPTS 5

/* Writes @text to @path, or removes the directory @path if there is no text. */
struct undo {
	char path[128];
	char text[96];
};

/* Its calls of perf_event_open(), without those of probes. */
struct case_opens {
	/* There was one; one was for the event of --event. */
	bool any, of_event;
	/* The last before the first failure. Its pointers are of no use. */
	struct event last;
};

struct case_record {
	/* The index of this attempt's target CPU, set by the supervisor, and their number. */
	unsigned int target, targets;
	/* The attempt's skip holds for so many of the next targets too. */
	unsigned int skipped_targets;
	int cpu;
	const char *pmu;
	/* Set by the supervisor: all earlier attempts were out of bounds, so this one is final. */
	bool last_attempt;
	unsigned int checks, failures;
	/* A check was ignored, as the count of the --event event is unknown. */
	bool ignored_check;
	enum {
		NOT_VOID,
		VOID_OUT_OF_BOUNDS,
		VOID_INCONCLUSIVE
	} is_void;
	/* It is in FIXTURE_SETUP(); it ran to its end; it was stopped early on purpose. */
	bool in_setup, finished, stopped;
	char skip_reason[160];
	struct case_opens opens;
	/* The first failure came with its own event. */
	bool has_reported_attr;
	unsigned int traced;
	unsigned int undo_count;
	struct undo undos[MAX_UNDOS];
};

extern struct case_record *case_record;
extern const char *case_name;

extern struct case_exit {
	/* Where case_stop() continues in the thread @tid, so that the fixture's teardown runs. */
	pid_t tid;
	jmp_buf jump;
	/* With --no-fork: what the process @pid does in place of _exit(). */
	pid_t pid;
	void (*conclude)(int status);
} case_exit;

/* With --no-fork, no supervisor reads the output, so case_fail() keeps its lines here. Else NULL. */
extern struct failure_log {
	size_t length;
	char text[64 * 1024];
} *case_failure_log;

/* _exit(), for a process of a case. */
__noreturn void case_leave(int status);

/* Records a failure, and continues. */
__printf(1, 2) void case_fail(const char *format, ...);
/* Ends the case, after a failure. */
__noreturn void case_stop(void);
/* Fails and ends the case, because a prerequisite does not work. */
__noreturn __printf(1, 2) void case_broken(const char *format, ...);
/* Ends the case. The reason names what the target lacks and the remedy, without figures. */
__noreturn __printf(1, 2) void case_skip(const char *format, ...);
/* Voids the attempt: measured noise has made its checks meaningless, whatever their result. */
__noreturn __printf(1, 2) void case_too_noisy(const char *format, ...);

#endif
