/* SPDX-License-Identifier: GPL-2.0 */
/* The layout that attr.read_format selects, for read(2) and for samples alike. */
#ifndef PMU_FORMAT_H
#define PMU_FORMAT_H

#include "pmu/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kernel rejects a member that would make a group's read longer than this. */
#define READ_FORMAT_MAX_SIZE (16 * 1024)

/* The size in bytes. @members is used only with PERF_FORMAT_GROUP. */
size_t read_format_size(unsigned long long format, size_t members);

/* How many members the data describes. EBADMSG: @size bytes cannot hold them. */
ssize_t read_format_members(unsigned long long format, const unsigned long long *data, size_t size);

/* Decodes one member. @index is less than what read_format_members() returned. */
void read_format_decode(unsigned long long format, const unsigned long long *data, size_t index,
			struct event_result *result);

#ifdef __cplusplus
}
#endif

#endif
