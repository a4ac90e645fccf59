/* SPDX-License-Identifier: GPL-2.0 */
/* The records of a ring buffer, decoded. A field that the record does not have is 0. */
#ifndef PMU_RECORD_H
#define PMU_RECORD_H

#include "pmu/event.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For a uapi header that is older than the kernel. */
#ifndef PERF_ATTR_SIZE_VER9
#define PERF_RECORD_CALLCHAIN_DEFERRED 22
#define PERF_CONTEXT_USER_DEFERRED (-640ULL)
#endif
#ifndef PERF_ATTR_SIZE_VER10
#define PERF_SAMPLE_REGS_ABI_SIMD 4
#endif

/* These point into the bytes that were parsed. */
struct record_words {
	const unsigned long long *words;
	size_t count;
};

struct record_bytes {
	const unsigned char *bytes;
	size_t count;
};

/* struct sample_id: the fields of a sample that sample_id_all appends to every other record. */
struct record_origin {
	unsigned int pid, tid, cpu;
	unsigned long long time, id, stream_id, identifier;
};

/* In attr.read_format. Decode a member with read_format_decode(). */
struct record_values {
	const unsigned long long *words;
	size_t members;
};

struct record_registers {
	unsigned long long abi;
	/* One for each bit of the mask, lowest first. */
	struct record_words values;
	/* With PERF_SAMPLE_REGS_ABI_SIMD: the registers one after the other, each of so many words. */
	struct record_words vectors, predicates;
	unsigned long long vector_qwords, predicate_qwords;
};

struct record_sample {
	unsigned long long ip, addr, period;
	struct record_values read;
	struct record_words callchain;
	struct record_bytes raw;
	/* Three words for each branch: from, to and flags. */
	struct record_words branches, branch_counters;
	unsigned long long branch_hw_index;
	struct record_registers user_registers, interrupted_registers;
	/* PERF_SAMPLE_STACK_USER: the dyn_size bytes that were dumped, and the size reserved. */
	struct record_bytes stack;
	unsigned long long stack_room;
	unsigned long long weight, data_source, transaction, physical_addr, cgroup;
	unsigned long long data_page_size, code_page_size;
	struct record_bytes aux;
};

struct record_mmap {
	unsigned long long addr, length, offset;
	/* MMAP2 only: the device and inode or the build ID, then prot and flags. */
	unsigned int major, minor;
	unsigned long long inode, inode_generation;
	struct record_bytes build_id;
	unsigned int prot, flags;
};

struct record {
	struct perf_event_header header;
	struct record_origin origin;
	/* The task that the record is about. For SWITCH_CPU_WIDE, the next or the previous one. */
	unsigned int pid, tid;
	/* Of MMAP, MMAP2, COMM, KSYMBOL and CGROUP. */
	const char *name;
	union {
		struct record_sample sample;
		struct record_mmap mmap;
		struct record_values read;
		/* FORK and EXIT. */
		struct {
			unsigned int parent_pid, parent_tid;
			unsigned long long time;
		} task;
		/* LOST_SAMPLES has no id. */
		struct {
			unsigned long long id, count;
		} lost;
		struct {
			unsigned long long time, id, stream_id;
		} throttle;
		/* A device and an inode for each. */
		struct record_words namespaces;
		unsigned long long cgroup_id;
		struct {
			unsigned long long addr;
			unsigned int length, type, flags;
		} ksymbol;
		struct {
			unsigned int type, flags, id;
			struct record_bytes tag;
		} bpf;
		struct {
			unsigned long long addr;
			struct record_bytes old_bytes, new_bytes;
		} text_poke;
		/* CALLCHAIN_DEFERRED: the user frames of the samples that have this cookie. */
		struct {
			unsigned long long cookie;
			struct record_words callchain;
		} deferred;
		/* Of any other type. */
		struct record_bytes body;
	};
};

/*
 * Decodes the record that an event with @attr wrote at @data, which is aligned to 8 bytes.
 * EBADMSG: it does not fit into @size, or its fields do not add up to header.size.
 */
int record_parse(struct record *record, const struct perf_event_attr *attr, const void *data,
		 size_t size);

/* "SAMPLE", or "unknown". */
const char *record_type_name(unsigned int type);

#ifdef __cplusplus
}
#endif

#endif
