/* SPDX-License-Identifier: GPL-2.0 */
/* Random sequences of what a user can do with events. */
#ifndef TESTS_COMMON_MODEL_STEP_H
#define TESTS_COMMON_MODEL_STEP_H

#include "lib/source/source.h"

/* More than most PMUs have counters. */
#define SLOTS 12
#define SEQUENCE_STEPS 160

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
};

/* A step that is invalid where it stands is left out, so any part of a sequence is one too. */
struct step {
	enum step_kind kind;
	int slot;
	/* PERF_IOC_FLAG_GROUP for an ioctl, PERF_FORMAT_GROUP for a new event. */
	bool group;
	/* For a new event. A sibling takes the last three from its leader. */
	const struct source *source;
	int leader;
	bool disabled, pinned, inherit, bound;
};

struct sequence {
	size_t count;
	struct step steps[SEQUENCE_STEPS + SLOTS];
};

/* The same seed gives the same sequence on every machine. It ends by reading each event. */
void sequence_generate(struct sequence *sequence, u64 seed, const struct source *const *sources,
		       size_t source_count, bool all_inherit);
/* One TAP comment. */
void step_report(const struct step *step);

#endif
