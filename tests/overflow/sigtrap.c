// SPDX-License-Identifier: GPL-2.0
/*
 * With attr.sigtrap, an overflow sends a synchronous SIGTRAP to the task that caused it, with
 * si_perf_type and si_perf_data.
 */
#include <linux/sched.h>
#include <signal.h>
#include <sys/syscall.h>

#include "tests/common/overflow.h"

#define TRAP_PERF_CODE 6
#define TRAP_FLAG_ASYNC 1
#define DATA (~0x5eed1234UL)

/* si_addr and the si_perf_* fields, which libc does not declare. */
struct perf_trap {
	void *addr;
	unsigned long data;
	uint32_t type, flags;
};

static struct event e;
static volatile struct {
	int count, code;
	pid_t tid;
	struct perf_trap details;
} trap;

/* Disables the event, or an arm64 watchpoint would trap forever on the same instruction. */
static void sigtrap_handler(int signal, siginfo_t *info, void *context)
{
	struct perf_trap details;

	event_disable(&e);
	memcpy(&details, &info->si_addr, sizeof(details));
	/* An hrtimer or an emulated counter can overflow again before this handler runs. */
	if (details.flags == TRAP_FLAG_ASYNC &&
	    (source_is_clock(source_of(&e)) || source_is_hardware(source_of(&e))))
		return;
	trap.details = details;
	trap.code = info->si_code;
	trap.tid = gettid();
	trap.count++;
}

static void init_sigtrap_event(const struct source *source)
{
	const struct sigaction action = { .sa_sigaction = sigtrap_handler,
					  .sa_flags = SA_SIGINFO | SA_RESTART };

	ASSERT_OK(sigaction(SIGTRAP, &action, NULL));
	event_init_sampler(&e, source, PERF_SAMPLE_ADDR);
	e.attr.sigtrap = 1;
	e.attr.remove_on_exec = 1;
	e.attr.sig_data = DATA;
}

static void work_until_trap(void *unused)
{
	/* SIGTRAP may already have arrived, right after the event was enabled. */
	static int expected;

	expected++;
	for (int periods = 0; periods < MAX_OVERFLOW_TRIES && trap.count < expected; periods++)
		work_events(source_of(&e), e.attr.sample_period);
	EXPECT_VALUE(trap.count, expected, "an overflow sends one SIGTRAP");
	EXPECT_VALUE(trap.tid, gettid(), "SIGTRAP goes to the overflowing task");
	EXPECT_VALUE(trap.code, TRAP_PERF_CODE, "si_code is TRAP_PERF");
	EXPECT_VALUE(trap.details.type, e.attr.type, "si_perf_type is attr.type");
	EXPECT_VALUE(trap.details.data, e.attr.sig_data, "si_perf_data is attr.sig_data");
	EXPECT_VALUE(trap.details.flags, 0, "an unblocked SIGTRAP has no TRAP_PERF_FLAG_ASYNC");
}

OVERFLOW_FIXTURE(sigtrap, OVERFLOW_SOURCES);

TEST_F(sigtrap, each_time)
{
	struct ring ring;

	init_sigtrap_event(variant->source);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	for (int round = 0; round < 3; round++) {
		ASSERT_OK(event_enable(&e));
		work_until_trap(NULL);
		EXPECT_THAT(count_records(&ring, PERF_RECORD_SAMPLE),
			    "a sigtrap overflow also writes a sample");
	}
	if (variant->source == &source_watchpoint)
		EXPECT_VALUE((uintptr_t)trap.details.addr, e.attr.bp_addr,
			     "si_addr is attr.bp_addr");
}

static void trap_in_threads(bool swap_contexts)
{
	struct child *threads[2];

	init_sigtrap_event(&source_page_faults);
	e.attr.sample_period = 32;
	e.attr.inherit = 1;
	e.attr.inherit_thread = 1;
	ASSERT_OK(event_open(&e));
	if (!swap_contexts)
		prevent_context_swap();
	for (int i = 0; i < 2; i++)
		threads[i] = child_start_thread();
	for (int i = 0; i < 4; i++) {
		ASSERT_OK(event_enable(&e));
		child_call(threads[i % 2], work_until_trap, NULL);
	}
}

TEST(in_each_thread)
{
	trap_in_threads(true);
}

TEST(in_each_thread_without_context_swap)
{
	trap_in_threads(false);
}

TEST(of_a_context_switch)
{
	REQUIRE(kernel_counting);
	init_sigtrap_event(&source_page_faults);
	e.attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	e.attr.exclude_kernel = 0;
	e.attr.sample_period = 1;
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	leave_cpu();
	/* Preemption before the handler runs causes a second SIGTRAP. */
	EXPECT_VALUE(trap.count, between(1, 2),
		     "an overflow at sched-out sends SIGTRAP when the task resumes");
}

TEST(spares_a_new_program)
{
	struct child *child;

	REQUIRE(kernel_counting);
	init_sigtrap_event(&source_page_faults);
	e.attr.exclude_kernel = 0;
	e.attr.exclude_user = 1;
	e.attr.sample_period = 1;
	child = child_start();
	child_make_exec_fault(child);
	if (event_open_with_pid(&e, child->pid) && errno == EACCES && geteuid())
		case_skip("needs permission to ptrace a child: lower kernel.yama.ptrace_scope");
	ASSERT_OK(event_enable(&e));
	child_exec(child);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, at_least(1),
		      "an overflow during exec does not kill the new program");
}

TEST(while_blocked)
{
	sigset_t set;

	init_sigtrap_event(&source_page_faults);
	sigemptyset(&set);
	sigaddset(&set, SIGTRAP);
	ASSERT_OK(sigprocmask(SIG_BLOCK, &set, NULL));
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	work_touch_pages(2 * e.attr.sample_period);
	ASSERT_OK(event_disable(&e));
	EXPECT_VALUE(trap.count, 0, "a blocked SIGTRAP is not delivered");
	ASSERT_OK(sigprocmask(SIG_UNBLOCK, &set, NULL));
	EXPECT_VALUE(trap.count, 1, "a pending SIGTRAP is delivered once unblocked");
	EXPECT_VALUE(trap.details.flags, TRAP_FLAG_ASYNC,
		     "a blocked SIGTRAP has TRAP_PERF_FLAG_ASYNC");
}

TEST(data_can_be_changed)
{
	struct child *thread;

	init_sigtrap_event(&source_watchpoint);
	e.attr.inherit = 1;
	e.attr.inherit_thread = 1;
	ASSERT_OK(event_open(&e));
	prevent_context_swap();
	thread = child_start_thread();
	e.attr.disabled = 0;
	e.attr.sample_max_stack = 0;
	for (int i = 0; i < 2; i++) {
		e.attr.sig_data++;
		ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, (uintptr_t)&e.attr));
		if (i)
			child_call(thread, work_until_trap, NULL);
		else
			work_until_trap(NULL);
	}
}

TEST(spares_a_child_without_handlers)
{
	struct clone_args args = { .flags = CLONE_CLEAR_SIGHAND, .exit_signal = SIGCHLD };
	int child, status;

	init_sigtrap_event(&source_page_faults);
	e.attr.sample_period = 1000;
	e.attr.inherit = 1;
	e.attr.disabled = 0;
	ASSERT_OK(event_open(&e));
	child = syscall(SYS_clone3, &args, sizeof(args));
	if (child < 0 && (errno == ENOSYS || errno == EPERM))
		case_skip("needs clone3(), which a seccomp filter may block");
	if (!ASSERT_OK(child)) {
		work_touch_pages(e.attr.sample_period);
		_exit(0);
	}
	ASSERT_OK(waitpid(child, &status, 0));
	EXPECT_VALUE(status, 0, "a CLONE_CLEAR_SIGHAND child does not inherit a sigtrap event");
}

TEST(has_the_address_of_a_fault)
{
	init_sigtrap_event(&source_page_faults);
	e.attr.sample_period = 1;
	ASSERT_OK(event_open(&e));
	for (int round = 1; round <= 2; round++) {
		char *address = fresh_page() + round;

		sample_load(&e, address, 0);
		EXPECT_VALUE((uintptr_t)trap.details.addr, (uintptr_t)address,
			     "si_addr is the sample's addr");
	}
}

TEST_HARNESS_MAIN
