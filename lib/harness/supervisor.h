/* SPDX-License-Identifier: GPL-2.0 */
/* Runs one case in processes of its own, and judges it. */
#ifndef LIB_HARNESS_SUPERVISOR_H
#define LIB_HARNESS_SUPERVISOR_H

#include "lib/harness/attempt.h"
#include "lib/harness/tap.h"
#include "lib/harness/verdict.h"

void supervisor_init(void);
/* Prints the case's diagnostics, but not its result. */
struct verdict supervise(const struct test_case *test);
/* Runs @test once, and returns what it printed, on the heap. The rest is in case_record. */
char *supervise_probe(const struct test_case *test, unsigned int target);

#endif
