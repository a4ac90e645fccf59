/* SPDX-License-Identifier: GPL-2.0 */
/* Packs what a guest needs into an uncompressed cpio archive. */
#ifndef UTILS_GUEST_INITRAMFS_H
#define UTILS_GUEST_INITRAMFS_H

#include "utils/runner/options.h"
#include "utils/runner/plan.h"

/*
 * Both take the tests, the modules and the settings, and die if the guest's memory cannot hold
 * them. The file has no name, so nothing is left of it however the run ends.
 */
FILE *initramfs_for_cases(const struct options *options, const struct plan *plan, unsigned int job);
/* Without @commands, the shell is interactive. */
FILE *initramfs_for_shell(const struct options *options, const struct plan *plan,
			  const char *commands);
/* Has only the loader, which awaits one of the above in a guest that resumes a snapshot. */
FILE *initramfs_for_loader(void);

#endif
