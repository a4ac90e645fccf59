/* SPDX-License-Identifier: GPL-2.0 */
/* Changes to the machine's state. Each requires --intrusive, and the supervisor undoes it. */
#ifndef LIB_REQUIRE_SYSTEM_H
#define LIB_REQUIRE_SYSTEM_H

#include "lib/base/util.h"

/* Writes to a file of procfs or sysfs, which is restored when the case ends. */
__printf(2, 3) int system_set(const char *path, const char *format, ...);
/* Before any other change: has the supervisor write @text to @path, or rmdir it for NULL. */
void system_undo_later(const char *path, const char *text);
/* Appends @text, without an undo. */
int system_write(const char *path, const char *text);

/* A sysctl of kernel/, such as "perf_event_paranoid". Both need CONFIG_PROC_SYSCTL. */
long sysctl_get(const char *name);
int sysctl_set(const char *name, long value);

/* Whether this is a 32-bit program on a 64-bit kernel. */
bool is_compat_task(void);

/* It holds a cycles counter on each CPU. */
bool nmi_watchdog_is_on(void);

/* For the supervisor: undoes the changes, last first. Returns a path that fails, or NULL. */
const char *system_restore(void);

#endif
