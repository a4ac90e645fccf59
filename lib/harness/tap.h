/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of the TAP output that its readers depend on. */
#ifndef LIB_HARNESS_TAP_H
#define LIB_HARNESS_TAP_H

#include "lib/base/util.h"

#define TAP_BAIL_OUT "Bail out!"
#define TAP_TOTALS "# Totals: "
/* The comment that announces a case, and repeats as a heartbeat while the case is rerun. */
#define RUN_PREFIX "# RUN "

#endif
