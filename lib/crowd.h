/* SPDX-License-Identifier: GPL-2.0 */
/* Many events of one hardware source that compete for the counters. */
#ifndef LIB_CROWD_H
#define LIB_CROWD_H

#include "lib/source.h"

#define MOST_IN_CROWD (2 * MOST_COUNTERS)

struct crowd {
	const struct source *source;
	unsigned int count;
	struct event events[MOST_IN_CROWD];
	u64 started_ns, interval_ns;
	/* The units of work done so far, and the time that the quickest took. */
	u64 units, quickest_unit_ns;
};

/* Makes @count flexible events, enabled. */
void crowd_init(struct crowd *crowd, const struct source *source, unsigned int count);
/* Opens them too, one after the other. */
void crowd_open(struct crowd *crowd, const struct source *source, unsigned int count);
/* Disables them, last first, so that each was enabled for all of the time of the next. */
void crowd_disable(struct crowd *crowd);
void crowd_read(struct crowd *crowd);
void crowd_close(struct crowd *crowd);

/* Does one unit of work, and times it. */
void crowd_work(struct crowd *crowd);
/* Works until so many rotations are due. */
void crowd_work_rotations(struct crowd *crowd, unsigned int rotations);
/*
 * Works until @e has run for some more time, or until it has missed some more. Both read @e, and
 * give up with false long after every event should have had its turn.
 */
bool crowd_work_until_run(struct crowd *crowd, struct event *e);
bool crowd_work_until_waiting(struct crowd *crowd, struct event *e);
/* Likewise, until no event has waited for a whole unit. */
bool crowd_work_until_all_run(struct crowd *crowd);
/* The wall time that was not work at its quickest: the noise on any figure of time. */
u64 crowd_disturbance_ns(const struct crowd *crowd);
/* What a counter may read that has seen all of the work. Enters the disturbance as noise. */
struct range crowd_range(const struct crowd *crowd);

/* The time between two rotations on the case's PMU. */
u64 rotation_interval_ns(void);

/* The size of the smallest group that does not fit twice. */
static inline unsigned int over_half_the_counters(const struct source *source)
{
	return source_capacity(source) / 2 + 1;
}

/* The time for which an event was enabled but had no counter. */
static inline u64 waited_ns(const struct event *e)
{
	return e->result.enabled - e->result.running;
}

#endif
