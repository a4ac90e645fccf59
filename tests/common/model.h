/* SPDX-License-Identifier: GPL-2.0 */
/* What events and groups should do, without a kernel. One task, and at most one child beside it. */
#ifndef TESTS_COMMON_MODEL_H
#define TESTS_COMMON_MODEL_H

#include "tests/common/model_step.h"

/* A work step does 1/WORK_SHARE of a unit of each source, the clock included. */
#define WORK_SHARE 5

enum task {
	PARENT,
	CHILD,
	TASKS
};

struct modelled_event {
	/* As it was opened. A slot without a source is free. */
	struct step opened;
	/* The leader's slot, which is its own if it leads. */
	int leader;
	/* Exec can enable the child's copy alone. An event in the error state is off. */
	bool on[TASKS], in_error;
	/* It is in a hardware group, or has been, and shares that PMU's rotation. */
	bool rotates;
	bool in_child, was_inherited, awaits_exec;
	/* It is inactive, though a counter may be free, until its context is next rescheduled. */
	bool stalled;

	/* The count at the last read or reset; the child's share of it all; what a reset leaves. */
	struct range base, child_share, exited;
	/* The count since the open, whatever the resets, and the copies that have had a period. */
	struct range total;
	unsigned int copies;
	/* The rest is what has happened since the last read. */
	struct event_result last;
	struct range gain, enabled, running;
	/* The minimum gain, if it was never inactive. */
	u64 gain_if_running;
	bool may_be_inactive, was_reset;
};

struct model {
	struct modelled_event events[SLOTS];
	/* Of enum model_feature. */
	unsigned int features;
	/* The counters that are left, and those that pinned CPU-wide events hold on each CPU. */
	unsigned int counters, held_counters, watchpoints;
	u64 rotation_ns;
	bool has_second_cpu, has_child, migrated, outside_cgroup[TASKS];
	/* A child has exited in the cgroup, and may run once more at any time after its waitpid(). */
	bool has_dead_task;
	/* The PMU has been overcommitted since the last context switch. */
	bool contended;
};

/* What the time from one step to the next may have added. */
struct slack {
	u64 ns, instructions, faults;
};

struct expectation {
	struct range value, enabled, running;
	/* Since the open. */
	struct range samples;
	/* overflow/signal has the second one that a child's overflow may send. */
	unsigned int signals_per_sample;
};

/* Makes @step fit the model as it stands. Returns false if it is invalid there. */
bool model_settle(const struct model *model, struct step *step);
void model_step(struct model *model, const struct step *step, const struct slack *slack);
/* What a read of @slot should give. Its times show whether it was ever inactive. */
struct expectation model_expect(const struct model *model, int slot,
				const struct event_result *seen);
/* Takes @seen as the new baseline. */
void model_adopt(struct model *model, int slot, const struct event_result *seen,
		 const struct slack *slack);

/* The counters that pinned groups need. If there are too few, the kernel chooses who gets none. */
unsigned int model_pinned_demand(const struct model *model);
/* Takes the kernel's word that the leader in @slot is one of those. */
void model_adopt_error(struct model *model, int slot);

#endif
