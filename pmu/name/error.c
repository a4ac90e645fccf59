// SPDX-License-Identifier: GPL-2.0
/* Filling in a struct event_error. */
#include <stdarg.h>

#include "pmu/name/internal.h"

/* Truncates a name, to leave room for the rest of the message. */
#define SHOWN "%.120s"
#define CAUSE_SIZE 400

static void make_printable(char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~')
			*text = '?';
}

static PRINTF_LIKE(5, 6) int fail_as(struct event_error *error, enum event_error_kind kind,
				     int number, const char *event, const char *format, ...)
{
	va_list args;

	if (!error)
		return fail_with(number);
	*error = (struct event_error) { .kind = kind };
	snprintf(error->event, sizeof(error->event), "%s", event);
	va_start(args, format);
	vsnprintf(error->message, sizeof(error->message), format, args);
	va_end(args);
	make_printable(error->event);
	make_printable(error->message);
	return fail_with(number);
}

int event_error_refused(struct event_error *error, const char *event, const char *why)
{
	int number = errno;

	return fail_as(error, EVENT_REFUSED, number, event,
		       "the kernel rejects '" SHOWN "' (%s): %s", event, strerror(number), why);
}

int event_error_no_memory(struct event_error *error, const char *event)
{
	return fail_as(error, EVENT_REFUSED, ENOMEM, event, "out of memory for '" SHOWN "'", event);
}

int name_malformed(const struct parse *p, const char *why, ...)
{
	FORMAT_TEXT(cause, CAUSE_SIZE, why);
	return fail_as(p->error, EVENT_MALFORMED, EINVAL, p->text, "malformed name '" SHOWN "': %s",
		       p->text, cause);
}

int name_past_limit(const struct parse *p, const char *why, ...)
{
	FORMAT_TEXT(cause, CAUSE_SIZE, why);
	return fail_as(p->error, EVENT_MALFORMED, E2BIG, p->text, "'%.40s...' is too long: %s",
		       p->text, cause);
}

int name_cannot_encode(const struct parse *p, const char *why, ...)
{
	FORMAT_TEXT(cause, CAUSE_SIZE, why);
	return fail_as(p->error, EVENT_CANNOT_ENCODE, EOPNOTSUPP, p->text,
		       "cannot encode '" SHOWN "': %s", p->text, cause);
}

int name_unknown(const struct parse *p, const struct nearest *nearest, const char *remark)
{
	char within[160] = "", hint[160] = "";

	if (strcmp(nearest->wanted, p->text) != 0)
		snprintf(within, sizeof(within), " in '" SHOWN "'", p->text);
	if (*nearest->name)
		snprintf(hint, sizeof(hint), "; the nearest is '%s'", nearest->name);
	fail_as(p->error, EVENT_UNKNOWN, ENOENT, p->text, "unknown name '" SHOWN "'%s%s%s%s",
		nearest->wanted, within, hint, remark ? "; " : "", remark ? remark : "");
	if (p->error)
		strcpy(p->error->nearest, nearest->name);
	return -1;
}
