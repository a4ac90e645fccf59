/* SPDX-License-Identifier: GPL-2.0 */
/* Background load, to check that no verdict depends on an idle machine. */
#ifndef UTILS_GUEST_LOAD_H
#define UTILS_GUEST_LOAD_H

/* Returns in a child. The parent computes, maps memory and forks, on any CPU, until it ends. */
void fork_background_load(void);

#endif
