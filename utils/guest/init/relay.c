// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <termios.h>

#include "utils/guest/init/relay.h"
#include "utils/runner/report.h"

/* The pipe that stands in for standard error. */
static int errors[2];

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

/* At exit. What die() has printed, the last line, becomes the host's own message. */
static void relay_error(void)
{
	char text[4096], *line, *message;
	ssize_t got = read(errors[0], text, sizeof(text) - 1);

	if (got <= 0)
		return;
	text[got - 1] = '\0';
	line = strrchr(text, '\n') ?: text;
	message = xasprintf(GUEST_MAGIC "%s", strstr(line, ": ") ? strstr(line, ": ") + 2 : line);
	send_record(RECORD_ERROR, message);
	tcdrain(STDOUT_FILENO);
	free(message);
}

void relay_start(void)
{
	struct termios modes;

	tcgetattr(STDOUT_FILENO, &modes);
	cfmakeraw(&modes);
	tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
	/* For the header's probe, which ends in _exit(). C allows no change after a write. */
	setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
	if (pipe2(errors, O_NONBLOCK | O_CLOEXEC))
		die("cannot make a pipe: %s", strerror(errno));
	dup2(errors[1], STDERR_FILENO);
	atexit(relay_error);
}
