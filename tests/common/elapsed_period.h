/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TESTS_COMMON_ELAPSED_PERIOD_H
#define TESTS_COMMON_ELAPSED_PERIOD_H

/* In frequency mode, a sample of cycles has the period that has ended, which the driver supplies. */
void expect_elapsed_periods(void);

#endif
