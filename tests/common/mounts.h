/* SPDX-License-Identifier: GPL-2.0 */
/* File systems in a mount namespace that goes with the case. Each skips it if it cannot mount. */
#ifndef TESTS_COMMON_MOUNTS_H
#define TESTS_COMMON_MOUNTS_H

/* Changes to a new tmpfs at /tmp. */
void enter_private_tmpfs(void);
/* There, mounts "merged" over the directory "lower", which must exist. */
void mount_overlay(void);

#endif
