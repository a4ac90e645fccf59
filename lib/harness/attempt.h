/* SPDX-License-Identifier: GPL-2.0 */
/* The start and the end of one attempt of a case, whichever process it runs in. */
#ifndef LIB_HARNESS_ATTEMPT_H
#define LIB_HARNESS_ATTEMPT_H

#include "lib/case/case.h"

struct test_case {
	/* AREA/BINARY:fixture.variant.test, and its parts. */
	char *name;
	const char *fixture, *variant, *test;
	void (*run)(const struct test_case *);
	void *harness_test, *harness_variant;
	/* With --counts: the variant's new source, and the name that the case has without it. */
	const struct source *source;
	const char *alias;
	/* It skips unless it opens the event of --event. */
	bool needs_event;
};

/* Before the first case. */
void attempt_init(void);
/* Resets case_record. */
void attempt_prepare(unsigned int target, bool last_attempt);
/* In the process of the case. */
__noreturn void attempt_run(const struct test_case *test);

/* These are for afterwards. They add to case_record's failures, and print them on @out. */
__printf(2, 3) void attempt_fail(FILE *out, const char *format, ...);
void attempt_restore_system(FILE *out);
/* @crash is how the case ended if not by exit status 0, such as "timed out after 10 s". */
void attempt_check_ending(const struct test_case *test, const char *crash, bool left_processes,
			  FILE *out);

/* Prints where an attempt ran. */
void attempt_print_target(FILE *out, const char *what, const struct case_record *record);
/* Prints that for a failure, and the attr of the last open if its check had no event. */
void attempt_print_context(const struct case_record *record);

#endif
