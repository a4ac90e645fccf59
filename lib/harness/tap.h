/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of the TAP output that its readers depend on. */
#ifndef LIB_HARNESS_TAP_H
#define LIB_HARNESS_TAP_H

#include "lib/base/util.h"

#define TAP_BAIL_OUT "Bail out!"
#define TAP_TOTALS "# Totals: "
/* The comment that announces a case, and repeats as a heartbeat while the case is rerun. */
#define RUN_PREFIX "# RUN "

/* As ksft_print_cnts(), without the advice on skips that newer harnesses add. */
static inline void tap_print_totals(const struct ksft_count *count)
{
	printf(TAP_TOTALS "pass:%u fail:%u xfail:%u xpass:%u skip:%u error:%u\n", count->ksft_pass,
	       count->ksft_fail, count->ksft_xfail, count->ksft_xpass, count->ksft_xskip,
	       count->ksft_error);
}

#endif
