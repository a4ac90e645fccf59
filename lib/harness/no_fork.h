/* SPDX-License-Identifier: GPL-2.0 */
/* --no-fork: one attempt of one case, on its first CPU, in the binary's own process. */
#ifndef LIB_HARNESS_NO_FORK_H
#define LIB_HARNESS_NO_FORK_H

#include "lib/harness/attempt.h"
#include "lib/harness/verdict.h"

/* In place of supervisor_init(). */
void no_fork_init(void);
/* A case can end in any of its threads. That one calls @report, and exits with its result. */
__noreturn void no_fork_run(const struct test_case *test, int (*report)(struct verdict verdict));

#endif
