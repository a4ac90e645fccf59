/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a binary's cases --event, --counts and --pmu are about. */
#ifndef LIB_HARNESS_SUBJECT_H
#define LIB_HARNESS_SUBJECT_H

#include "lib/harness/supervisor.h"

/* After settings_load(). With a PMU that has no sources, one of its events stands for --event. */
void subject_init(void);
/*
 * Whether @test, a copy of one of @cases, is about the subject. It may turn it into such a case.
 * Only the names count, as the host lists the cases for a guest.
 */
bool subject_adopt(struct test_case *test, const struct test_case *cases, size_t count);
/* In the case: the data of its variant, which were declared as @data. */
const void *subject_variant_data(const struct test_case *test, const void *data);

#endif
