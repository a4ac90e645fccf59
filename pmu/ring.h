/* SPDX-License-Identifier: GPL-2.0 */
/* An event's ring buffer, read record by record. */
#ifndef PMU_RING_H
#define PMU_RING_H

#include <stdbool.h>

#include "pmu/record.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ring {
	/* Its attributes say how the records are laid out. */
	const struct event *event;
	struct perf_event_mmap_page *page;
	const unsigned char *data;
	size_t size;
	bool overwrite;
	/* Where the next record begins, counted as data_head is. */
	unsigned long long position;
	/* A contiguous copy of the last record. */
	void *copy;
};

/*
 * Maps a ring buffer of @pages data pages, a power of two. When it is full the kernel drops new
 * records, or with @overwrite (a read-only mapping) overwrites the oldest.
 */
int ring_map(struct ring *ring, const struct event *e, size_t pages, bool overwrite);
void ring_unmap(struct ring *ring);

/* data_head, with the barrier that makes the records before it visible. */
unsigned long long ring_head(const struct ring *ring);

/*
 * Returns 1 with the next record, which is valid until the next call, and advances data_tail.
 * Returns 0 if there is none. EBADMSG: it is malformed. EOVERFLOW: it was overwritten.
 *
 * With attr.write_backward, records come newest first, down to the oldest complete one, after
 * ring_rewind(). Use PERF_EVENT_IOC_PAUSE_OUTPUT while reading an overwrite buffer.
 */
int ring_next(struct ring *ring, struct record *record);
void ring_rewind(struct ring *ring);

#ifdef __cplusplus
}
#endif

#endif
