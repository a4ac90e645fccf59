/* SPDX-License-Identifier: GPL-2.0 */
/* After "unshare -pf", /proc still numbers tasks as an ancestor of our PID namespace does. */
#ifndef LIB_BASE_PROCFS_H
#define LIB_BASE_PROCFS_H

#include "lib/base/util.h"

/* The directory in /proc of a process, or of one of our threads. 0 if it has none. */
pid_t pid_to_procfs(pid_t pid);
/* The reverse, for a task of our namespace or below it. */
pid_t pid_from_procfs(pid_t directory);

#endif
