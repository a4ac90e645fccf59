// SPDX-License-Identifier: GPL-2.0
/*
 * An overflow in the kernel leaves its SIGTRAP pending until the task returns to user space. If the
 * event goes first, at exit or exec, the signal is dropped. If a context swap gives the event to
 * another task, the signal goes with it. Some kernels hang or warn, so all cases are intrusive.
 */
#include <signal.h>
#include <stdatomic.h>

#include "lib/arch/kernel.h"
#include "lib/require/privilege.h"
#include "lib/source/trace.h"
#include "lib/test.h"
#include "pmu/file.h"

#define ROUNDS 8
/* The ENDBR and the call of ftrace, at the start of an x86 function. */
#define ENTRY_BYTES 9
#define MAX_INSTRUCTION_BYTES 15

static void make_sigtrap(struct event *e)
{
	e->attr.sample_period = 1;
	e->attr.sigtrap = 1;
	e->attr.remove_on_exec = 1;
	e->attr.disabled = 0;
	e->attr.exclude_kernel = 0;
}

FIXTURE(pending)
{
	struct event e;
	struct child *child;
};

FIXTURE_VARIANT(pending)
{
	/* The task then closes the event, too, while the signal is pending. */
	bool opens_it_itself;
};

FIXTURE_VARIANT_ADD(pending, own_event) { true };
FIXTURE_VARIANT_ADD(pending, parents_event) { false };

FIXTURE_SETUP(pending)
{
	REQUIRE(intrusive);
	REQUIRE(kernel_counting);
	source_use(&source_page_faults);
}

FIXTURE_TEARDOWN(pending)
{
}

static void open_own(void *e)
{
	ASSERT_OK(event_open(e));
}

static void open_for_child(FIXTURE_DATA(pending) * self, bool opens_it_itself)
{
	if (opens_it_itself)
		child_call(self->child, open_own, &self->e);
	else
		ASSERT_OK(event_open_with_pid(&self->e, self->child->pid));
}

static void expect_overflow(struct event *e)
{
	if (e->fd < 0)
		return;
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, at_least(1), "the event counts until it is removed");
}

TEST_F(pending, at_exit)
{
	siginfo_t info = { 0 };
	pid_t pid;

	REQUIRE(tracepoint);
	if (is_compat_task())
		case_skip("needs a 64-bit build: syscall tracepoints leave out compat tasks");
	event_init_opts(&self->e, tracepoint_id("syscalls/sys_enter_exit_group"),
			PERF_TYPE_TRACEPOINT, "sys_enter_exit_group");
	make_sigtrap(&self->e);
	self->child = child_start();
	pid = self->child->pid;
	open_for_child(self, variant->opens_it_itself);
	child_finish(self->child);
	EXPECT_ERRNO(waitid(P_PID, pid, &info, WEXITED | WNOHANG), ECHILD,
		     "a task with a pending SIGTRAP exits");
	expect_overflow(&self->e);
}

static void exec_with_pending(FIXTURE_DATA(pending) * self, bool opens_it_itself, bool privileged)
{
	event_init_source(&self->e, &source_page_faults);
	make_sigtrap(&self->e);
	self->e.attr.exclude_user = 1;
	self->child = child_start();
	child_make_exec_fault(self->child);
	if (privileged)
		child_make_exec_privileged(self->child);
	open_for_child(self, opens_it_itself);
	child_exec(self->child);
	EXPECT_ERRNO(kill(self->child->pid, 0), 0, "a pending SIGTRAP spares the new program");
	expect_overflow(&self->e);
}

TEST_F(pending, at_exec)
{
	exec_with_pending(self, variant->opens_it_itself, false);
}

TEST_F(pending, at_a_privileged_exec)
{
	exec_with_pending(self, variant->opens_it_itself, true);
}

static atomic_uint traps;

static void count_trap(int signal)
{
	traps++;
}

/*
 * These run after a swap and before the switch, when the active context is already the next task's.
 * A kernel with ftrace refuses a kprobe on __switch_to() on some architectures.
 */
static void open_probe_in_switch(struct event *e, u64 offset)
{
	static const char *const functions[] = { "__switch_to", "fpsimd_thread_switch",
						 "switch_mm_irqs_off" };

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		e->attr.kprobe_func = (uintptr_t)functions[i];
		/* EILSEQ: the offset is inside an instruction. */
		for (e->attr.probe_offset = offset;
		     event_open(e) && errno == EILSEQ &&
		     e->attr.probe_offset < offset + MAX_INSTRUCTION_BYTES;)
			e->attr.probe_offset++;
		if (e->fd >= 0 || (errno != EINVAL && errno != ENOENT)) {
			ASSERT_OK(e->fd);
			return;
		}
	}
	case_skip("the kernel allows no kprobe in its context switch");
}

static void expect_sigtrap_in_swap(u64 offset)
{
	const struct sigaction action = { .sa_handler = count_trap, .sa_flags = SA_RESTART };
	struct child *thread;
	struct event e;

	event_init_source(&e, &source_kprobe);
	make_sigtrap(&e);
	e.attr.inherit = 1;
	e.attr.inherit_thread = 1;
	ASSERT_OK(sigaction(SIGTRAP, &action, NULL));
	open_probe_in_switch(&e, offset);
	thread = child_start_thread();
	for (int round = 0; round < ROUNDS; round++)
		child_work(thread, &source_kprobe, 0);
	ASSERT_OK(event_disable(&e));
	/* The thread takes its last signal. */
	child_work(thread, &source_kprobe, 0);
	ASSERT_OK(event_read(&e));
	if (!e.result.value)
		case_too_noisy("other tasks came between the threads, so no contexts were swapped");
	EXPECT_VALUE(traps, between(1, e.result.value),
		     "an overflow in a context swap sends SIGTRAP to the event's new task");
}

TEST(in_a_context_swap)
{
	source_use(&source_kprobe);
	if (ARCH_KPROBE_TRAP_IS_NMI && !pmu_file_exists("/sys/kernel/tracing/set_ftrace_filter"))
		case_skip("needs CONFIG_DYNAMIC_FTRACE, for a kprobe that is no NMI");
	expect_sigtrap_in_swap(0);
}

/* As the overflow of a hardware counter can be. */
TEST(as_an_nmi_in_a_context_swap)
{
	if (!ARCH_KPROBE_TRAP_IS_NMI)
		case_skip("a kprobe is an NMI only on x86");
	stop_optimizing_kprobes();
	expect_sigtrap_in_swap(ENTRY_BYTES);
}

TEST_HARNESS_MAIN
