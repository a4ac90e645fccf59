/* SPDX-License-Identifier: GPL-2.0 */
/* Three PMUs without hardware, for a guest's kernel. docs/test-pmu.md describes them. */
#ifndef TESTPMU_H
#define TESTPMU_H

#include <linux/perf_event.h>

/* Templates: the core writes to the struct pmu that it is given. */
extern const struct pmu test_aux_pmu, test_sampler_pmu, test_uncore_pmu;

/* What hardware would do. Interrupts are off, and the events are those of this CPU. */
void test_aux_trace(unsigned long bytes, unsigned long address);
void test_sampler_overflow(unsigned long counter);
void test_sampler_lose(u64 samples, unsigned long counter);
void test_uncore_count(u64 units);

#endif
