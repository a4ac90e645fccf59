/* SPDX-License-Identifier: GPL-2.0 */
/* An event of an AUX PMU, with its ring buffer and AUX area. */
#ifndef TESTS_COMMON_TRACER_H
#define TESTS_COMMON_TRACER_H

#include "tests/common/test_pmu.h"

#define AUX_PAGES 4

struct tracer {
	struct event e;
	struct ring ring;
	const unsigned char *area;
	size_t size;
	const struct pmu *pmu;
	/* It is test_aux, so the amount and content of the trace are known. */
	bool is_known;
};

struct aux_record {
	u64 offset, size, flags;
};

/* These make a disabled event, or skip the case. The first takes test_aux or a hardware PMU. */
void tracer_init_any(struct tracer *tracer);
void tracer_init_known(struct tracer *tracer);
/* mmap() of the AUX area that the user page describes. */
void *aux_mmap(const struct tracer *tracer, int protection);
/* For an open event: maps a ring buffer and AUX_PAGES. With @overwrite, those are read-only. */
void tracer_map(struct tracer *tracer, bool overwrite);
/* Opens the event on the caller, maps it and enables it. */
void tracer_start(struct tracer *tracer, bool overwrite);
/* Unmaps it too, as a mapping keeps the event open. */
void tracer_close(struct tracer *tracer);

/* Generates @bytes of trace; on hardware, at least so many. */
void tracer_work(const struct tracer *tracer, size_t bytes);
/* Disables the event, which makes the driver publish what it has. Returns aux_head. */
u64 tracer_stop(struct tracer *tracer);
u64 aux_head(const struct tracer *tracer);
void aux_set_tail(struct tracer *tracer, u64 tail);

/* What follows the header of the record that was read last. */
const void *record_body(const struct ring *ring);
/* Skips records of other types. */
bool next_aux_record(struct tracer *tracer, struct aux_record *record);
/* The next AUX record is this one. */
void expect_aux_record(struct tracer *tracer, struct aux_record expected, const char *rule);
/* @size bytes at @data, or at @offset of the AUX area, are test_aux's from its @first on. */
void expect_trace(const unsigned char *data, size_t size, u64 first, const char *rule);
void expect_trace_at(const struct tracer *tracer, u64 offset, size_t size, u64 first,
		     const char *rule);

#endif
