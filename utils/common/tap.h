/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the TAP that the suite prints. */
#ifndef UTILS_COMMON_TAP_H
#define UTILS_COMMON_TAP_H

#include "lib/harness/tap.h"

struct tap_result {
	unsigned long number;
	const char *name, *reason;
	/* One of KSFT_*. */
	int code;
};

/* "ok 3 NAME # SKIP reason". If @line is a result, splits it in place and returns true. */
bool tap_parse_result(char *line, struct tap_result *result);
/* "PASS", "SKIP" and so on. */
const char *verdict_name(int code);

#endif
