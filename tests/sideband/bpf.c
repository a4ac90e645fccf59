// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_RECORD_KSYMBOL and PERF_RECORD_BPF_EVENT report a BPF program load. A program attached with
 * PERF_EVENT_IOC_SET_BPF filters the event's samples.
 */
#include <linux/bpf.h>
#include <sys/syscall.h>

#include "lib/test.h"

/* A program that returns @result. */
static int load_program(enum bpf_prog_type type, int result)
{
	const struct bpf_insn code[] = { { BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0, 0, 0, result },
					 { BPF_JMP | BPF_EXIT } };
	union bpf_attr attr;
	int fd;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = type;
	attr.insn_cnt = ARRAY_SIZE(code);
	attr.insns = (uintptr_t)code;
	attr.license = (uintptr_t)"GPL";
	strcpy(attr.prog_name, "pmu_selftests");
	fd = syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
	if (fd < 0 && (errno == EPERM || errno == EACCES))
		case_skip("needs permission to load BPF programs: run as root");
	if (fd < 0 && (errno == ENOSYS || errno == EINVAL))
		case_skip("needs CONFIG_BPF_SYSCALL and CONFIG_BPF_EVENTS");
	return ASSERT_OK(fd);
}

static struct bpf_prog_info describe_program(int fd)
{
	struct bpf_prog_info info;
	union bpf_attr attr;

	memset(&info, 0, sizeof(info));
	memset(&attr, 0, sizeof(attr));
	attr.info.bpf_fd = fd;
	attr.info.info_len = sizeof(info);
	attr.info.info = (uintptr_t)&info;
	ASSERT_OK(syscall(SYS_bpf, BPF_OBJ_GET_INFO_BY_FD, &attr, sizeof(attr)));
	return info;
}

TEST(loading_is_told)
{
	struct bpf_prog_info info;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_dummy(&e);
	e.attr.bpf_event = 1;
	e.attr.ksymbol = 1;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	info = describe_program(load_program(BPF_PROG_TYPE_SOCKET_FILTER, 0));
	ASSERT_RECORD(&ring, &record, KSYMBOL, "a program load first generates a KSYMBOL record");
	EXPECT_VALUE(record.ksymbol.type, PERF_RECORD_KSYMBOL_TYPE_BPF, "ksym_type is BPF");
	EXPECT_VALUE(record.ksymbol.flags, 0, "the symbol is registered, not unregistered");
	/* An interpreted program has no symbol. */
	if (info.jited_prog_len) {
		EXPECT_VALUE(record.ksymbol.length, info.jited_prog_len,
			     "the record has jited_prog_len");
		EXPECT_THAT(strstr(record.name, "pmu_selftests"),
			    "the record has the program's name");
	}
	ASSERT_RECORD(&ring, &record, BPF_EVENT, "a program load generates a BPF_EVENT record");
	EXPECT_VALUE(record.bpf.type, PERF_BPF_EVENT_PROG_LOAD,
		     "the type is PERF_BPF_EVENT_PROG_LOAD");
	EXPECT_VALUE(record.bpf.id, info.id, "the record has the program's id");
	EXPECT_THAT(!memcmp(record.bpf.tag.bytes, info.tag, sizeof(info.tag)),
		    "the record has the program's tag");
}

TEST(program_filters_samples)
{
	for (int keep = 0; keep <= 1; keep++) {
		int program = load_program(BPF_PROG_TYPE_PERF_EVENT, keep);
		struct ring ring;
		struct event e;

		event_init_sampler(&e, &source_page_faults, 0);
		ASSERT_OK(event_open(&e));
		ring_attach(&ring, &e, 1);
		EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_SET_BPF,
					 load_program(BPF_PROG_TYPE_SOCKET_FILTER, 0)),
			     EINVAL, "PERF_EVENT_IOC_SET_BPF rejects the wrong program type");
		ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_SET_BPF, program));
		EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_SET_BPF, program), EEXIST,
			     "PERF_EVENT_IOC_SET_BPF rejects a second program");
		ASSERT_OK(event_enable(&e));
		source_work(&source_page_faults, 1);
		ASSERT_OK(event_disable(&e));
		ASSERT_OK(event_read(&e));
		EXPECT_NOISY_COUNT(&e, 1, "a BPF program does not change the count");
		EXPECT_VALUE(count_records(&ring, PERF_RECORD_SAMPLE),
			     keep * e.result.value / e.attr.sample_period,
			     "the program's return value keeps or drops each sample");
		ring_unmap(&ring);
		event_close(&e);
	}
}

TEST_HARNESS_MAIN
