/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a trace event's PERF_SAMPLE_RAW. */
#ifndef TESTS_COMMON_RAW_H
#define TESTS_COMMON_RAW_H

#include <stdint.h>

#include "lib/source/trace.h"
#include "lib/suite.h"

/* The signed number of 2, 4 or 8 bytes at @offset, as from tracepoint_field(). */
static inline int64_t raw_number(const struct record *record, size_t offset, size_t size)
{
	union {
		int16_t half;
		int32_t word;
		int64_t wide;
	} number;

	if (!EXPECT_VALUE(offset + size, between(0, record->sample.raw.count),
			  "the raw data covers each field"))
		case_stop();
	memcpy(&number, record->sample.raw.bytes + offset, size);
	return size == 2 ? number.half : size == 4 ? number.word : number.wide;
}

/* The kernel builds each record in a buffer that the one before has used. */
static inline void expect_raw_padding(const struct record *record, size_t used)
{
	const struct record_bytes *raw = &record->sample.raw;

	if (!EXPECT_VALUE(raw->count, roundup(used + sizeof(__u32), sizeof(u64)) - sizeof(__u32),
			  "the raw data is padded to end on a word"))
		return;
	for (size_t i = used; i < raw->count; i++)
		EXPECT_VALUE(raw->bytes[i], 0, "the raw data's padding is zero");
}

#endif
