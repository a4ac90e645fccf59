/* SPDX-License-Identifier: GPL-2.0 */
/* Sources that overflow: a safe period, work that fills periods, and the overflows that are due. */
#ifndef LIB_SAMPLING_H
#define LIB_SAMPLING_H

#include "lib/records.h"
#include "lib/source.h"

/* kernel.perf_event_max_sample_rate. */
#define DEFAULT_SAMPLE_RATE 100000
u64 max_sample_rate(void);

#define OWN_REGS_ABI (sizeof(long) == 8 ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32)

/* A short period that the kernel will not throttle. It divides by four. */
u64 source_period(const struct source *source);
/* Uses @source, and ends the case if it cannot overflow. */
void source_need_overflow(const struct source *source);
/* The same, and then as event_init_source(), with that period. */
void event_init_sampler(struct event *e, const struct source *source, u64 sample_type);

int event_set_period(struct event *e, u64 period);

/* Makes at least @count events. Enters the kernel often, as some PMUs interrupt only then. */
void work_events(const struct source *source, u64 count);
/* Works until @e, which it reads, has counted @value. Overshoots by a quarter period at most. */
void work_until(struct event *e, u64 value);

/* Works until @ring has a record to read. Gives up with false. */
bool work_until_record(struct event *e, struct ring *ring);

/* @e has overflowed @seen times while it counted @count, in periods of @period. */
#define EXPECT_OVERFLOWS(e, seen, count, period, rule) \
	expect_overflows(SITE(#seen), e, seen, count, period, rule)
void expect_overflows(const struct site *site, const struct event *e, u64 seen, u64 count,
		      u64 period, const char *rule);

/*
 * For a test that takes page faults one by one. A fault that was no work, such as reclaim causes,
 * voids a run that fails: see LEAST_OF. Restart the noise ledger when the set-up is done.
 */
void work_exact_faults(u64 count);
/* Enable and disable @e around code that should make one page fault, with the same proviso. */
void begin_exact_faults(struct event *e);
void end_exact_faults(struct event *e);
/* arch_load() between those two. */
struct arch_moment sample_load(struct event *e, const void *address, unsigned long mark);
/* A page that has never been touched. */
char *fresh_page(void);

#endif
