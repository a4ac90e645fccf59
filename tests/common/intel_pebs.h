/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of Intel's PEBS share. */
#ifndef TESTS_COMMON_INTEL_PEBS_H
#define TESTS_COMMON_INTEL_PEBS_H

#include "lib/fixture/child.h"
#include "lib/fixture/ring.h"

/* A large buffer takes no interrupt for a record, so the period can be short. A prime. */
#define SHORT_PERIOD 10007
/* More than the driver's 64 KB hold of Skylake's records. */
#define MANY_RECORDS 700
#define MIN_PEBS_COUNTERS 4

/* A disabled, precise event for instructions that allows the large buffer. */
void init_pebs(struct event *e);
/* Opens, maps and enables @e. */
void start_pebs(struct event *e, struct ring *ring);
/* Ends half a period after the last overflow. */
void work_periods(const struct event *e, u64 periods);
/* Reads @e, which must have a sample in @ring for each period of its count. */
void expect_each_record(struct event *e, struct ring *ring, const char *rule);
/* Whether the records of a few periods are in the ring buffer with no drain. */
bool samples_at_once(struct event *e, struct ring *ring);
/* @child and the caller work in turn, and each must get its own samples. Disables @e. */
void expect_records_by_task(struct event *e, struct ring *ring, struct child *child);

#endif
