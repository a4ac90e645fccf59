// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "pmu/event/tracer.h"
#include "pmu/internal.h"
#include "pmu/ring.h"

int ring_map(struct ring *ring, const struct event *e, size_t pages, bool overwrite)
{
	size_t page_size = getpagesize();
	void *memory;

	*ring = (struct ring) { .event = e, .size = pages * page_size, .overwrite = overwrite };
	if (!pages || pages >= SIZE_MAX / page_size)
		return fail_with(EINVAL);
	ring->copy = malloc(MIN(ring->size, UINT16_MAX));
	if (!ring->copy)
		return -1;
	memory = mmap(NULL, page_size + ring->size, PROT_READ | (overwrite ? 0 : PROT_WRITE),
		      MAP_SHARED, e->fd, 0);
	EVENT_TRACE(e, CALL_MMAP, -(memory == MAP_FAILED), page_size + ring->size);
	if (memory == MAP_FAILED) {
		ring_unmap(ring);
		return -1;
	}
	ring->page = memory;
	ring->data = (unsigned char *)memory + page_size;
	ring->position = ring->page->data_tail;
	return 0;
}

void ring_unmap(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, getpagesize() + ring->size);
	free(ring->copy);
	ring->page = ring->copy = NULL;
}

unsigned long long ring_head(const struct ring *ring)
{
	unsigned long long head;

	/* A 32-bit program reads it in two halves. */
	do
		head = *(volatile __u64 *)&ring->page->data_head;
	while (head != *(volatile __u64 *)&ring->page->data_head);
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return head;
}

void ring_rewind(struct ring *ring)
{
	ring->position = ring_head(ring);
}

static void copy_out(const struct ring *ring, void *to, size_t size)
{
	size_t start = ring->position & (ring->size - 1), first = MIN(size, ring->size - start);

	memcpy(to, ring->data + start, first);
	memcpy((char *)to + first, ring->data, size - first);
}

/* A 32-bit kernel's positions wrap at 32 bits, so distances are taken in unsigned long. */
int ring_next(struct ring *ring, struct record *record)
{
	bool backward = ring->event->attr.write_backward;
	unsigned long head = ring_head(ring), position = ring->position;
	unsigned long written = backward ? MIN(-head, ring->size) : 0;
	unsigned long left = head + written - position;
	struct perf_event_header header;

	if (left > ring->size)
		return fail_with(ring->overwrite ? EOVERFLOW : EBADMSG);
	if (!left)
		return 0;
	copy_out(ring, &header, sizeof(header));
	/* The newest record may have cut off the end of the oldest. */
	if (header.size > left && written == ring->size)
		return 0;
	memset(record, 0, sizeof(*record));
	record->header = header;
	if (header.size > left || header.size < sizeof(header))
		return fail_with(EBADMSG);

	copy_out(ring, ring->copy, header.size);
	if (record_parse(record, &ring->event->attr, ring->copy, header.size))
		return -1;
	ring->position += header.size;
	if (!ring->overwrite && !backward) {
		__atomic_thread_fence(__ATOMIC_SEQ_CST);
		*(volatile __u64 *)&ring->page->data_tail = ring->position;
	}
	return 1;
}
