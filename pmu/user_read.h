/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a counter without a system call, on x86, arm64 and riscv64. */
#ifndef PMU_USER_READ_H
#define PMU_USER_READ_H

#include "pmu/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Before the open, for an event of a core PMU. arm64 grants access only on request. */
void event_request_user_read(struct event *e);

/* Maps the user page, read-only, into e->mmap_buffer. event_close() unmaps it. */
int event_map_page(struct event *e);

/*
 * Fills value, enabled and running in e->result. The times are current if the page has
 * cap_user_time; otherwise they are those of the kernel's last update of the page.
 *
 * EOPNOTSUPP: cap_user_rdpmc or index is currently 0, the page is not mapped, or the
 * event is inherited or counts a thread other than the caller. There is no fallback to read(2).
 */
int event_read_user(struct event *e);
/* The same without the times. */
int event_read_user_value(struct event *e, unsigned long long *value);

#ifdef __cplusplus
}
#endif

#endif
