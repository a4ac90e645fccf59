/* SPDX-License-Identifier: GPL-2.0 */
/* A failing sequence as a C program that needs libc alone, and can go with a report. */
#ifndef TESTS_COMMON_MODEL_PROGRAM_H
#define TESTS_COMMON_MODEL_PROGRAM_H

#include "tests/common/model_run.h"

/*
 * Prints it as TAP comments, for the steps up to @mismatch. As those in docs/kernel-bugs/, it prints
 * what it got and what is expected, and exits 1 if the defect shows, 0 if not, and 2 on an error.
 */
void model_print_program(const struct sequence *sequence, const struct model *initial,
			 const struct mismatch *mismatch);

#endif
