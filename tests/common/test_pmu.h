/* SPDX-License-Identifier: GPL-2.0 */
/* The test PMUs of utils/testpmu, which a kernel may have built in. */
#ifndef TESTS_COMMON_TEST_PMU_H
#define TESTS_COMMON_TEST_PMU_H

#include "lib/suite.h"

#define NEEDS_TEST_PMU "a kernel with the test PMU: see 'make patched'"
/* What test_sampler adds to the AUX area for each overflow of an aux_output event. */
#define AUX_OUTPUT_BYTES 32

/* These make a disabled event and pin the case, or skip it. */
void event_init_test_pmu(struct event *e, const char *pmu_name, u64 config);
/* An event of test_sampler on @counter, which is 0 or 1. */
void event_init_test_sampler(struct event *e, unsigned int counter, u64 sample_type);

/* Each acts on the events that run on the caller's CPU. */
void test_pmu_trace(size_t bytes, const void *address);
void test_pmu_overflow(unsigned int counter);
void test_pmu_lose(unsigned int counter, unsigned int samples);
/* This one on those of every CPU. */
void test_pmu_count(unsigned int units);

/* Unregisters all three PMUs, or registers them again. Requires --intrusive. */
void test_pmu_set_registered(bool registered);

#endif
