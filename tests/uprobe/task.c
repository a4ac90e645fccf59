// SPDX-License-Identifier: GPL-2.0
/* A probed task runs as it would without its probes, and learns nothing of the kernel from them. */
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/source/trace.h"
#include "lib/test.h"

/* The trampoline's slot and one thread's, at x86's 128 bytes, which are the largest. */
#define USED_SLOT_BYTES 256
#define DEPTH 5

static sigjmp_buf escape;
static siginfo_t trap;

static void open_probe(struct event *e, const void *function, u64 config)
{
	event_init_source(e, &source_uprobe);
	e->attr.probe_offset = file_offset_of(function);
	e->attr.config = config;
	e->attr.disabled = 0;
	ASSERT_OK(event_open(e));
}

static void note_trap(int signal, siginfo_t *info, void *context)
{
	trap = *info;
	siglongjmp(escape, 1);
}

/* The kernel's own breakpoint instruction, at an address that has no probe. */
static void *copy_breakpoint(void)
{
	char *code = (char *)ASSERT_OK(
		mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

	memcpy(code, (const void *)probed_function, sizeof(int));
	__builtin___clear_cache(code, code + sizeof(int));
	if (mprotect(code, 1, PROT_READ | PROT_EXEC))
		case_skip("needs permission to execute anonymous memory");
	return code;
}

/* A debugger tells its breakpoints from kill() by si_code. */
TEST(keeps_its_own_breakpoints)
{
	struct sigaction action = { .sa_sigaction = note_trap, .sa_flags = SA_SIGINFO };
	void (*breakpoint)(void);
	struct event e;
	pid_t child;
	int status;

	open_probe(&e, probed_function, 0);
	breakpoint = copy_breakpoint();
	ASSERT_OK(sigaction(SIGTRAP, &action, NULL));
	if (!sigsetjmp(escape, 1))
		breakpoint();
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 0, "a breakpoint without a probe is no hit");
	if (!EXPECT_THAT(trap.si_code == SI_KERNEL || trap.si_code == TRAP_BRKPT,
			 "a breakpoint without a probe sends the SIGTRAP of a trap: si_code %d",
			 trap.si_code))
		return;

	child = ASSERT_OK(fork());
	if (!child) {
		prctl(PR_SET_DUMPABLE, 0);
		signal(SIGTRAP, SIG_IGN);
		breakpoint();
		_exit(0);
	}
	ASSERT_OK(waitpid(child, &status, 0));
	EXPECT_VALUE(WTERMSIG(status), SIGTRAP, "a breakpoint's SIGTRAP cannot be ignored");
}

static void expect_clean_page(void *unused)
{
	size_t size = getpagesize(), dirty = 0;
	struct event e, mappings;
	struct record record;
	struct ring ring;
	int pipes[2];
	char *copy;

	/* A return probe needs the page even where the kernel emulates the instruction. */
	open_probe(&e, probed_function, PROBE_RETURN);
	event_init_dummy_with(&mappings, &(struct perf_event_attr) { .mmap = 1 });
	ASSERT_OK(event_open(&mappings));
	ring_attach(&ring, &mappings, 1);
	source_work(&source_uprobe, 1);
	do
		ASSERT_RECORD(&ring, &record, MMAP, "the first hit maps [uprobes]");
	while (strcmp(record.name, "[uprobes]") != 0);
	EXPECT_VALUE(record.mmap.length, size, "[uprobes] is one page");

	/* Where it is execute-only, this gives EFAULT and no SIGSEGV, and nothing can leak. */
	ASSERT_OK(pipe(pipes));
	if (write(pipes[1], (void *)(uintptr_t)record.mmap.addr, size) < 0)
		return;
	copy = must(malloc(size));
	ASSERT_OK(read(pipes[0], copy, size));
	for (size_t i = USED_SLOT_BYTES; i < size; i++)
		dirty += !!copy[i];
	free(copy);
	EXPECT_VALUE(dirty, 0, "the unused bytes of [uprobes] are zero");
}

TEST(gets_a_clean_page)
{
	/* The source's own check may map the page here, but fork() does not copy it. */
	source_use(&source_uprobe);
	child_call(child_start(), expect_clean_page, NULL);
}

static long (*volatile call_nested)(int depth, long (*innermost)(void));

static __attribute__((noinline)) long nested(int depth, long (*innermost)(void))
{
	long result = depth > 1 ? call_nested(depth - 1, innermost) : innermost();

	/* No tail call. */
	asm volatile("" : "+r"(result));
	return result;
}

static void probe_nested_returns(struct event *e)
{
	need_time_for_rcu();
	call_nested = nested;
	open_probe(e, nested, PROBE_RETURN);
}

static long jump_out(void)
{
	siglongjmp(escape, 1);
}

static long fork_inside(void)
{
	return fork();
}

/* A return probe replaces the return address, and must put the right one back. */
TEST(returns_to_its_callers)
{
	struct event e;
	pid_t child;
	int status;

	probe_nested_returns(&e);
	if (!sigsetjmp(escape, 0))
		call_nested(DEPTH, jump_out);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 0, "longjmp() is no return");

	child = call_nested(DEPTH, fork_inside);
	if (!child)
		_exit(DEPTH);
	ASSERT_OK(waitpid(ASSERT_OK(child), &status, 0));
	EXPECT_VALUE(status, DEPTH << 8, "a child returns through its parent's return probes");
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, DEPTH, "each nested call returns once");
}

static long catch_a_jump(void)
{
	if (!sigsetjmp(escape, 0))
		call_nested(DEPTH, jump_out);
	return DEPTH;
}

/* The frames that longjmp() has left are still on the kernel's list when an outer one returns. */
TEST(returns_past_a_longjmp)
{
	struct event e;

	probe_nested_returns(&e);
	EXPECT_VALUE(call_nested(2, catch_a_jump), DEPTH, "a caller returns after a longjmp()");
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 2, "only the frames above the setjmp() return");
}

static pid_t vforked;

/* The child's return destroys the frames that it shares, so the parent jumps over them. */
static long vfork_inside(void)
{
	/* NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-*fork) */
	vforked = vfork();
	if (vforked)
		siglongjmp(escape, 1);
	return 0;
	/* NOLINTEND(bugprone-unsafe-functions,clang-analyzer-*fork) */
}

TEST(returns_in_a_child_of_vfork)
{
	struct event e;
	int status;

	probe_nested_returns(&e);
	if (!sigsetjmp(escape, 0))
		syscall(SYS_exit, DEPTH + call_nested(DEPTH, vfork_inside));
	ASSERT_OK(waitpid(ASSERT_OK(vforked), &status, 0));
	EXPECT_VALUE(status, DEPTH << 8, "a child of vfork() returns through the return probes");
}

TEST_HARNESS_MAIN
