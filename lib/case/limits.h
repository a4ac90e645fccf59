/* SPDX-License-Identifier: GPL-2.0 */
/* The resource limits and process state that a run inherits, which must not change a verdict. */
#ifndef LIB_CASE_LIMITS_H
#define LIB_CASE_LIMITS_H

#define NO_SYSFS "/sys is not mounted: mount -t sysfs sysfs /sys"

/* Resets this process's descriptors and scheduling policy, and raises its soft limits. */
void limits_reset(void);
/*
 * Before the first case: tests whether ulimit -u and pids.max leave room for one.
 * If they do for one under another binary, the binaries that this process starts skip the test.
 */
void limits_probe(void);
/* Skips the case if a hard limit would make it fail. */
void limits_require(void);
/* What to do about a limit that has made a call fail with @error. */
const char *limits_remedy(int error);
/* Skips the case if a limit of the run, and not the kernel, is the cause of @error. */
void limits_skip_if_cause(int error);

#endif
