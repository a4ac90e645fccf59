/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the kernel and the model through the same steps, and compares them at each read. */
#ifndef TESTS_COMMON_MODEL_RUN_H
#define TESTS_COMMON_MODEL_RUN_H

#include "tests/common/model.h"

/* The field for the counters that pinned groups hold once they have asked for too many. */
#define FIELD_PINNED "pinned counters"

struct mismatch {
	size_t step;
	/* The step's errno, or else the field of a reading that is wrong. */
	int error, expected_error;
	const char *field;
	u64 seen;
	struct range expected;
	/* The field's value at the previous read, if what is expected follows from that. */
	bool is_relative;
	u64 previous;
	/* The event cannot have been inactive, so its two times gain the same. */
	bool follows_enabled;
	/* For FIELD_PINNED, the events that are in the error state. */
	unsigned int errors;
	struct event event;
};

/*
 * Once for a case. Completes @initial, a model with features but no events, for @source and the
 * target, and sets up what lasts through all runs. Ends the case if the target lacks something.
 */
void model_prepare(struct model *initial, const struct source *source);
/*
 * Returns whether the two agree, within the noise that does not recur in each of MAX_ATTEMPTS runs.
 * @sequence loses the steps that were invalid, and the others are settled.
 */
bool model_run(struct sequence *sequence, const struct model *initial, struct mismatch *mismatch);

#endif
