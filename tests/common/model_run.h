/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the kernel and the model through the same steps, and compares them at each read. */
#ifndef TESTS_COMMON_MODEL_RUN_H
#define TESTS_COMMON_MODEL_RUN_H

#include "tests/common/model.h"

struct mismatch {
	size_t step;
	/* The step's errno, or else the field of a reading that is wrong. */
	int error;
	const char *field;
	u64 seen;
	struct range expected;
	struct event event;
};

/*
 * @initial is a model without events. Returns whether the two agree, within the noise that does not
 * recur in each of MAX_ATTEMPTS runs. @sequence loses the steps that were invalid.
 */
bool model_run(struct sequence *sequence, const struct model *initial, struct mismatch *mismatch);

#endif
