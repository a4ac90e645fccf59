/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTILS_COMMON_SPAWN_H
#define UTILS_COMMON_SPAWN_H

#include "lib/harness/process.h"

/* As process_fork(), and executes @argv. Dies if it cannot fork. */
void process_spawn(struct process *process, const char *const argv[]);

#endif
