/* SPDX-License-Identifier: GPL-2.0 */
/* Watches the kernel's log for warnings. */
#ifndef LIB_HARNESS_KERNEL_LOG_H
#define LIB_HARNESS_KERNEL_LOG_H

#include "lib/base/util.h"

/*
 * Starts at the log's end, or where the runner's last binary stopped. Returns false if this
 * user may not read the log.
 */
bool kernel_log_open(void);
bool kernel_log_is_open(void);
/* Lets the binaries that we start continue from our position. */
void kernel_log_share(void);

/*
 * Reads what is new. If it holds a warning, prints that as TAP comments on @out and returns
 * its first line; otherwise NULL.
 */
const char *kernel_log_warning(FILE *out);
/* The next message of an open /dev/kmsg, valid until the next call, or NULL at its end. */
const char *kernel_log_next(int fd);
bool kernel_log_is_warning(const char *message);

#endif
