/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Accounts for all that a case does besides its workloads, without using perf. A count may exceed
 * its workload by this overhead. The accounting restarts when the first event starts to count.
 */
#ifndef LIB_CASE_OVERHEAD_H
#define LIB_CASE_OVERHEAD_H

#include "lib/base/util.h"

struct overhead {
	/* Checks and library calls of the test itself; see CALL_INSTRUCTIONS. */
	u64 calls;
	/* Iterations of the loop that were a source's workload, and all others. */
	u64 work_loops, loops;
	/* All page faults, and those of the workload. */
	u64 faults, work_faults;
	/* The time asked of work_spin() and of work_sleep(). */
	u64 spun_ns, slept_ns;
	/* How much longer work_sleep() took, and for how long work_spin() made no progress. */
	u64 overslept_ns, stalled_ns;
	/* Context switches and stalls within a workload that never sleeps. */
	u64 preemptions;
};

extern _Thread_local struct overhead overhead;

/* First thing in a case's process. */
void overhead_start_case(void);
/* First thing in a forked task. */
void overhead_start_task(void);
/* Tightens the bounds in mid-case. Only counts and times from now on may be checked afterwards. */
void overhead_restart(void);

/* From now on, only overhead_restart() restarts the accounting. */
void overhead_disable_auto_restart(void);

static inline void overhead_add_calls(u64 calls)
{
	overhead.calls += calls;
}

/* A child takes its overhead, and its parent adds it. */
struct overhead overhead_take(void);
void overhead_add(const struct overhead *other);

/* The page faults that were not the workload's. */
u64 overhead_faults(void);
/* The wall time since the restart, and the part of it outside work_spin() and work_sleep(). */
u64 elapsed_ns(void);
u64 overhead_ns(void);
/* How often this thread has been switched out. */
u64 context_switches(void);

#endif
