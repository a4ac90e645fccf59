/* SPDX-License-Identifier: GPL-2.0 */
/* Sends the report to the host, over the console. */
#ifndef UTILS_GUEST_INIT_RELAY_H
#define UTILS_GUEST_INIT_RELAY_H

#include "utils/guest/protocol.h"

/* Makes the console raw. From then on, die() tells the host. */
void relay_start(void);
void send_record(enum record_type record, const char *text);

#endif
