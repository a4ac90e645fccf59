// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <sys/stat.h>

#include "lib/harness/tap.h"
#include "lib/harness/header.h"
#include "utils/compare/console.h"

#define ESCAPE '\033'

static void check_size(const struct console *console, u64 bytes)
{
	if (bytes > (u64)MAX_LOG_MIB << 20)
		die("%s is larger than %d MiB; cut the run out of it", console->path, MAX_LOG_MIB);
}

void console_open(struct console *console, const char *path)
{
	struct stat stat;

	*console = (struct console) { .path = path, .prefix = -1 };
	console->file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	if (!console->file || fstat(fileno(console->file), &stat))
		die("cannot read %s: %s", path, strerror(errno));
	check_size(console, stat.st_size);
}

static int read_byte(struct console *console)
{
	int byte = getc_unlocked(console->file);

	if (byte == EOF && ferror(console->file))
		die("cannot read %s: %s", console->path, strerror(errno));
	check_size(console, console->bytes++);
	return byte;
}

/* "ESC [ 1;31 m", or "ESC ( B". */
static void skip_escape_sequence(struct console *console)
{
	int byte = read_byte(console), last_inner = '/';

	if (byte == '[') {
		last_inner = '?';
		byte = read_byte(console);
	}
	while (byte >= ' ' && byte <= last_inner)
		byte = read_byte(console);
	if (byte == '\n')
		ungetc(byte, console->file);
}

/* Text after a CR is a line of its own: a terminal shows it in place of the progress. */
static bool read_line(struct console *console)
{
	bool after_cr = false;
	size_t length = 0;
	int byte;

	if (console->line_is_pending) {
		console->line_is_pending = false;
		return true;
	}
	while ((byte = read_byte(console)) != EOF && byte != '\n') {
		if (byte == ESCAPE) {
			skip_escape_sequence(console);
		} else if (iscntrl(byte) && byte != '\t') {
			after_cr |= byte == '\r' && length;
		} else if (after_cr) {
			ungetc(byte, console->file);
			break;
		} else if (length < CONSOLE_LINE - 1) {
			console->line[length++] = byte;
		}
	}
	/* LAVA keeps each line in quotes and braces. */
	if (length >= 2 && !memcmp(console->line + length - 2, "\"}", 2))
		length -= 2;
	console->line[length] = '\0';
	console->line_number = console->newlines + 1;
	console->newlines += byte == '\n';
	return byte != EOF || length;
}

/* Whether nothing but a directive follows @shape, a format that ends in %n. */
static bool has_shape(const char *text, const char *shape)
{
	int end = 0;

	sscanf(text, shape, &end);
	return end && (!text[end] || text[end] == '#');
}

static enum line_type type_of(const char *text)
{
	static const char *const openings[] = {
		[LINE_VERSION] = "TAP version ",
		[LINE_SUITE] = "# " FACT_SUITE ": " SUITE_NAME,
		[LINE_KERNEL] = "# " FACT_KERNEL ": ",
		[LINE_RUN] = RUN_PREFIX,
		[LINE_TOTALS] = TAP_TOTALS,
		[LINE_BAIL_OUT] = TAP_BAIL_OUT,
		[LINE_BINARY_START] = "# " KSELFTEST_NAME,
	};
	const char *result = skip_prefix(text, "not ") ? text + strlen("not ") : text;

	if (skip_prefix(result, "ok ") && isdigit((unsigned char)result[3])) {
		result += 3 + strspn(result + 3, "0123456789 ");
		if (skip_prefix(result, KSELFTEST_NAME))
			return LINE_BINARY_RESULT;
		return has_shape(result, "%*[^/ ]/%*[^: ]:%*[^# ] %n") ? LINE_CASE :
									 LINE_OTHER_RESULT;
	}
	if (skip_prefix(text, "1.."))
		return has_shape(text, "1..%*[0-9] %n") ? LINE_PLAN : LINE_NONE;
	for (enum line_type type = LINE_VERSION; type < ARRAY_SIZE(openings); type++)
		if (*text == *openings[type] && skip_prefix(text, openings[type]))
			return type;
	return LINE_NONE;
}

/* Any prefix may come first, but a comment may quote a result. Docker's "#12 " is no comment. */
static bool find_tap(const struct console *console, char *line, struct tap_line *tap)
{
	char *text;

	for (text = line; *text; text++) {
		if (*text == '#' &&
		    (isblank((unsigned char)text[1]) ||
		     (text - line == console->prefix && !isdigit((unsigned char)text[1]))))
			break;
		if ((text == line || !isalnum((unsigned char)text[-1])) && type_of(text))
			break;
	}
	*tap = (struct tap_line) { .text = text, .prefix = text - line };
	for (; !(tap->type = type_of(tap->text)) && skip_prefix(tap->text, "# "); tap->depth++)
		tap->text += 2;
	return tap->type > LINE_OTHER_RESULT;
}

/* The next "[   12.345678]" or "<6>[   12.345678]", or NULL. */
static char *find_printk(char *text)
{
	for (; (text = strpbrk(text, "<[")); text++) {
		int end = 0;

		sscanf(text, *text == '<' ? "<%*u>[%*u.%*6u]%n" : "[%*u.%*6u]%n", &end);
		if (end > 8 && text[end - 8] == '.')
			break;
	}
	return text;
}

/* The kernel writes to the console in the middle of a line, whose rest then follows. */
static void join_pieces(struct console *console)
{
	char *joined = strcpy(console->joined, console->line), *printk;
	size_t prefix = strnlen(joined, MAX(console->prefix, 0));
	char *piece = joined + prefix;
	struct tap_line tap;

	while (*piece && (printk = find_printk(piece + 1))) {
		/* The timestamp is part of a new prefix. */
		if (find_tap(console, joined, &tap) && tap.text > printk)
			return;
		*printk = '\0';
		if (!read_line(console))
			return;
		/* A whole line is not the rest of this one, unless "# " or "not " is all we hold. */
		console->line_is_pending =
			piece[strspn(piece, "# not")] && find_tap(console, console->line, &tap);
		if (console->line_is_pending)
			return;
		strncat(printk, console->line + strnlen(console->line, prefix),
			CONSOLE_LINE - 1 - (printk - joined));
	}
}

bool console_next(struct console *console, struct tap_line *tap)
{
	while (read_line(console)) {
		unsigned long number = console->line_number;

		join_pieces(console);
		if (find_tap(console, console->joined, tap))
			console->prefix = tap->prefix;
		tap->number = number;
		if (!tap->type && tap->depth)
			tap->type = LINE_COMMENT;
		if (tap->type)
			return true;
	}
	return false;
}
