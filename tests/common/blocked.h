/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TESTS_COMMON_BLOCKED_H
#define TESTS_COMMON_BLOCKED_H

#include "pmu/event.h"

/*
 * Enables the open @leader while pinned events hold @held counters for branches, so that each
 * attempt to schedule its group is cancelled. It must run once they are closed.
 */
void expect_run_after_cancels(struct event *leader, unsigned int held);

#endif
