/* SPDX-License-Identifier: GPL-2.0 */
/* What a guest's kernel prints: its last lines, and with --console all of them in a file. */
#ifndef UTILS_GUEST_CONSOLE_H
#define UTILS_GUEST_CONSOLE_H

#include "lib/harness/process.h"

#define CONSOLE_LINES 60

struct console {
	struct line line;
	char *last[CONSOLE_LINES];
	size_t count;
};

/* Dies if @path cannot be written. */
void console_open_log(const char *path);
/* Marks the start of a case in the file. */
void console_log_case(const char *name);

void console_add(struct console *console, unsigned char byte);
/* Passes each of the last lines to @print, as a TAP comment. */
void console_show(struct console *console, void (*print)(const char *line));
/* Whether one of them has @text in it. */
bool console_says(const struct console *console, const char *text);
void console_free(struct console *console);

#endif
