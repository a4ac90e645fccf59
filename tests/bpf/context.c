// SPDX-License-Identifier: GPL-2.0
/* A program that may sleep, or that writes to registers, attaches only where that is safe. */
#include <sys/syscall.h>

#include "lib/arch/kernel.h"
#include "lib/fixture/bpf.h"
#include "lib/fixture/newer.h"
#include "lib/source/trace.h"
#include "lib/test.h"

#define ARGUMENT 0x5eed
#define REPLACEMENT 0xbeef
/* Each 64-bit architecture has a function's first argument among these words of pt_regs. */
#define REGISTERS 15

/* Copies from the address in shared->flags, which takes a page fault if it is not present. */
static const struct bpf_insn copy_from_user[] = {
	POINT_TO_SHARED(BPF_REG_1, words), SET(BPF_REG_2, sizeof(__u64)),
	LOAD_SHARED(BPF_REG_3, flags),	   CALL(copy_from_user),
	STORE_SHARED(result, BPF_REG_0),
};

static void open_source(struct event *e, const struct source *source)
{
	need_time_for_rcu();
	event_init_source(e, source);
	e->attr.disabled = 0;
	ASSERT_OK(event_open(e));
}

/* Ends the case unless the kernel has tracing programs at all. */
static int try_load(struct bpf_program *program, enum bpf_prog_type type, unsigned int flags,
		    const struct bpf_insn *body, size_t count)
{
	bpf_load(program, type, NO_BODY);
	return bpf_try_load(program, type, flags, body, count);
}

static void point_to_a_fresh_page(struct bpf_program *program)
{
	program->shared->flags = (uintptr_t)fresh_page();
	program->shared->words[0] = program->shared->result = 1;
}

static void expect_page_read(const struct bpf_program *program)
{
	EXPECT_VALUE(program->shared->runs, 1, "a sleepable program runs at each hit");
	EXPECT_VALUE(program->shared->result, 0, "a sleepable program can take a page fault");
	EXPECT_VALUE(program->shared->words[0], 0, "a sleepable program reads the new page");
}

TEST(sleeps_on_a_uprobe)
{
	struct bpf_program program;
	struct event e;

	open_source(&e, &source_uprobe);
	ASSERT_OK(try_load(&program, BPF_PROG_TYPE_KPROBE, BPF_F_SLEEPABLE, BODY(copy_from_user)));
	ASSERT_OK(bpf_attach(&program, &e));
	point_to_a_fresh_page(&program);
	source_uprobe.work(1);
	expect_page_read(&program);
}

TEST(does_not_sleep_on_a_kprobe)
{
	struct bpf_program program;
	struct event e;

	open_source(&e, &source_kprobe);
	ASSERT_OK(try_load(&program, BPF_PROG_TYPE_KPROBE, BPF_F_SLEEPABLE, NO_BODY));
	EXPECT_ERRNO(bpf_attach(&program, &e), EINVAL, "a kprobe rejects a sleepable program");
}

TEST(sleeps_on_a_syscall_tracepoint_only)
{
	struct bpf_program program;
	struct event e;

	REQUIRE(tracepoint);
	if (try_load(&program, BPF_PROG_TYPE_TRACEPOINT, BPF_F_SLEEPABLE, NO_BODY))
		kernel_lacks("sleepable tracepoint programs", ATTR_SIZE_SIMD);
	if (is_compat_task())
		case_skip("needs a 64-bit build: syscall tracepoints leave out compat tasks");
	ASSERT_OK(bpf_try_load(&program, BPF_PROG_TYPE_TRACEPOINT, BPF_F_SLEEPABLE,
			       BODY(copy_from_user)));
	open_source(&e, &source_tracepoint);
	EXPECT_ERRNO(bpf_attach(&program, &e), EINVAL,
		     "a tracepoint that cannot fault rejects a sleepable program");
	e.attr.config = tracepoint_id("syscalls/sys_enter_getppid");
	ASSERT_OK(event_open(&e));
	ASSERT_OK(bpf_attach(&program, &e));
	point_to_a_fresh_page(&program);
	syscall(SYS_getppid);
	expect_page_read(&program);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 1, "a hit counts if the program returns 1");
}

/* For each register that holds ARGUMENT: counts it, or with @write replaces it. */
static int load_register_search(struct bpf_program *program, bool write)
{
	struct bpf_insn body[2 + 3 * REGISTERS + 1] = { SET(BPF_REG_1, REPLACEMENT),
							SET(BPF_REG_2, 0) };
	struct bpf_insn *next = body + 2;

	if (sizeof(long) < sizeof(__u64))
		case_skip("needs a 64-bit build");
	for (size_t offset = 0; offset < REGISTERS * sizeof(__u64); offset += sizeof(__u64)) {
		*next++ = (struct bpf_insn)LOAD(BPF_REG_0, R_CONTEXT, offset);
		*next++ = (struct bpf_insn)SKIP_UNLESS(BPF_REG_0, ARGUMENT, 1);
		*next++ = write ? (struct bpf_insn)STORE(R_CONTEXT, offset, BPF_REG_1) :
				  (struct bpf_insn)SET(BPF_REG_2, 1);
	}
	*next = (struct bpf_insn)STORE_SHARED(result, BPF_REG_2);
	return try_load(program, BPF_PROG_TYPE_KPROBE, 0, BODY(body));
}

static unsigned long call(unsigned long argument)
{
	unsigned long (*volatile function)(unsigned long) = probed_function;

	return function(argument);
}

TEST(reads_a_uprobes_registers)
{
	struct bpf_program program;
	struct event e;

	open_source(&e, &source_uprobe);
	ASSERT_OK(load_register_search(&program, false));
	ASSERT_OK(bpf_attach(&program, &e));
	call(1);
	EXPECT_VALUE(program.shared->result, 0, "the context has the registers of this call");
	EXPECT_VALUE(call(ARGUMENT), ARGUMENT + 1, "a probed function returns the same result");
	EXPECT_VALUE(program.shared->result, 1, "the context has the function's argument");
}

static void load_register_writer(struct bpf_program *program)
{
	if (!load_register_search(program, true))
		return;
	if (!ARCH_WRITES_UPROBE_REGISTERS)
		case_skip("this architecture lets no program write to a uprobe's registers");
	kernel_lacks("programs that write to a uprobe's registers", ATTR_SIZE_SIMD);
}

TEST(writes_a_uprobes_registers)
{
	struct bpf_program program;
	struct event e;

	load_register_writer(&program);
	open_source(&e, &source_uprobe);
	ASSERT_OK(bpf_attach(&program, &e));
	EXPECT_VALUE(call(1), 2, "other arguments reach the function unchanged");
	EXPECT_VALUE(call(ARGUMENT), REPLACEMENT + 1, "the function sees what the program wrote");
}

TEST(does_not_write_a_kprobes_registers)
{
	struct bpf_program program;
	struct event e;

	load_register_writer(&program);
	open_source(&e, &source_kprobe);
	EXPECT_ERRNO(bpf_attach(&program, &e), EINVAL,
		     "a kprobe rejects a program that writes to its context");
}

TEST_HARNESS_MAIN
