/* SPDX-License-Identifier: GPL-2.0 */
/* Telling a case that is stopped from one that hangs. */
#ifndef LIB_HARNESS_STOPPED_H
#define LIB_HARNESS_STOPPED_H

#include "lib/base/util.h"

/* Whether a signal, or a tracer from outside, has stopped @process or one of its descendants. */
bool has_stopped_task(pid_t process);

#endif
