// SPDX-License-Identifier: GPL-2.0
/* The protocol is that of struct perf_event_mmap_page in <linux/perf_event.h>. */
#include <sys/mman.h>

#include "pmu/arch/arch.h"
#include "pmu/event/tracer.h"
#include "pmu/internal.h"
#include "pmu/user_read.h"

/* The page changes only on the reader's own CPU, so a compiler barrier is enough. */
#define barrier() asm volatile("" ::: "memory")

void event_request_user_read(struct event *e)
{
	e->attr.config1 |= ARCH_USER_READ_CONFIG1;
}

int event_map_page(struct event *e)
{
	void *page;

	if (e->mapped_by == getpid())
		return 0;
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, e->fd, 0);
	EVENT_TRACE(e, CALL_MMAP, -(page == MAP_FAILED), getpagesize());
	if (page == MAP_FAILED)
		return event_note_failure(e);
	e->mmap_buffer = page;
	e->mapped_by = getpid();
	return 0;
}

static __attribute__((noinline, cold)) int not_readable(struct event *e)
{
	errno = EOPNOTSUPP;
	return event_note_failure(e);
}

static inline uint64_t ns_since_update(const struct perf_event_mmap_page *page)
{
	uint64_t ticks = arch_read_timer(), high;

	if (page->cap_user_time_short)
		ticks = page->time_cycles + ((ticks - page->time_cycles) & page->time_mask);
	/* In two parts, so that the product fits. */
	high = ticks >> page->time_shift;
	ticks -= high << page->time_shift;
	return page->time_offset + high * page->time_mult +
	       (ticks * page->time_mult >> page->time_shift);
}

static inline __attribute__((always_inline)) int read_page(struct event *e,
							   unsigned long long *value, bool times)
{
	const struct perf_event_mmap_page *page = e->mmap_buffer;
	uint64_t raw, count, enabled, running;
	uint32_t sequence;

	/* x86 sets index for any event, but on this CPU that counter belongs to another event. */
	if (!page || e->counted_thread != pmu_this_thread)
		return not_readable(e);
	do {
		unsigned int unused_bits;
		uint64_t elapsed;

		sequence = page->lock;
		barrier();
		if (!page->cap_user_rdpmc || !arch_read_counter(page->index, &raw))
			return not_readable(e);
		unused_bits = -page->pmc_width & 63;
		count = page->offset + ((int64_t)(raw << unused_bits) >> unused_bits);
		elapsed = times && page->cap_user_time ? ns_since_update(page) : 0;
		enabled = page->time_enabled + elapsed;
		running = page->time_running + elapsed;
		barrier();
	} while (page->lock != sequence);

	*value = count;
	if (times) {
		e->result.enabled = enabled;
		e->result.running = running;
	}
	return 0;
}

int event_read_user(struct event *e)
{
	return read_page(e, &e->result.value, true);
}

int event_read_user_value(struct event *e, unsigned long long *value)
{
	return read_page(e, value, false);
}
