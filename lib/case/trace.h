/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --trace. The case only writes raw records to a file, which takes it few instructions and no page
 * fault. They are formatted after it has ended, or at once with --no-fork.
 */
#ifndef LIB_CASE_TRACE_H
#define LIB_CASE_TRACE_H

#include "lib/base/range.h"

/* Before the first case. */
void trace_init(void);
/* Before each attempt. */
void trace_reset(void);
/* First thing in a case's process. Even without --trace, its record then has its last open. */
void trace_start_case(void);
/* Prints the records that are new. */
void trace_print(void);

/* A call that a test makes without the library, and a value that it checks. */
void trace_test_call(const char *file, int line, const char *text, long result);
void trace_test_value(const char *file, int line, const char *text, u64 value, struct range range);

/* Around a probe, whose calls are of interest only if it finds something broken. */
off_t trace_begin_probe(void);
void trace_end_probe(off_t begin, bool keep);

#endif
