/* SPDX-License-Identifier: GPL-2.0 */
/* A report's file, which is replaced atomically. */
#ifndef UTILS_RUNNER_REPORT_FILE_H
#define UTILS_RUNNER_REPORT_FILE_H

#include "lib/base/util.h"

/* Before the run: dies unless @path can be written. Returns it resolved, on the heap. */
char *report_file_check(const char *path);
/* Takes the resolved path. On failure says why, and leaves what was there. */
bool report_file_write(const char *path, void (*write_report)(FILE *));

#endif
