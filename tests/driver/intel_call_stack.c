// SPDX-License-Identifier: GPL-2.0
/* The LBR's call stack belongs to its task, so the driver saves and restores each entry. */
#include <sched.h>
#include <sys/syscall.h>

#include "lib/test.h"
#include "tests/common/caps.h"
#include "tests/common/intel_lbr.h"
#include "tests/common/x86.h"

#define DEPTH 6
/* More than any LBR has entries. */
#define DEEP (8 * sizeof(long) - 1)
#define ROUNDS 8
/* A prime that is less than the NOPs at the bottom, so that each descent has a sample there. */
#define PERIOD 15013
/* Two paths that differ at each depth. */
#define PATH 0x0d
#define OTHER_PATH (~PATH & ((1 << DEPTH) - 1))

struct system_call {
	unsigned long number, arguments[3];
};

#ifdef __x86_64__
/*
 * Calls itself for each bit of @path below the highest: indirectly for a 1. At the bottom it makes
 * the system call, and then takes no branch for more than a PERIOD.
 */
void descend(unsigned long path, const struct system_call *call);
extern const char direct_call[], indirect_call[], bottom[], bottom_end[];

asm(".pushsection .text\n"
    "descend: cmp $1, %rdi; je 2f\n"
    "    shr %rdi; jc 1f\n"
    "direct_call: call descend\n"
    "    ret\n"
    "1:  lea descend(%rip), %rax\n"
    "indirect_call: call *%rax\n"
    "    ret\n"
    "2:  mov (%rsi), %rax; mov 8(%rsi), %rdi; mov 24(%rsi), %rdx; mov 16(%rsi), %rsi\n"
    "    syscall\n"
    "bottom: .fill 20000, 1, 0x90\n"
    "bottom_end: ret\n"
    ".popsection");
#else
static const char direct_call[1], indirect_call[1], bottom[1], bottom_end[1];

static void descend(unsigned long path, const struct system_call *call)
{
	case_skip("needs a 64-bit program");
}
#endif

static const struct system_call yield = { SYS_sched_yield };

FIXTURE(call_stack)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(call_stack)
{
	struct event *e = &self->e;

	need_lbr();
	event_init_sampler(e, &source_instructions,
			   PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_BRANCH_STACK);
	e->attr.sample_period = PERIOD;
	e->attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK;
	if (event_open(e) && errno == EOPNOTSUPP && !core_is(INTEL_CORES))
		case_skip("needs the LBR's call stack mode");
	event_close(e);
}

FIXTURE_TEARDOWN(call_stack)
{
}

static void start(struct event *e, struct ring *ring, int cpu)
{
	ASSERT_OK(event_open_with_options(e, 0, cpu, -1));
	ring_attach(ring, e, 2 * RING_BYTES);
	ASSERT_OK(event_enable(e));
}

static bool is_at_the_bottom(const struct record *record)
{
	return record->sample.ip >= (uintptr_t)bottom && record->sample.ip < (uintptr_t)bottom_end;
}

/* Checks the samples from the bottom, and counts them. A child has taken the OTHER_PATH. */
static unsigned int expect_path(struct ring *ring, unsigned long own_path)
{
	unsigned int samples = 0;
	struct record record;

	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		size_t count;
		const struct perf_branch_entry *entries = entries_of(&record, &count);
		unsigned long path =
			record.origin.pid == (unsigned int)getpid() ? own_path : OTHER_PATH;

		if (!is_at_the_bottom(&record))
			continue;
		if (!EXPECT_VALUE(count, at_least(DEPTH), "the stack has each call"))
			case_stop();
		for (int i = 0; i < DEPTH; i++) {
			const char *call =
				path >> (DEPTH - 1 - i) & 1 ? indirect_call : direct_call;

			if (!EXPECT_VALUE(entries[i].from, (uintptr_t)call,
					  "entry %d is the task's own call", i) ||
			    !EXPECT_VALUE(entries[i].to, (uintptr_t)descend,
					  "a call has its target"))
				case_stop();
		}
		samples++;
	}
	return samples;
}

/* Takes another path each time, so that no stale stack passes. */
static void expect_each_descent(struct ring *ring, const struct system_call calls[2])
{
	unsigned int samples = 0;

	for (int round = 0; round < ROUNDS; round++) {
		unsigned long path = (PATH * (round + 1UL)) % (1 << DEPTH);

		descend(1 << DEPTH | path, &calls[round % 2]);
		samples += expect_path(ring, path);
	}
	EXPECT_VALUE(samples, at_least(2), "the descents have samples");
}

static void expect_descents_with_sleeps(struct ring *ring)
{
	struct timespec time = timespec_from_ns(100 * USEC);
	struct system_call sleep = { SYS_nanosleep, { (uintptr_t)&time } };

	expect_each_descent(ring, (struct system_call[]) { sleep, sleep });
}

TEST_F(call_stack, survives_a_sleep)
{
	start(&self->e, &self->ring, -1);
	expect_descents_with_sleeps(&self->ring);
}

/* The CPU that it returns to still has an older stack of the same task. */
TEST_F(call_stack, follows_its_task_to_another_cpu)
{
	const int cpus[2] = { target_other_cpu(), target_cpu() };
	size_t size = CPU_ALLOC_SIZE(MAX(cpus[0], cpus[1]) + 1);
	struct system_call moves[2];

	for (int i = 0; i < 2; i++) {
		cpu_set_t *set = must(calloc(1, size));

		CPU_SET_S(cpus[i], size, set);
		moves[i] =
			(struct system_call) { SYS_sched_setaffinity, { 0, size, (uintptr_t)set } };
	}
	start(&self->e, &self->ring, -1);
	expect_each_descent(&self->ring, moves);
}

static void descend_the_other_path(void *e)
{
	if (e)
		open_enabled(e);
	for (int round = 0; round < ROUNDS; round++)
		descend(1 << DEPTH | OTHER_PATH, &yield);
}

static void expect_descents_beside(struct ring *ring, struct child *child)
{
	child_begin_call(child, descend_the_other_path, NULL);
	expect_each_descent(ring, (struct system_call[]) { yield, yield });
	child_end_call(child);
}

TEST_F(call_stack, survives_another_tasks)
{
	struct child *child = child_start();

	start(&self->e, &self->ring, -1);
	child_begin_call(child, descend_the_other_path, &self->e);
	expect_each_descent(&self->ring, (struct system_call[]) { yield, yield });
	child_end_call(child);
}

/* A switch between a task and its child swaps their contexts, but must not swap their stacks. */
TEST_F(call_stack, stays_with_its_task_in_a_context_swap)
{
	self->e.attr.inherit = 1;
	start(&self->e, &self->ring, target_cpu());
	expect_descents_beside(&self->ring, child_start());
}

TEST_F(call_stack, is_saved_for_an_inherited_event)
{
	prevent_context_swap();
	self->e.attr.inherit = 1;
	start(&self->e, &self->ring, target_cpu());
	expect_descents_beside(&self->ring, child_start());
}

/* To add an event, the kernel takes the task's others off the PMU and puts them back. */
TEST_F(call_stack, survives_another_events_start_and_stop)
{
	struct system_call calls[2];
	struct event other = self->e;

	source_need_events(&source_instructions, 2);
	other.attr.sample_period = SEC;
	start(&self->e, &self->ring, -1);
	ASSERT_OK(event_open(&other));
	calls[0] = (struct system_call) { SYS_ioctl, { other.fd, PERF_EVENT_IOC_ENABLE } };
	calls[1] = (struct system_call) { SYS_ioctl, { other.fd, PERF_EVENT_IOC_DISABLE } };
	expect_each_descent(&self->ring, calls);
}

TEST_F(call_stack, is_saved_until_its_last_event_goes)
{
	struct child *child = child_start();
	struct event other = self->e;

	source_need_events(&source_instructions, 2);
	other.attr.sample_period = SEC;
	self->e.attr.pinned = 1;
	start(&self->e, &self->ring, -1);
	open_enabled(&other);
	event_close(&other);
	child_begin_call(child, fill_the_stack_and_yield, (void *)PERF_SAMPLE_BRANCH_ANY);
	expect_each_descent(&self->ring, (struct system_call[]) { yield, yield });
	child_end_call(child);
}

static void start_cpu_wide(struct event *e, struct ring *ring)
{
	open_cpu_wide_sampler(e, ring);
	ASSERT_OK(event_enable(e));
}

/* A task gets room for its stack when the first such event opens, or else when it is forked. */
TEST_F(call_stack, cpu_wide_has_each_tasks_own)
{
	struct child *older = child_start();

	start_cpu_wide(&self->e, &self->ring);
	expect_descents_with_sleeps(&self->ring);
	expect_descents_beside(&self->ring, older);
	expect_descents_beside(&self->ring, child_start());
}

TEST_F(call_stack, cpu_wide_outlasts_other_events)
{
	struct event other = self->e;

	source_need_events(&source_instructions, 2);
	other.attr.sample_period = SEC;
	start_cpu_wide(&self->e, &self->ring);
	open_enabled(&other);
	event_close(&other);
	ASSERT_OK(event_open_with_cpu(&other, target_cpu()));
	event_close(&other);
	expect_descents_with_sleeps(&self->ring);
}

TEST_F(call_stack, outlasts_a_cpu_wide_event)
{
	struct event other = self->e;
	struct ring ring;

	source_need_events(&source_instructions, 2);
	other.attr.sample_period = SEC;
	start_cpu_wide(&other, &ring);
	start(&self->e, &self->ring, -1);
	ring_unmap(&ring);
	event_close(&other);
	expect_descents_with_sleeps(&self->ring);
}

/* The most calls that a sample from the bottom has. */
static size_t deepest_stack(struct ring *ring, const struct system_call *call)
{
	size_t deepest = 0, count;
	struct record record;

	for (int round = 0; round < ROUNDS; round++) {
		descend(1UL << DEEP, call);
		while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
			const struct perf_branch_entry *entries = entries_of(&record, &count);
			size_t calls = 0;

			while (calls < count && entries[calls].from == (uintptr_t)direct_call)
				calls++;
			if (is_at_the_bottom(&record))
				deepest = MAX(deepest, calls);
		}
	}
	return deepest;
}

TEST_F(call_stack, keeps_its_depth_across_a_switch)
{
	struct child *child = child_start();
	long depth = need_lbr();
	size_t unswitched;

	start(&self->e, &self->ring, -1);
	unswitched = deepest_stack(&self->ring, &(struct system_call) { SYS_getppid });
	EXPECT_VALUE(unswitched, between(depth / 2 + 1, depth), "a deep stack fills the LBR");
	child_begin_call(child, fill_the_stack_and_yield, (void *)PERF_SAMPLE_BRANCH_ANY);
	EXPECT_VALUE(deepest_stack(&self->ring, &yield), unswitched,
		     "a switch saves and restores each entry");
	child_end_call(child);
}

/* A new event's stack is shallow, and the other task has filled the entries below it. */
TEST_F(call_stack, has_no_other_tasks_calls_below_its_own)
{
	struct child *child = child_start();

	child_begin_call(child, fill_the_stack_and_yield, (void *)PERF_SAMPLE_BRANCH_ANY);
	for (int round = 0; round < ROUNDS; round++) {
		start(&self->e, &self->ring, -1);
		descend(2, &yield);
		EXPECT_VALUE(count_entries(&self->ring, is_in_loop), 0,
			     "a restore clears the entries that it does not write");
		ring_unmap(&self->ring);
		event_close(&self->e);
	}
	child_end_call(child);
}

TEST_HARNESS_MAIN
