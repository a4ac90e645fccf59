// SPDX-License-Identifier: GPL-2.0
#include "lib/arch/steps.h"
#include "lib/base/clock.h"
#include "lib/check/expect.h"
#include "lib/source/activity.h"
#include "lib/source/workload.h"

/* Far enough apart that a prefetcher does not fetch one with another. */
#define LINES 64
#define LINE_DISTANCE 1088
/* RAPL and POWER's IMC update their counters only every millisecond or few. */
#define MOVE_NS (10 * MSEC)

/* Within one page, as work_loop() is. A watchpoint can count the accesses to watched_word(). */
#define STEP_LOOP(name, step)                                                    \
	static __attribute__((noinline, aligned(256))) void name(u64 iterations) \
	{                                                                        \
		volatile unsigned int *word = watched_word();                    \
		ARCH_STEP_LOOP(step, iterations, word);                          \
	}

STEP_LOOP(work_branches, STEP_BRANCH)
STEP_LOOP(work_loads, STEP_LOAD)
STEP_LOOP(work_stores, STEP_STORE)

static void work_mispredicts(u64 iterations)
{
	static unsigned int random = 1;

	while (iterations--) {
		random = random * 1664525 + 1013904223;
		if (random >> 31)
			asm volatile("nop");
	}
}

static void work_misses(u64 iterations)
{
	static volatile char lines[LINES][LINE_DISTANCE];

	while (iterations--) {
		arch_flush_line(lines[(iterations + LINES / 2) % LINES]);
		lines[iterations % LINES][0]++;
	}
}

static void work_syscalls(u64 iterations)
{
	while (iterations--)
		getppid();
}

static void work_sleeps(u64 iterations)
{
	while (iterations--)
		leave_cpu();
}

const char *const quantity_names[QUANTITIES] = {
	"instructions", "branches", "loads", "stores", "page faults", "context switches", "time",
};

const struct activity activities[ACTIVITIES] = {
	{ "adds", work_loop, 200, { LOOP_INSTRUCTIONS, 1 } },
	{ "branches", work_branches, 2000, { STEP_LOOP_INSTRUCTIONS, LOOP_STEPS + 1 } },
	{ "loads", work_loads, 2000, { STEP_LOOP_INSTRUCTIONS, 1, [OF_LOADS] = LOOP_STEPS } },
	{ "stores", work_stores, 2000, { STEP_LOOP_INSTRUCTIONS, 1, [OF_STORES] = LOOP_STEPS } },
	{ "mispredicts", work_mispredicts, 1000 },
	{ "misses", work_misses, 4 * LINES },
	{ "syscalls", work_syscalls, 32 },
	{ "faults", work_touch_pages, 16, { [OF_FAULTS] = 1 } },
	{ "sleeps", work_sleeps, 2, { [OF_SWITCHES] = 1 } },
};

bool event_moves(const struct event *model)
{
	struct event e = *model;

	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, model->pid, model->cpu, -1));
	e.result.value = 0;
	for (int i = 0; i <= ACTIVITIES && !e.result.value; i++) {
		if (i < ACTIVITIES)
			activities[i].work(activities[i].iterations);
		else if (e.pid == -1)
			work_sleep(MOVE_NS);
		ASSERT_OK(event_read(&e));
	}
	event_close(&e);
	return e.result.value;
}
