/* SPDX-License-Identifier: GPL-2.0 */
/* What events and groups should do, without a kernel. One task, and at most one child beside it. */
#ifndef TESTS_COMMON_MODEL_H
#define TESTS_COMMON_MODEL_H

#include "tests/common/model_step.h"

/* A work step does 1/WORK_SHARE of a unit of each source, the clock included. */
#define WORK_SHARE 5

struct modelled_event {
	const struct source *source;
	/* The leader's slot, which is its own if it leads. */
	int leader;
	bool on, pinned, inherit, bound;
	/* It was opened in a hardware group, and shares that PMU's rotation. */
	bool rotates;
	bool in_child, was_inherited;
	/* Its leader was closed while it was inactive. It waits for the next context switch. */
	bool stalled;

	/* The count at the last read or reset; the child's share of it all; what a reset leaves. */
	struct range base, child_share, exited;
	/* The rest is what has happened since the last read. */
	struct event_result last;
	struct range gain, enabled, running;
	/* The minimum gain, if it was never inactive. */
	u64 gain_if_running;
	bool may_be_inactive;
};

struct model {
	/* A slot without a source is free. */
	struct modelled_event events[SLOTS];
	unsigned int counters, watchpoints;
	/* Every event is inherited, so parent and child swap their contexts. */
	bool swaps;
	bool has_second_cpu, has_child, migrated;
	/* The PMU has been overcommitted since the last context switch. */
	bool contended;
};

/* What the time from one step to the next may have added. */
struct slack {
	u64 ns, instructions, faults;
};

struct expectation {
	struct range value, enabled, running;
};

bool model_allows(const struct model *model, const struct step *step);
void model_step(struct model *model, const struct step *step, const struct slack *slack);
/* What a read of @slot should give. Its times show whether it was ever inactive. */
struct expectation model_expect(const struct model *model, int slot,
				const struct event_result *seen);
/* Takes @seen as the new baseline. */
void model_adopt(struct model *model, int slot, const struct event_result *seen,
		 const struct slack *slack);

#endif
