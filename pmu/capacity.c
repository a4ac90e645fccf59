// SPDX-License-Identifier: GPL-2.0
#include "pmu/arch/arch.h"
#include "pmu/capacity.h"
#include "pmu/internal.h"
#include "pmu/user_read.h"

/* Far more reads than it takes the coarsest clock to move. */
#define MAX_READS 1000000

/* Adds up the times for which the events have been inactive. */
static int read_inactive_ns(struct event *events, int count, unsigned long long *sum)
{
	*sum = 0;
	for (struct event *e = events; e < events + count; e++) {
		if (event_read(e))
			return -1;
		*sum += e->result.enabled - e->result.running;
	}
	return 0;
}

/* 1, 0 or -1. The events' windows overlap, so a rotation cannot hide an inactive one. */
static int all_running(struct event *events, int count)
{
	unsigned long long before, after, start;
	struct event *last = &events[count - 1];

	if (read_inactive_ns(events, count, &before))
		return -1;
	start = last->result.enabled;
	for (int reads = 0; reads < MAX_READS && last->result.enabled == start; reads++)
		if (event_read(last))
			return -1;
	return read_inactive_ns(events, count, &after) ? -1 : after == before;
}

int event_capacity(const struct event *model)
{
	struct event events[MOST_COUNTERS];
	int opened = 0, count = 0, all_run = 1, saved;

	while (count < MOST_COUNTERS && all_run > 0) {
		events[opened] = *model;
		events[opened].attr.disabled = 0;
		if (event_open(&events[opened]))
			break;
		opened++;
		all_run = all_running(events, opened);
		count += all_run > 0;
	}
	saved = errno;
	while (opened)
		event_close(&events[--opened]);
	event_take_failed();
	return all_run < 0 ? fail_with(saved) : count;
}

int event_counter_width(const struct event *model)
{
	const struct perf_event_mmap_page *page;
	struct event e = *model;
	int width = 0;

	e.attr.disabled = 0;
	event_request_user_read(&e);
	e.attr.config1 |= ARCH_WIDE_COUNTER_CONFIG1;
	/* With user access, the kernel does not make a wide counter out of two narrow ones. */
	if (event_open(&e)) {
		e.attr.config1 &= ~(__u64)ARCH_WIDE_COUNTER_CONFIG1;
		event_open(&e);
	}
	if (e.fd >= 0 && !event_map_page(&e)) {
		page = e.mmap_buffer;
		width = page->pmc_width;
	}
	event_close(&e);
	event_take_failed();
	return width ? width : fail_with(EOPNOTSUPP);
}
