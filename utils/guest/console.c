// SPDX-License-Identifier: GPL-2.0
#include <err.h>

#include "lib/harness/tap.h"
#include "utils/guest/console.h"

static const char *log_path;
static FILE *log_file;

void console_open_log(const char *path)
{
	log_path = path;
	log_file = fopen(path, "we");
	if (!log_file)
		die("cannot write the console to %s: %s", path, strerror(errno));
}

/* A full disk does not end the run. */
static void log_line(const char *prefix, const char *text)
{
	if (!log_file || (fprintf(log_file, "%s%s\n", prefix, text) > 0 && !fflush(log_file)))
		return;
	warn("cannot write the console to %s", log_path);
	fclose(log_file);
	log_file = NULL;
}

void console_log_case(const char *name)
{
	log_line(RUN_PREFIX, name);
}

void console_add(struct console *console, unsigned char byte)
{
	char **slot = &console->last[console->count % CONSOLE_LINES];

	if (!line_add(&console->line, byte) || !*console->line.text)
		return;
	log_line("", console->line.text);
	free(*slot);
	*slot = xasprintf("#   console: %s", console->line.text);
	console->count++;
}

void console_show(struct console *console, void (*print)(const char *line))
{
	console_add(console, '\n');
	for (size_t i = saturating_sub(console->count, CONSOLE_LINES); i < console->count; i++)
		print(console->last[i % CONSOLE_LINES]);
}

bool console_says(const struct console *console, const char *text)
{
	for (size_t i = 0; i < CONSOLE_LINES; i++)
		if (console->last[i] && strstr(console->last[i], text))
			return true;
	return false;
}

void console_free(struct console *console)
{
	for (size_t i = 0; i < CONSOLE_LINES; i++)
		free(console->last[i]);
}
