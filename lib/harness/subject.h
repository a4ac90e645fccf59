/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a binary's cases --event, --counts and --pmu are about. */
#ifndef LIB_HARNESS_SUBJECT_H
#define LIB_HARNESS_SUBJECT_H

#include "lib/harness/supervisor.h"

/* After settings_load(). With a PMU that has no sources, one of its events stands for --event. */
void subject_init(void);
/* Whether @test, which is one of @cases, is about the subject. It may turn it into such a case. */
bool subject_adopt(struct test_case *test, const struct test_case *cases, size_t count);

#endif
