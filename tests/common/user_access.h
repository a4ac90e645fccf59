/* SPDX-License-Identifier: GPL-2.0 */
/* Reads of the PMU's registers from user space, which may trap. */
#ifndef TESTS_COMMON_USER_ACCESS_H
#define TESTS_COMMON_USER_ACCESS_H

#include <stdbool.h>
#include <stdint.h>

/* These execute the read, whatever the user page says. @index is as in that page. */
bool can_read(unsigned int index, uint64_t *raw);
bool can_read_pmu_control(void);

#endif
