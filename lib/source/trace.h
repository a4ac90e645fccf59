/* SPDX-License-Identifier: GPL-2.0 */
/* Tracepoints, uprobes and kprobes as sources. Closing one is slow, as it waits for RCU. */
#ifndef LIB_SOURCE_TRACE_H
#define LIB_SOURCE_TRACE_H

#include "lib/source/source.h"

#define PROBE_RETURN 1
#define KERNEL_FUNCTION "__set_task_comm"

extern const struct feature feature_tracepoint, feature_uprobe, feature_kprobe;

/* task:task_rename. Its work is emit_comm(). */
extern const struct source source_tracepoint;
/* The entry of probed_function(). */
extern const struct source source_uprobe;
/* The entry of KERNEL_FUNCTION. Its work is emit_comm() too. */
extern const struct source source_kprobe;

static inline bool source_is_trace(const struct source *source)
{
	return source->type == PERF_TYPE_TRACEPOINT;
}

/* Needs --long, except in an emulated guest, which skips idle time. */
void need_time_for_rcu(void);
/* That for a tracepoint. A rule that all sources share needs --long for a probe everywhere. */
void source_need_time_to_close(const struct source *source);

/* Returns @argument + 1. */
unsigned long probed_function(unsigned long argument);
/* The offset of @address in the program's file. */
u64 file_offset_of(const void *address);
/* From /proc/kallsyms, which is slow. 0 if it is missing or hidden. */
u64 kernel_symbol_address(const char *name);
/* That of KERNEL_FUNCTION. Skips the case if the kernel hides its address. */
u64 kernel_function_address(void);
/* Until the case ends, a kprobe stays a trap, and does not become a jump. */
void stop_optimizing_kprobes(void);
/* The offset of a field in the raw data of "system/name". */
size_t tracepoint_field(const char *tracepoint, const char *field);
/* Ends the case if there is no such tracepoint. */
u64 tracepoint_id(const char *tracepoint);

#endif
