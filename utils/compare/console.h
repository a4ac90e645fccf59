/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the lines of TAP in a log as a terminal, a serial console or a CI server saved it. */
#ifndef UTILS_COMPARE_CONSOLE_H
#define UTILS_COMPARE_CONSOLE_H

#include "lib/base/util.h"

#define MAX_LOG_MIB 256
#define CONSOLE_LINE 4096
/* kselftest calls a binary "selftests: COLLECTION: BINARY". */
#define KSELFTEST_NAME "selftests: "

struct console {
	const char *path;
	FILE *file;
	size_t bytes;
	unsigned long newlines, line_number;
	/* The last prefix's length, or -1: the rest of a split line has no shape to go by. */
	int prefix;
	/* The last line of the file that was read, and whether it is still to be parsed. */
	char line[CONSOLE_LINE];
	bool line_is_pending;
	/* A line that kernel messages have cut in pieces. */
	char joined[CONSOLE_LINE];
};

enum line_type {
	LINE_NONE,
	/* Of KUnit, or of another selftest. */
	LINE_OTHER_RESULT,
	/* Any other comment. Its own "# " counts towards the depth. */
	LINE_COMMENT,
	LINE_VERSION,
	LINE_SUITE,
	LINE_KERNEL,
	LINE_RUN,
	LINE_TOTALS,
	LINE_BAIL_OUT,
	LINE_BINARY_START,
	LINE_BINARY_RESULT,
	LINE_CASE,
	LINE_PLAN,
};

struct tap_line {
	enum line_type type;
	/* After @prefix bytes of a logger's, and a "# " from each of @depth harnesses. */
	char *text;
	unsigned int prefix, depth;
	unsigned long number;
};

/* "-" is standard input. These die if the file cannot be read, or is too large. */
void console_open(struct console *console, const char *path);
/* Gives the next line that has a type; false at the end. */
bool console_next(struct console *console, struct tap_line *tap);

#endif
