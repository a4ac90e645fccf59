// SPDX-License-Identifier: GPL-2.0
/* An exclusive PMU refuses any event that could have to run together with another of its own. */
#include "lib/test.h"
#include "tests/common/tracer.h"

static void expect_open(const struct event *model, pid_t pid, int cpu, int error, const char *rule)
{
	struct event e = *model;

	EXPECT_ERRNO(event_open_with_options(&e, pid, cpu, -1), error, "%s", rule);
	event_close(&e);
}

static int other_cpu_of(const struct tracer *tracer)
{
	for_each_cpu_in(cpu, &tracer->pmu->cpus)
		if (cpu != target_cpu())
			return cpu;
	case_skip("needs an AUX PMU with two CPUs");
}

TEST(one_event_for_a_task)
{
	struct tracer tracer;
	struct event *e = &tracer.e;
	struct child *child;

	tracer_init_any(&tracer);
	/* First, or it would hold the descriptor open. */
	child = child_start();
	ASSERT_OK(event_open(e));
	expect_open(e, 0, -1, EBUSY, "a task has one event of an exclusive PMU");
	expect_open(e, 0, target_cpu(), EBUSY, "an event on any CPU excludes one on a given CPU");
	expect_open(e, child->pid, -1, 0, "each task may have its own");
	event_close(e);
	expect_open(e, 0, -1, 0, "close() frees the PMU");
}

TEST(one_event_for_a_task_on_each_cpu)
{
	struct tracer tracer;
	struct event *e = &tracer.e;

	tracer_init_any(&tracer);
	ASSERT_OK(event_open_with_options(e, 0, target_cpu(), -1));
	expect_open(e, 0, target_cpu(), EBUSY, "a task has one event on a CPU");
	expect_open(e, 0, -1, EBUSY, "an event on a given CPU excludes one on any CPU");
	expect_open(e, 0, other_cpu_of(&tracer), 0, "a task may have one on each CPU");
}

/* Only where no other user can have the PMU, since that would give EBUSY too. */
TEST(tasks_or_cpus)
{
	struct tracer tracer;
	struct event *e = &tracer.e;

	tracer_init_known(&tracer);
	ASSERT_OK(event_open(e));
	expect_open(e, -1, target_cpu(), EBUSY, "a task's event excludes a CPU-wide one");
	event_close(e);
	ASSERT_OK(event_open_with_cpu(e, target_cpu()));
	expect_open(e, 0, -1, EBUSY, "a CPU-wide event excludes a task's");
	expect_open(e, -1, target_cpu(), EBUSY, "a CPU has one event of an exclusive PMU");
	expect_open(e, -1, other_cpu_of(&tracer), 0, "each CPU may have its own");
	event_close(e);
	expect_open(e, 0, -1, 0, "a refused event does not keep the PMU");
}

TEST_HARNESS_MAIN
