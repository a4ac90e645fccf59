/* SPDX-License-Identifier: GPL-2.0 */
/* Another program's work beside the suite, to see that no verdict depends on a quiet machine. */
#ifndef UTILS_GUEST_LOAD_H
#define UTILS_GUEST_LOAD_H

/* Returns in a child. The parent computes, maps memory and forks, on any CPU, until it ends. */
void continue_beside_load(void);

#endif
