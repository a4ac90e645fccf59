// SPDX-License-Identifier: GPL-2.0
#include <termios.h>

#include "utils/guest/init/relay.h"
#include "utils/runner/report.h"

void send_record(enum record_type record, const char *text)
{
	char *line = xasprintf("%c%s\n", record, text);

	for (const char *c = line; *c; c++) {
		if (*c & GUEST_BIT)
			putchar(GUEST_ESCAPE | GUEST_BIT);
		putchar(*c | GUEST_BIT);
	}
	fflush(stdout);
	free(line);
}

void report_begin(size_t cases)
{
	send_record(RECORD_BEGIN, GUEST_MAGIC);
}

void report_target(char *lines)
{
	while (lines)
		send_record(RECORD_TARGET, strsep(&lines, "\n"));
}

void report_start(const char *name)
{
	send_record(RECORD_ANNOUNCE, "");
	tcdrain(STDOUT_FILENO);
}

void report_alive(void)
{
	report_start(NULL);
}

void report_diagnostic(const char *line)
{
	send_record(RECORD_DIAGNOSTIC, line);
}

void report_result(const char *name, int code, const char *reason)
{
	char *text = xasprintf("%d%s", code, reason);

	send_record(RECORD_RESULT, text);
	free(text);
}

/* What die() prints becomes the host's own message. */
static ssize_t relay_error(void *unused, const char *text, size_t size)
{
	const char *colon = memchr(text, ':', size);
	int skipped = colon ? colon + 2 - text : 0;
	char *message = xasprintf(GUEST_MAGIC "%.*s", (int)size - skipped - 1, text + skipped);

	send_record(RECORD_ERROR, message);
	tcdrain(STDOUT_FILENO);
	free(message);
	return size;
}

void relay_start(void)
{
	struct termios modes;

	tcgetattr(STDOUT_FILENO, &modes);
	cfmakeraw(&modes);
	tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
	/* For the header's probe, which ends in _exit(). C allows no change after a write. */
	setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
	stderr = must(fopencookie(NULL, "w", (cookie_io_functions_t) { .write = relay_error }));
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}
