/* SPDX-License-Identifier: GPL-2.0 */
/* A saved run: that of the runner, of shards one after the other, of a binary, or of kselftest. */
#ifndef UTILS_COMPARE_LOG_H
#define UTILS_COMPARE_LOG_H

#include "lib/base/util.h"

#define MAX_PROBLEMS 10

struct logged_case {
	char *name, *reason;
	/* One of KSFT_*. */
	int code;
	unsigned long line;
	/* Of a case that failed: its diagnostics that are not indented, each ended by a newline. */
	char *failures;
};

/* Reads as "this log is @state: @cause". */
struct log_problem {
	const char *state, *cause;
};

struct log {
	const char *path;
	/* Sorted by name, each once. */
	struct logged_case *cases;
	size_t count;
	/* From the run's header, or NULL. */
	char *kernel;
	/* The first few reasons not to trust the results. */
	struct log_problem problems[MAX_PROBLEMS];
	size_t problem_count;
};

/* Dies if @path holds no run, or runs that contradict each other. */
void log_read(struct log *log, const char *path);

#endif
