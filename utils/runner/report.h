/* SPDX-License-Identifier: GPL-2.0 */
/* Where results go. The runner prints them as TAP; a guest relays them to its host. */
#ifndef UTILS_RUNNER_REPORT_H
#define UTILS_RUNNER_REPORT_H

#include "lib/base/util.h"

void report_begin(size_t cases);
/* The lines of the header, which may be none. Modifies @lines. */
void report_target(char *lines);
/* Returns once the name has been flushed. */
void report_start(const char *name);
void report_alive(void);
/* Any line. It belongs to the next result. */
void report_diagnostic(const char *line);
void report_result(const char *name, int code, const char *reason);
/* Returns the exit status. @bail_out is why the run ended early, or NULL. */
int report_end(const char *bail_out);

#endif
