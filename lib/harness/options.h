/* SPDX-License-Identifier: GPL-2.0 */
/* Applies --require. */
#ifndef LIB_HARNESS_OPTIONS_H
#define LIB_HARNESS_OPTIONS_H

/* Before the first case. Dies if the settings require an unknown feature. */
void require_option_init(void);

#endif
