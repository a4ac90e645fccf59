/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTILS_COMMON_VENDOR_EVENT_H
#define UTILS_COMMON_VENDOR_EVENT_H

/* Replaces a vendor event in --event by its raw name, as the test binaries do not link libpfm. */
void option_event_translate(void);

#endif
