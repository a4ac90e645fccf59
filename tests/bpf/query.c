// SPDX-License-Identifier: GPL-2.0
/* BPF_TASK_FD_QUERY tells which program an event has, and where its probe is. */
#include <sys/syscall.h>

#include "lib/fixture/bpf.h"
#include "lib/require/privilege.h"
#include "lib/test.h"
#include "tests/common/overflow.h"

static char name[64];

static int query(const struct event *e, union bpf_attr *attr)
{
	memset(attr, 0, sizeof(*attr));
	attr->task_fd_query.pid = getpid();
	attr->task_fd_query.fd = e->fd;
	attr->task_fd_query.buf = (uintptr_t)name;
	attr->task_fd_query.buf_len = sizeof(name);
	return syscall(SYS_bpf, BPF_TASK_FD_QUERY, attr, sizeof(*attr));
}

/* The name is that of the tracepoint, or the event's own uprobe_path or kprobe_func. */
static void expect_description(struct event *e, enum bpf_task_fd_type type)
{
	bool is_probe = type != BPF_FD_TYPE_TRACEPOINT;
	struct bpf_program program;
	union bpf_attr attr;

	bpf_load(&program, is_probe ? BPF_PROG_TYPE_KPROBE : BPF_PROG_TYPE_TRACEPOINT, NO_BODY);
	if (!has_capabilities(CAPABILITY(SYS_ADMIN)))
		case_skip("needs CAP_SYS_ADMIN: run as root");
	ASSERT_OK(event_open(e));
	EXPECT_ERRNO(query(e, &attr), ENOENT, "an event without a program has no description");
	ASSERT_OK(bpf_attach(&program, e));
	ASSERT_OK(query(e, &attr));
	EXPECT_VALUE(attr.task_fd_query.prog_id, bpf_describe(&program).id,
		     "the description has the program's id");
	EXPECT_VALUE(attr.task_fd_query.fd_type, type, "the description has the kind of probe");
	EXPECT_VALUE(name, is_probe ? (char *)(uintptr_t)e->attr.config1 : "task_rename",
		     "the description has the probe's name");
	if (source_of(e) != &source_kprobe)
		EXPECT_VALUE(attr.task_fd_query.probe_offset, e->attr.probe_offset,
			     "the description has probe_offset");
}

OVERFLOW_FIXTURE(traced, TRACE_SOURCES);

TEST_F(traced, event_is_described)
{
	bool is_uprobe = variant->source == &source_uprobe;
	struct event e;

	event_init_source(&e, variant->source);
	if (variant->source == &source_tracepoint) {
		expect_description(&e, BPF_FD_TYPE_TRACEPOINT);
		return;
	}
	expect_description(&e, is_uprobe ? BPF_FD_TYPE_UPROBE : BPF_FD_TYPE_KPROBE);
	e.attr.config = PROBE_RETURN;
	expect_description(&e, is_uprobe ? BPF_FD_TYPE_URETPROBE : BPF_FD_TYPE_KRETPROBE);
}

TEST_HARNESS_MAIN
