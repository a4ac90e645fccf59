/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTILS_GUEST_INIT_MODULES_H
#define UTILS_GUEST_INIT_MODULES_H

/* Loads those that the host has packed. Dies, with the kernel's reason, if one does not load. */
void load_modules(void);

#endif
