// SPDX-License-Identifier: GPL-2.0
/* A list of names and groups. */
#include "pmu/name/internal.h"

#define BLANKS " \t\n\r\v\f"
#define PUNCTUATION ",{}/:="

struct reader {
	/* Its text is the whole list, for errors that concern no single name. */
	struct parse whole;
	const char *next;
	struct event_list *list;
	size_t capacity;
};

/* Whitespace is allowed at either end and beside punctuation, but not inside a word. */
static int drop_blanks(const struct parse *p, char *out)
{
	const char *start = out;

	for (const char *c = p->text; *c; c++) {
		size_t blanks = strspn(c, BLANKS);

		c += blanks;
		if (!*c)
			break;
		if (*c < ' ' || *c > '~')
			return name_malformed(p, "it has a byte that is not printable ASCII");
		if (blanks && out > start && !strchr(PUNCTUATION, out[-1]) &&
		    !strchr(PUNCTUATION, *c))
			return name_malformed(p, "a blank splits a word; commas separate events");
		*out++ = *c;
	}
	*out = '\0';
	return 0;
}

/* Terms have commas of their own. */
static size_t name_length(const char *text)
{
	const char *end = name_find_terms(text);

	if (*end == '/') {
		end += 1 + strcspn(end + 1, "/{}");
		end += strcspn(end, ",{}");
	}
	return end - text;
}

static int make_room(struct reader *reader)
{
	struct event_list *list = reader->list;
	struct named_event *events;

	if (list->count == EVENT_LIST_MAX)
		return name_past_limit(&reader->whole, "a list has at most %d events",
				       EVENT_LIST_MAX);
	if (list->count < reader->capacity)
		return 0;
	reader->capacity = reader->capacity ? 2 * reader->capacity : 4;
	events = realloc(list->events, reader->capacity * sizeof(*events));
	if (!events)
		return event_error_no_memory(reader->whole.error, reader->whole.text);
	list->events = events;
	return 0;
}

static int take_text(struct reader *reader, char text[EVENT_NAME_SIZE], size_t length)
{
	if (length >= EVENT_NAME_SIZE)
		return name_past_limit(&reader->whole, "a name has at most %d bytes",
				       EVENT_NAME_SIZE - 1);
	memcpy(text, reader->next, length);
	text[length] = '\0';
	reader->next += length;
	return 0;
}

static int take_event(struct reader *reader, size_t leader)
{
	char name[EVENT_NAME_SIZE] = "";
	struct named_event e = { .leader = leader };
	struct parse p = { reader->whole.names, name, &e, .error = reader->whole.error };

	if (take_text(reader, name, name_length(reader->next)))
		return -1;
	if (!*name)
		return name_malformed(&reader->whole, *reader->next == '{' ?
							      "groups do not nest" :
							      "an event's name is missing");
	if (make_room(reader) || name_resolve(&p))
		return -1;
	e.event.name = strdup(*p.label ? p.label : name);
	if (!e.event.name)
		return event_error_no_memory(p.error, name);
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): make_room() has allocated it. */
	reader->list->events[reader->list->count++] = e;
	return 0;
}

static bool take(struct reader *reader, char mark)
{
	if (*reader->next != mark)
		return false;
	reader->next++;
	return true;
}

static int take_group(struct reader *reader)
{
	struct event_list *list = reader->list;
	char modifiers[EVENT_NAME_SIZE];
	size_t leader = list->count;

	do {
		if (take_event(reader, leader))
			return -1;
	} while (take(reader, ','));
	if (!take(reader, '}'))
		return name_malformed(&reader->whole, "a '}' must end the group");
	if (!take(reader, ':'))
		return 0;
	if (take_text(reader, modifiers, strcspn(reader->next, ",{}")))
		return -1;
	for (size_t i = leader; i < list->count; i++) {
		struct perf_event_attr *attr = &list->events[i].event.attr;

		reader->whole.out = &list->events[i];
		if (name_apply_modifiers(&reader->whole, modifiers, true))
			return -1;
		/* These two are for the group as a whole, and the kernel takes them from its leader. */
		if (i != leader)
			attr->pinned = attr->exclusive = 0;
	}
	return 0;
}

static int take_list(struct reader *reader)
{
	do {
		if (take(reader, '{') ? take_group(reader) :
					take_event(reader, reader->list->count))
			return -1;
	} while (take(reader, ','));
	if (*reader->next)
		return name_malformed(&reader->whole, "'%c' is out of place", *reader->next);
	return 0;
}

int event_list_parse(struct event_list *list, const struct event_names *names, const char *text,
		     struct event_error *error)
{
	struct reader reader = { { .names = names, .text = text, .error = error }, .list = list };
	size_t length = strnlen(text, EVENT_LIST_SIZE);
	int result, saved;
	char *compact;

	*list = (struct event_list) { 0 };
	if (length == EVENT_LIST_SIZE)
		return name_past_limit(&reader.whole, "a list has at most %d bytes",
				       EVENT_LIST_SIZE - 1);
	compact = calloc(length + 1, 1);
	if (!compact)
		return event_error_no_memory(error, text);
	reader.next = compact;
	result = drop_blanks(&reader.whole, compact) || take_list(&reader) ? -1 : 0;
	saved = errno;
	free(compact);
	if (result)
		event_list_free(list);
	errno = saved;
	return result;
}

void event_list_free(struct event_list *list)
{
	/* Siblings first, as the kernel would make a group of each one that outlives its leader. */
	while (list->count--) {
		event_close(&list->events[list->count].event);
		free((char *)list->events[list->count].event.name);
	}
	free(list->events);
	*list = (struct event_list) { 0 };
}
