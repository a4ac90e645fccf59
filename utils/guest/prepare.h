/* SPDX-License-Identifier: GPL-2.0 */
/* Builds and fetches what a guest is made of. */
#ifndef UTILS_GUEST_PREPARE_H
#define UTILS_GUEST_PREPARE_H

#include "utils/runner/options.h"

extern struct guest_files {
	/* The directory of the cross build, and in it the multi-call binary and its list of cases. */
	const char *build, *tests, *cases;
	const char *kernel;
	/* If set, the guests resume this instead of booting. */
	const char *snapshot;
	/* Only with --shell. */
	const char *busybox;
} guest_files;

/* Dies on an unknown guest, on a kernel that is missing or not for it, and on missing modules. */
void guest_check_options(const struct options *options);
/* Fills guest_files, or dies. */
void guest_prepare(const struct options *options);

#endif
