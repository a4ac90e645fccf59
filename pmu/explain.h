/* SPDX-License-Identifier: GPL-2.0 */
/* Why perf_event_open(2) failed, and what to do about it. */
#ifndef PMU_EXPLAIN_H
#define PMU_EXPLAIN_H

#include <stdbool.h>

#include "pmu/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the explanation depends on, besides the event and the errno. */
struct open_context {
	/* kernel.perf_event_paranoid; the kernel's default if it cannot be read. */
	long paranoid;
	bool kernel_has_perf;
	bool seccomp_filter;
	bool has_core_pmu;
	/* lockdown=confidentiality, which forbids kprobes, tracefs and PERF_SAMPLE_REGS_INTR. */
	bool lockdown;
};

void open_context_read(struct open_context *context);

/* The context's @lockdown alone, and the explanation for it. */
bool kernel_is_locked_down(void);
#define EXPLAIN_LOCKDOWN "kernel lockdown forbids it: boot without lockdown=confidentiality"

/* A constant string, with no machine-specific values. */
const char *event_explain_open_in(const struct open_context *context, const struct event *e,
				  int error);
/* The same on this machine. Preserves errno. */
const char *event_explain_open(const struct event *e, int error);

#ifdef __cplusplus
}
#endif

#endif
