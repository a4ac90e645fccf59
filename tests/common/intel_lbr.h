/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of Intel's LBR share: a loop with each kind of branch, and its samples. */
#ifndef TESTS_COMMON_INTEL_LBR_H
#define TESTS_COMMON_INTEL_LBR_H

#include "lib/fixture/child.h"
#include "lib/fixture/ring.h"

/* Enough for a full stack of the rarest branch. The event takes one overflow. */
#define LBR_PERIOD 2000
#define LBR_ITERATIONS 2000
#define YIELDS 30

/* In the order in which the loop takes them. */
enum {
	CALL,
	RETURN,
	INDIRECT_CALL,
	SECOND_RETURN,
	INDIRECT_JUMP,
	JUMP,
	ZERO_LENGTH_CALL,
	CONDITIONAL,
	BRANCHES
};

struct branch {
	unsigned long from, to;
};

void take_each_branch(unsigned long iterations);
/* Calls a function that yields, and then takes no branch for more than a LBR_PERIOD. */
void yield_in_a_call(void);
extern const struct branch branches[BRANCHES + 1];

/* A disabled event for user branches of this @filter. Returns the depth of the stack. */
long init_lbr(struct event *e, u64 filter);
void need_skylake_lbr(void);
/* Opens and maps @e, and enables it for so many overflows. */
void start_lbr(struct event *e, struct ring *ring, unsigned int overflows);
/* Opens an event that keeps the LBR on, and does not overflow. */
void start_recording(struct event *e, u64 filter);
/* For a child. It takes few branches between its loop and each of its YIELDS. */
void fill_the_stack_and_yield(void *filter);

const struct perf_branch_entry *entries_of(const struct record *record, size_t *count);
/* Whether @address is in take_each_branch(). */
bool is_in_loop(u64 address);
/* How many entries of the samples in @ring have an end that is @wanted. */
size_t count_entries(struct ring *ring, bool (*wanted)(u64 address));
/* The next overflow falls into take_each_branch(), and its stack must be full of that. */
void expect_fresh_stack(struct event *e, struct ring *ring, long depth, const char *rule);
/* Opens and maps @e, which samples instructions, for all tasks on the case's CPU. */
void open_cpu_wide_sampler(struct event *e, struct ring *ring);
/* Does so with a disabled event of its own, for the function below. */
void open_cpu_wide_lbr(struct event *e, struct ring *ring);
/* @child and the caller run in turn, and the caller's samples must have none of its branches. */
void expect_branches_by_task(struct event *e, struct ring *ring, struct child *child);

#endif
