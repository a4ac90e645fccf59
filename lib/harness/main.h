/* SPDX-License-Identifier: GPL-2.0 */
/* The command line, the TAP and the exit status of a test binary. */
#ifndef LIB_HARNESS_MAIN_H
#define LIB_HARNESS_MAIN_H

#include "lib/harness/supervisor.h"

/* Each binary registers its cases first. @file is its source, ".../AREA/BINARY.c". */
void harness_add(const char *file, struct test_case test);
int harness_main(int argc, char **argv);
/* In the case, at its end. A case that exits without this has failed. */
void harness_finish_case(void);

/* Results that were lost must not look like a clean run. */
static inline void finish_output(void)
{
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the results to standard output");
}

/* The exit status for the results that ksft_test_result_code() has counted in @totals. */
static inline int exit_status(const struct ksft_count *totals)
{
	if (totals->ksft_fail)
		return KSFT_FAIL;
	/* prove, which sets this variable, treats any non-zero status as a failure. */
	if (totals->ksft_pass || totals->ksft_xfail || totals->ksft_xpass ||
	    getenv("HARNESS_ACTIVE"))
		return KSFT_PASS;
	return KSFT_SKIP;
}

#endif
