/* SPDX-License-Identifier: GPL-2.0 */
/* The closing summary: failures by cause, the other verdicts by reason, and the void attempts. */
#ifndef LIB_HARNESS_SUMMARY_H
#define LIB_HARNESS_SUMMARY_H

#include "lib/base/util.h"

/* A section besides those for KSFT_*. */
#define SUMMARY_VOID (KSFT_SKIP + 1)
#define SUMMARY_SECTIONS 5

extern const struct summary_section {
	int code;
	const char *title;
} summary_sections[SUMMARY_SECTIONS];

/* Counts one more for @reason. Returns how many had that code and reason before. */
size_t summary_add(int code, const char *reason);
/* As TAP comments. */
void summary_print(void);

#endif
