/* SPDX-License-Identifier: GPL-2.0 */
/* Tracepoints, uprobes and kprobes as sources. Closing one is slow, so only their areas use them. */
#ifndef LIB_SOURCE_TRACE_H
#define LIB_SOURCE_TRACE_H

#include "lib/source/source.h"

#define PROBE_RETURN 1

extern const struct feature feature_tracepoint, feature_uprobe, feature_kprobe;

/* task:task_rename. Its work is emit_comm(). */
extern const struct source source_tracepoint;
/* The entry of probed_function(). */
extern const struct source source_uprobe;
/* The entry of __set_task_comm(). Its work is emit_comm() too. */
extern const struct source source_kprobe;

/* Returns @argument + 1. */
unsigned long probed_function(unsigned long argument);
/* The offset of @address in the program's file. */
u64 file_offset_of(const void *address);
/* The function that source_kprobe is on. Skips the case if the kernel hides its address. */
u64 kernel_function_address(void);
/* The offset of a field in the raw data of "system/name". */
size_t tracepoint_field(const char *tracepoint, const char *field);
/* Ends the case if there is no such tracepoint. */
u64 tracepoint_id(const char *tracepoint);

#endif
