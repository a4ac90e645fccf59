/* SPDX-License-Identifier: GPL-2.0 */
/* A short run resumes a saved guest, as the boot would be most of its time. */
#ifndef UTILS_GUEST_SNAPSHOT_H
#define UTILS_GUEST_SNAPSHOT_H

#include "utils/runner/options.h"
#include "utils/runner/plan.h"

/* Returns a path of the snapshot, which it makes if the cache has none; or NULL for a boot. */
char *snapshot_prepare(const struct options *options, const struct plan *plan);

#endif
