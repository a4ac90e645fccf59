// SPDX-License-Identifier: GPL-2.0
/* A whole perf_event_attr, as a TAP comment. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "pmu/event.h"

/* The names of the bits, from bit 0 up, without their PERF_SAMPLE_ or PERF_FORMAT_. */
#define SAMPLE_BITS                                                                           \
	"IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER " \
	"STACK_USER WEIGHT DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP "   \
	"DATA_PAGE_SIZE CODE_PAGE_SIZE WEIGHT_STRUCT"
#define FORMAT_BITS "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST"

static void print_bits(const char *field, unsigned long long bits, const char *names)
{
	char separator = '=';

	if (bits)
		printf(" %s", field);
	for (unsigned long long bit = 1; *names; bit <<= 1) {
		int length = strcspn(names, " ");

		if (bits & bit) {
			printf("%c%.*s", separator, length, names);
			separator = '|';
		}
		bits &= ~bit;
		names += length + !!names[length];
	}
	if (bits)
		printf("%c%#llx", separator, bits);
}

static void print_field(const char *field, unsigned long long value, bool in_hex)
{
	if (value)
		printf(in_hex ? " %s=%#llx" : " %s=%llu", field, value);
}

/* Each clears its field, so that what is left in the end has no name here. */
#define TAKE_AS(name, field, in_hex) (print_field(name, attr->field, in_hex), attr->field = 0)
#define NUMBER(field) TAKE_AS(#field, field, false)
#define CODE(field) TAKE_AS(#field, field, true)
#define BITS(field, names) (print_bits(#field, attr->field, names), attr->field = 0)

static void take_flags(struct perf_event_attr *attr)
{
	/* clang-format off */
	NUMBER(disabled); NUMBER(inherit); NUMBER(pinned); NUMBER(exclusive);
	NUMBER(exclude_user); NUMBER(exclude_kernel); NUMBER(exclude_hv); NUMBER(exclude_idle);
	NUMBER(mmap); NUMBER(comm); NUMBER(freq); NUMBER(inherit_stat); NUMBER(enable_on_exec);
	NUMBER(task); NUMBER(watermark); NUMBER(precise_ip); NUMBER(mmap_data);
	NUMBER(sample_id_all); NUMBER(exclude_host); NUMBER(exclude_guest);
	NUMBER(exclude_callchain_kernel); NUMBER(exclude_callchain_user); NUMBER(mmap2);
	NUMBER(comm_exec); NUMBER(use_clockid); NUMBER(context_switch); NUMBER(write_backward);
	NUMBER(namespaces); NUMBER(ksymbol); NUMBER(bpf_event); NUMBER(aux_output);
	NUMBER(cgroup); NUMBER(text_poke); NUMBER(build_id); NUMBER(inherit_thread);
	NUMBER(remove_on_exec); NUMBER(sigtrap);
	/* clang-format on */
}

void event_report_attr(const struct event *e)
{
	bool is_breakpoint = e->attr.type == PERF_TYPE_BREAKPOINT;
	struct event rest = *e;
	struct perf_event_attr *attr = &rest.attr;
	unsigned long long word;

	printf("#   attr: type=%u size=%u config=%#llx", attr->type, attr->size,
	       (unsigned long long)attr->config);
	attr->type = attr->size = attr->config = 0;
	TAKE_AS(e->attr.freq ? "sample_freq" : "sample_period", sample_period, false);
	BITS(sample_type, SAMPLE_BITS);
	BITS(read_format, FORMAT_BITS);
	take_flags(attr);
	TAKE_AS(e->attr.watermark ? "wakeup_watermark" : "wakeup_events", wakeup_events, false);
	NUMBER(bp_type);
	TAKE_AS(is_breakpoint ? "bp_addr" : "config1", config1, true);
	TAKE_AS(is_breakpoint ? "bp_len" : "config2", config2, !is_breakpoint);
	CODE(branch_sample_type);
	CODE(sample_regs_user);
	NUMBER(sample_stack_user);
	if (attr->clockid)
		printf(" clockid=%d", attr->clockid);
	attr->clockid = 0;
	CODE(sample_regs_intr);
	NUMBER(aux_watermark);
	NUMBER(sample_max_stack);
	NUMBER(aux_sample_size);
	CODE(sig_data);
	CODE(config3);
	for (size_t offset = 0; offset < sizeof(rest.attr_padding); offset += sizeof(word)) {
		memcpy(&word, rest.attr_padding + offset, sizeof(word));
		if (word)
			printf(" offset_%zu=%#llx", offset, word);
	}
	putchar('\n');
}
