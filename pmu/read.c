// SPDX-License-Identifier: GPL-2.0
/* Reading events with read(2). */
#include "pmu/event/tracer.h"
#include "pmu/format.h"
#include "pmu/internal.h"

#define BOTH_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define MAX_WORDS (READ_FORMAT_MAX_SIZE / sizeof(unsigned long long))

static int bad_read(struct event *e, ssize_t got)
{
	if (got >= 0)
		errno = got ? EBADMSG : ENODATA;
	return event_note_failure(e);
}

ssize_t event_read_members(struct event *e, unsigned long long *data)
{
	ssize_t got = read(e->fd, data, READ_FORMAT_MAX_SIZE), members;

	EVENT_TRACE(e, CALL_READ, got, (unsigned long)data);
	if (got <= 0)
		return bad_read(e, got);
	members = read_format_members(e->attr.read_format, data, got);
	if (members < 0 || (size_t)got != read_format_size(e->attr.read_format, members))
		return bad_read(e, got);
	return members;
}

/* Out of line, so that the usual read does not pay for the buffer. */
static __attribute__((noinline)) int read_any_format(struct event *e)
{
	unsigned long long format = e->attr.read_format, data[MAX_WORDS], id;
	ssize_t members = event_read_members(e, data);
	struct event_result result;

	if (members < 0)
		return -1;
	if (members == 1 || e->group_fd < 0) {
		read_format_decode(format, data, 0, &e->result);
		return 0;
	}
	if (event_id(e, &id))
		return -1;
	for (ssize_t i = 0; i < members; i++) {
		read_format_decode(format, data, i, &result);
		if (result.id == id) {
			e->result = result;
			return 0;
		}
	}
	errno = format & PERF_FORMAT_ID ? EBADMSG : EINVAL;
	return event_note_failure(e);
}

int event_read(struct event *e)
{
	const ssize_t size = offsetof(struct event_result, id);
	ssize_t got;

	if (e->attr.read_format != BOTH_TIMES)
		return read_any_format(e);
	/* In the default format the kernel's layout is that of the result. */
	got = read(e->fd, &e->result, size);
	EVENT_TRACE(e, CALL_READ, got, (unsigned long)&e->result);
	return got == size ? 0 : bad_read(e, got);
}

int event_read_group(struct event *members, size_t count)
{
	unsigned long long data[MAX_WORDS];
	ssize_t found = event_read_members(members, data);

	if (found < 0)
		return -1;
	if ((size_t)found != count) {
		errno = EINVAL;
		return event_note_failure(members);
	}
	for (size_t i = 0; i < count; i++)
		read_format_decode(members->attr.read_format, data, i, &members[i].result);
	return 0;
}
