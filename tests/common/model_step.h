/* SPDX-License-Identifier: GPL-2.0 */
/* Random sequences of what a user can do with events. */
#ifndef TESTS_COMMON_MODEL_STEP_H
#define TESTS_COMMON_MODEL_STEP_H

#include "lib/source/source.h"

/* More than most PMUs have counters. */
#define SLOTS 12
#define SEQUENCE_STEPS 160

/* What a sequence may do beyond the events and groups of one task and its child. */
enum model_feature {
	/* Every event is inherited, so parent and child swap their contexts. */
	MODEL_SWAPS = 1 << 0,
	/* The child leaves while its events are inactive, also in the middle of a rotation. */
	MODEL_LEAVING = 1 << 1,
	/* It must bring all of their time_enabled. See regression/time. */
	MODEL_CHILD_TIMES = 1 << 2,
	/* The child calls exec, under enable_on_exec and remove_on_exec. Not with swaps. */
	MODEL_EXEC = 1 << 3,
	/* Hardware events join software leaders. */
	MODEL_MOVED_GROUPS = 1 << 4,
	MODEL_CPU_WIDE = 1 << 5,
	MODEL_CGROUPS = 1 << 6,
	/* More pinned events than counters. Not with the two above. */
	MODEL_ERRORS = 1 << 7,
	/* Software events sample, with a ring buffer and signals. */
	MODEL_OVERFLOWS = 1 << 8,
};

enum step_kind {
	STEP_OPEN,
	STEP_JOIN,
	STEP_ENABLE,
	STEP_DISABLE,
	STEP_RESET,
	STEP_READ,
	STEP_CLOSE,
	STEP_WORK,
	STEP_CHILD_WORK,
	STEP_SLEEP,
	STEP_MIGRATE,
	STEP_FORK,
	STEP_EXIT,
	STEP_EXEC,
	/* The child, or else the parent, spins for a rotation interval. */
	STEP_ROTATE,
	/* The parent leaves the events' cgroup, or enters it again. */
	STEP_CGROUP,
};

/* The last two are on the first CPU. */
enum scope {
	SCOPE_TASK,
	SCOPE_CPU,
	SCOPE_CGROUP,
};

enum on_exec {
	EXEC_KEEPS,
	EXEC_ENABLES,
	EXEC_REMOVES,
};

/* A step that is invalid where it stands is left out, so any part of a sequence is one too. */
struct step {
	enum step_kind kind;
	int slot;
	/* PERF_IOC_FLAG_GROUP for an ioctl, PERF_FORMAT_GROUP for a new event. */
	bool group;
	/* For a new event. model_settle() makes them fit each other and the leader. */
	const struct source *source;
	int leader;
	bool disabled, pinned, inherit, bound;
	enum scope scope;
	enum on_exec on_exec;
	unsigned int period;
};

struct sequence {
	size_t count;
	struct step steps[SEQUENCE_STEPS + SLOTS];
};

static inline bool step_opens(const struct step *step)
{
	return step->kind == STEP_OPEN || step->kind == STEP_JOIN;
}

/* The same seed gives the same sequence on every machine. It ends by reading each event. */
void sequence_generate(struct sequence *sequence, u64 seed, const struct source *const *sources,
		       size_t source_count, unsigned int features);
/* Makes @e the event that a settled @step opens, with its cpu. */
void step_describe(const struct step *step, struct event *e);
/* One TAP comment. */
void step_report(const struct step *step);

#endif
