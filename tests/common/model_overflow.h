/* SPDX-License-Identifier: GPL-2.0 */
/* What the model's sampling events have delivered: records, signals and poll() results. */
#ifndef TESTS_COMMON_MODEL_OVERFLOW_H
#define TESTS_COMMON_MODEL_OVERFLOW_H

#include "lib/fixture/ring.h"
#include "tests/common/model_step.h"

#define MODEL_RING_BYTES (16 * 1024)

struct overflows {
	struct ring ring;
	/* Since the open. */
	u64 samples, signals;
	/* The rest is for the last overflows_collect(). Whether poll() gave POLLIN, and may have. */
	bool pollin;
	struct range expected_pollin;
	/* The signals until then, and those that must have come by now. */
	u64 collected_signals, min_signals;
	/* A stray page fault overflowed after poll(), or perhaps before. */
	bool sampled_meanwhile;
};

/* @all has SLOTS elements, of which those with a ring are in use. */
void overflows_start(struct overflows *all, int slot, const struct event *e);
void overflows_collect(struct overflows *all, int slot);
/* Closes @e too. */
void overflows_end(struct overflows *all, int slot, struct event *e);

#endif
