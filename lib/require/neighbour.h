/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Half of all runs have an unrelated CPU-wide event beside them, as on a machine with a watchdog.
 * It keeps the CPU's context active, which is another path through the kernel, and takes no counter.
 */
#ifndef LIB_REQUIRE_NEIGHBOUR_H
#define LIB_REQUIRE_NEIGHBOUR_H

#include <stdbool.h>

/* Whether the case's run on this target has one. Its name decides, and its targets alternate. */
bool neighbour_is_due(unsigned int target);
/* Opens it on the case's CPU, if it is due. */
void neighbour_start(void);

#endif
