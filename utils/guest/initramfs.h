/* SPDX-License-Identifier: GPL-2.0 */
/* Packs what a guest needs into an uncompressed cpio archive. */
#ifndef UTILS_GUEST_INITRAMFS_H
#define UTILS_GUEST_INITRAMFS_H

#include "utils/runner/plan.h"

/*
 * Takes the pending cases, their binaries from the cross build in @build, and the
 * settings. The file has no name, so nothing is left of it however the run ends.
 */
FILE *initramfs_pack(const struct plan *plan, const char *build);

#endif
