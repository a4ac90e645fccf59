// SPDX-License-Identifier: GPL-2.0
/*
 * Breakpoint slot accounting: an open succeeds if and only if, on each CPU that it covers, the
 * CPU-wide breakpoints plus those of each task that it covers leave a slot free.
 */
#include "lib/test.h"
#include "tests/common/hotplug.h"

#define TASKS 3
#define STEPS 250
#define MAX_OPEN 64

/* Task 0 means CPU-wide (pid -1), and CPU 0 means any CPU (cpu -1). */
struct target {
	unsigned int task, cpu;
};

struct state {
	struct event events[MAX_OPEN];
	struct target targets[MAX_OPEN];
	unsigned int count;
	unsigned short seed[3];
};

static unsigned int used(const struct state *state, unsigned int task, unsigned int cpu)
{
	unsigned int sum = 0;

	for (const struct target *p = state->targets; p < state->targets + state->count; p++)
		sum += p->task == task && (!p->cpu || p->cpu == cpu);
	return sum;
}

static bool has_free_slot(const struct state *state, struct target target, unsigned int cpus,
			  unsigned int slots)
{
	for (unsigned int cpu = 1; cpu <= cpus; cpu++)
		for (unsigned int task = 1; task < TASKS; task++)
			if ((!target.cpu || target.cpu == cpu) &&
			    (!target.task || target.task == task) &&
			    used(state, 0, cpu) + used(state, task, cpu) >= slots)
				return false;
	return true;
}

static void close_one(struct state *state)
{
	unsigned int victim = seeded_below(state->seed, state->count--);

	event_close(&state->events[victim]);
	state->events[victim] = state->events[state->count];
	state->targets[victim] = state->targets[state->count];
}

static void open_and_close_at_random(bool cpu_wide)
{
	unsigned int slots = source_capacity(&source_watchpoint);
	int cpus[] = { -1, target_cpu(), target_has_other_cpu() ? target_other_cpu() : -1 };
	unsigned int cpu_count = 1 + target_has_other_cpu();
	pid_t tasks[TASKS] = { -1, 0, child_start()->pid };
	static struct state state = { .seed = { 1 } };

	for (int step = 0; step < STEPS && !case_record->failures; step++) {
		struct target target = { seeded_below(state.seed, TASKS),
					 seeded_below(state.seed, 1 + cpu_count) };
		struct event *e = &state.events[state.count];
		int opened;

		if (!target.task && (!target.cpu || !cpu_wide))
			continue;
		event_init_source(e, &source_watchpoint);
		opened = event_open_with_options(e, tasks[target.task], cpus[target.cpu], -1);
		if (!has_free_slot(&state, target, cpu_count, slots)) {
			EXPECT_ERRNO(opened, ENOSPC, "step %d: an open fails if no slot is free",
				     step);
			for (int closes = seeded_below(state.seed, 4); closes && state.count;
			     closes--)
				close_one(&state);
			continue;
		}
		EXPECT_ERRNO(opened, 0, "step %d: an open succeeds if a slot is free", step);
		state.targets[state.count++] = target;
		if (state.count == MAX_OPEN)
			close_one(&state);
	}
}

TEST(of_tasks)
{
	open_and_close_at_random(false);
}

TEST(of_tasks_and_cpus)
{
	source_need_cpu_wide(&source_watchpoint);
	open_and_close_at_random(true);
}

/* Returns how many opened. */
static unsigned int open_up_to(struct event *events, unsigned int max, pid_t task, int cpu)
{
	for (unsigned int i = 0; i < max; i++) {
		event_init_source(&events[i], &source_watchpoint);
		if (event_open_with_options(&events[i], task, cpu, -1))
			return i;
	}
	return max;
}

TEST(of_a_cpu_beside_a_task)
{
	unsigned int slots = source_capacity(&source_watchpoint);
	struct event events[2 * MAX_COUNTERS];

	source_need_cpu_wide(&source_watchpoint);
	for (int combination = 0; combination < 4; combination++) {
		const pid_t tasks[] = { -1, 0 };
		const int cpus[] = { target_cpu(), combination / 2 ? target_cpu() : -1 };
		int first = combination % 2;

		for (unsigned int used = 1; used <= slots; used++) {
			unsigned int count = open_up_to(events, used, tasks[first], cpus[first]);

			count += open_up_to(events + count, slots, tasks[!first], cpus[!first]);
			EXPECT_VALUE(
				count, slots,
				"CPU-wide and per-task events share the slots (%u taken first)",
				used);
			while (count)
				event_close(&events[--count]);
		}
	}
}

TEST(of_inherited_events)
{
	unsigned int slots = source_capacity(&source_watchpoint);
	struct event inherited, events[MAX_COUNTERS];
	struct child *child;

	event_init_source(&inherited, &source_watchpoint);
	inherited.attr.inherit = 1;
	ASSERT_OK(event_open(&inherited));
	prevent_context_swap();
	/* A process would hold the descriptor too. */
	child = child_start_thread();
	EXPECT_VALUE(open_up_to(events, slots, 0, -1), slots - 1,
		     "a child's event takes no slot of its parent");
	EXPECT_VALUE(open_up_to(events, slots, child->pid, -1), slots - 1,
		     "an inherited event takes a slot of its task");
	event_close(&inherited);
	EXPECT_VALUE(open_up_to(events, slots, child->pid, -1), 1,
		     "closing an event frees its children's slots");
}

TEST(of_a_task_that_has_exited)
{
	unsigned int slots = source_capacity(&source_watchpoint);
	struct event events[MAX_COUNTERS + 1];

	source_need_cpu_wide(&source_watchpoint);
	for (int bound = 0; bound < 2; bound++) {
		struct child *child = child_start();
		unsigned int count =
			open_up_to(events, slots, child->pid, bound ? target_cpu() : -1);

		child_finish(child);
		while (count)
			event_close(&events[--count]);
		count = open_up_to(events, slots + 1, -1, target_cpu());
		EXPECT_VALUE(count, slots, "the slots of a task that has exited come back");
		while (count)
			event_close(&events[--count]);
	}
}

/* That CPU may come back, and would then have too many breakpoints. */
TEST(of_an_offline_cpu)
{
	unsigned int slots = source_capacity(&source_watchpoint);
	struct event events[MAX_COUNTERS + 1];
	int spare = cpu_make_spare();

	EXPECT_VALUE(open_up_to(events, slots, 0, spare), slots, "a task can fill a CPU's slots");
	cpu_take_offline(spare);
	EXPECT_VALUE(open_up_to(&events[slots], 1, 0, -1), 0,
		     "a breakpoint for any CPU needs a slot on an offline CPU too");
}

TEST_HARNESS_MAIN
