/* SPDX-License-Identifier: GPL-2.0 */
/* A record of each type, field by field as the uapi header's comments have it. */
#ifndef UTILS_SELFTEST_LIB_EXAMPLES_H
#define UTILS_SELFTEST_LIB_EXAMPLES_H

#include "lib/base/util.h"
#include "utils/selftest/lib/records.h"

#define EXAMPLE_WORDS 80

struct example {
	unsigned int type, misc;
	struct field {
		size_t size;
		uint64_t number;
		const char *text;
	} fields[EXAMPLE_WORDS];
	struct perf_event_attr attr;
};

/* clang-format off */
#define U16(number) { 2, number }
#define U32(number) { 4, number }
#define U64(number) { 8, number }
#define TEXT(size, text) { size, 0, text }

#define ALL_TYPES (PERF_SAMPLE_WEIGHT_STRUCT - 1)
#define BRANCH_EXTRAS (PERF_SAMPLE_BRANCH_HW_INDEX | PERF_SAMPLE_BRANCH_COUNTERS)
#define MAPPING U32(1), U32(2), U64(3), U64(4), U64(5)
#define TASKS { U32(1), U32(2), U32(3), U32(4), U64(5) }

enum {
	FULL_SAMPLE, EMPTY_SAMPLE, NO_BRANCHES_BUT_INDEX, SIMD_SAMPLE, MMAP, MMAP2, MMAP2_BUILD_ID,
	LOST, LOST_SAMPLES, COMM, FORK, EXIT, THROTTLE, UNTHROTTLE, READ, SWITCH, SWITCH_CPU_WIDE,
	NAMESPACES, KSYMBOL, BPF_EVENT, CGROUP, TEXT_POKE, CALLCHAIN_DEFERRED, AUX, ITRACE_START,
	AUX_OUTPUT_HW_ID, FUTURE_TYPE, EXAMPLES
};

static const struct example examples[EXAMPLES] = {
	[FULL_SAMPLE] = { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, {
		/* identifier, ip, pid, tid, time, addr, id, stream_id, cpu, period */
		U64(1), U64(2), U32(3), U32(4), U64(5), U64(6), U64(7), U64(8), U32(9), U32(0), U64(10),
		/* read */		U64(2), U64(11), U64(12), U64(13), U64(14),
		/* callchain */		U64(2), U64(15), U64(16),
		/* raw */		U32(12), TEXT(12, "raw data"),
		/* branches */		U64(1), U64(17), U64(18), U64(19), U64(20), U64(21),
		/* user registers */	U64(PERF_SAMPLE_REGS_ABI_32), U64(22), U64(23),
		/* stack */		U64(16), TEXT(16, "stack"), U64(5),
		/* weight, data_src, transaction */
		U64(24), U64(25), U64(26),
		/* interrupted */	U64(PERF_SAMPLE_REGS_ABI_64), U64(27),
		/* phys_addr, cgroup, data_page_size, code_page_size */
		U64(28), U64(29), U64(30), U64(31),
		/* aux */		U64(8), TEXT(8, "aux") },
		{ .sample_type = ALL_TYPES, .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID,
		  .branch_sample_type = BRANCH_EXTRAS, .sample_regs_user = 1ULL << 63 | 1,
		  .sample_regs_intr = 4 } },
	/* As of a kernel thread: no chain, branches, user registers or stack. Then a weight. */
	[EMPTY_SAMPLE] = { PERF_RECORD_SAMPLE, 0,
		{ U64(0), U64(0), U64(PERF_SAMPLE_REGS_ABI_NONE), U64(0), U64(1) },
		{ .sample_type = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK |
				 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER |
				 PERF_SAMPLE_WEIGHT_STRUCT,
		  .branch_sample_type = BRANCH_EXTRAS, .sample_regs_user = 3 } },
	/* The driver has a branch stack, and has filtered all out of it. */
	[NO_BRANCHES_BUT_INDEX] = { PERF_RECORD_SAMPLE, 0, { U64(0), U64(1), U64(2) },
		{ .sample_type = PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_WEIGHT,
		  .branch_sample_type = BRANCH_EXTRAS } },
	/* One register, two vectors of two words, and a predicate of one. Then a weight. */
	[SIMD_SAMPLE] = { PERF_RECORD_SAMPLE, 0,
		{ U64(PERF_SAMPLE_REGS_ABI_64 | PERF_SAMPLE_REGS_ABI_SIMD), U64(1),
		  U64(2), U64(2), U64(1), U64(1), U64(2), U64(3), U64(4), U64(5), U64(6), U64(7) },
		{ .sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_WEIGHT, .sample_regs_user = 1 } },
	[MMAP] = { PERF_RECORD_MMAP, 0, { MAPPING, TEXT(8, "/bin/sh") } },
	[MMAP2] = { PERF_RECORD_MMAP2, 0,
		{ MAPPING, U32(6), U32(7), U64(8), U64(9), U32(10), U32(11), TEXT(16, "/bin/cat") } },
	[MMAP2_BUILD_ID] = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_MMAP_BUILD_ID,
		{ MAPPING, TEXT(4, "\5"), TEXT(20, "build"), U32(10), U32(11), TEXT(8, "/") } },
	[LOST] = { PERF_RECORD_LOST, 0, { U64(1), U64(2) } },
	[LOST_SAMPLES] = { PERF_RECORD_LOST_SAMPLES, 0, { U64(2) } },
	[COMM] = { PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, { U32(1), U32(2), TEXT(8, "name") } },
	[FORK] = { PERF_RECORD_FORK, 0, TASKS },
	[EXIT] = { PERF_RECORD_EXIT, 0, TASKS },
	[THROTTLE] = { PERF_RECORD_THROTTLE, 0, { U64(1), U64(2), U64(3) } },
	[UNTHROTTLE] = { PERF_RECORD_UNTHROTTLE, 0, { U64(1), U64(2), U64(3) } },
	[READ] = { PERF_RECORD_READ, 0, { U32(1), U32(2), U64(3), U64(4) },
		{ .read_format = PERF_FORMAT_LOST } },
	[SWITCH] = { PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT },
	[SWITCH_CPU_WIDE] = { PERF_RECORD_SWITCH_CPU_WIDE, 0, { U32(1), U32(2) } },
	[NAMESPACES] = { PERF_RECORD_NAMESPACES, 0,
		{ U32(1), U32(2), U64(2), U64(3), U64(4), U64(5), U64(6) } },
	[KSYMBOL] = { PERF_RECORD_KSYMBOL, 0, { U64(1), U32(2), U16(3), U16(4), TEXT(8, "bpf") } },
	[BPF_EVENT] = { PERF_RECORD_BPF_EVENT, 0, { U16(1), U16(2), U32(3), TEXT(8, "the tag!") } },
	[CGROUP] = { PERF_RECORD_CGROUP, 0, { U64(1), TEXT(8, "/a") } },
	[AUX] = { PERF_RECORD_AUX, 0, { U64(1), U64(2), U64(3) } },
	[ITRACE_START] = { PERF_RECORD_ITRACE_START, 0, { U32(1), U32(2) } },
	[TEXT_POKE] = { PERF_RECORD_TEXT_POKE, 0, { U64(1), U16(2), U16(3), TEXT(12, "abcde") } },
	[CALLCHAIN_DEFERRED] = { PERF_RECORD_CALLCHAIN_DEFERRED, 0, { U64(1), U64(2), U64(2), U64(3) } },
	[AUX_OUTPUT_HW_ID] = { PERF_RECORD_AUX_OUTPUT_HW_ID, 0, { U64(1) } },
	[FUTURE_TYPE] = { 1000, 0, { U64(1), U64(2) } },
};

/* pid, tid, time, id, stream_id, cpu, identifier */
static const struct field example_sample_id[] = {
	U32(41), U32(42), U64(43), U64(44), U64(45), U32(46), U32(0), U64(47), { 0 }
};
/* clang-format on */

struct built {
	struct perf_event_attr attr;
	union {
		struct perf_event_header header;
		uint64_t words[EXAMPLE_WORDS];
		char bytes[EXAMPLE_WORDS * WORD];
	};
};

static inline void add_fields(struct built *built, const struct field *field)
{
	for (; field->size; built->header.size += field++->size) {
		void *to = built->bytes + built->header.size;

		if (field->text)
			memcpy(to, field->text, strlen(field->text));
		else if (field->size == 2)
			memcpy(to, &(uint16_t) { field->number }, 2);
		else if (field->size == 4)
			memcpy(to, &(uint32_t) { field->number }, 4);
		else
			memcpy(to, &field->number, 8);
	}
}

static inline struct built build_record(const struct example *example)
{
	struct built built = { example->attr, .words = { 0 } };

	built.header = (struct perf_event_header) { example->type, example->misc, WORD };
	add_fields(&built, example->fields);
	return built;
}

/* With @sample_id_all, each record but a sample gets a full sample_id. */
static inline struct built build_example(int which, bool sample_id_all)
{
	struct built built = build_record(&examples[which]);

	built.attr.sample_id_all = sample_id_all;
	if (built.header.type == PERF_RECORD_SAMPLE)
		return built;
	built.attr.sample_type = ALL_TYPES;
	if (sample_id_all)
		add_fields(&built, example_sample_id);
	return built;
}

#endif
