/* SPDX-License-Identifier: GPL-2.0 */
/* The header of a log, which describes the target. */
#ifndef LIB_HARNESS_HEADER_H
#define LIB_HARNESS_HEADER_H

#define SUITE_NAME "pmu-selftests"
#define SUITE_VERSION "0.1.0"

/* The keys that readers of a log rely on. */
#define FACT_SUITE "suite"
#define FACT_KERNEL "kernel"

/*
 * Lines of "# key: value", on the heap; none if the program that started us has printed them.
 * Comes after require_option_init(), target_init(), process_supervise() and kernel_log_open().
 */
char *header_format(void);

#endif
