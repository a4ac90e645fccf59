// SPDX-License-Identifier: GPL-2.0
/*
 * A cgroup event counts, and accrues time_enabled, only while a task of that cgroup or of a
 * descendant runs on its CPU.
 */
#include "lib/fixture/cgroup.h"
#include "lib/require/privilege.h"
#include "lib/test.h"

#define DEPTH 14
#define SPIN (300 * USEC)

FIXTURE(cgroup)
{
	struct cgroup outer, inner, other;
	struct child *member, *descendant, *non_member;
};

FIXTURE_SOURCES(cgroup, DISCRETE_SOURCES);

static void await_sleep(FIXTURE_DATA(cgroup) * self)
{
	child_await_sleep(self->member);
	child_await_sleep(self->descendant);
}

FIXTURE_SETUP(cgroup)
{
	REQUIRE(cgroup);
	source_need_events(variant->source, 3);
	cgroup_make(&self->outer, NULL, "outer");
	cgroup_make(&self->inner, &self->outer, "inner");
	cgroup_make(&self->other, NULL, "other");
	self->member = child_start();
	self->descendant = child_start();
	self->non_member = child_start();
	cgroup_enter(&self->outer, self->member->pid);
	cgroup_enter(&self->inner, self->descendant->pid);
	cgroup_enter(&self->other, self->non_member->pid);
	await_sleep(self);
}

FIXTURE_TEARDOWN(cgroup)
{
}

static int open_on(struct event *e, const struct cgroup *cgroup, int group_fd)
{
	return event_open_in_cgroup(e, cgroup, target_cpu(), group_fd);
}

TEST_F(cgroup, counts_its_tasks)
{
	const struct source *source = variant->source;
	struct event events[3], *outer = &events[0], *inner = &events[1], *sibling = &events[2];
	struct event_result mark;

	for (int i = 0; i < 3; i++) {
		event_init_source(&events[i], source);
		events[i].attr.disabled = 0;
	}
	inner->attr.pinned = 1;
	ASSERT_OK(open_on(outer, &self->outer, -1));
	EXPECT_ERRNO(open_on(sibling, &self->inner, outer->fd), EINVAL,
		     "all events of a group must have the same cgroup");
	ASSERT_OK(open_on(sibling, &self->outer, outer->fd));
	ASSERT_OK(open_on(inner, &self->inner, -1));
	source_work(source, 1);
	child_work(self->non_member, source, 1);
	read_each(events, 3);
	EXPECT_FROZEN(outer, ZERO_RESULT, "a cgroup event ignores tasks outside the cgroup");

	overhead_restart();
	child_work(self->member, source, 1);
	child_work(self->descendant, source, 2);
	child_spin(self->member, SPIN);
	child_spin(self->descendant, SPIN);
	await_sleep(self);
	read_each(events, 3);
	EXPECT_NOISY_COUNT(outer, 3, "a cgroup event counts descendant cgroups");
	EXPECT_NOISY_COUNT(inner, 2, "a cgroup event does not count the parent cgroup");
	EXPECT_NOISY_SAME(sibling, outer, "a cgroup event's sibling counts with its leader");
	EXPECT_NOISY(outer, outer->result.enabled, time_bound(2 * SPIN),
		     "time_enabled is the run time of the cgroup's tasks");
	EXPECT_RESULT(inner, enabled, between(SPIN, outer->result.enabled - SPIN),
		      "time_enabled is the run time of the cgroup's tasks");
	EXPECT_RESULT(outer, running, outer->result.enabled,
		      "a cgroup event's time_running equals time_enabled");

	mark = outer->result;
	child_work(self->non_member, source, 1);
	child_spin(self->non_member, SPIN);
	ASSERT_OK(event_read(outer));
	EXPECT_FROZEN(outer, mark, "a cgroup event stops when its tasks are switched out");
}

TEST_F(cgroup, follows_a_task_that_moves)
{
	struct event_result mark;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.disabled = 0;
	ASSERT_OK(open_on(&e, &self->outer, -1));
	overhead_restart();
	cgroup_enter(&self->inner, 0);
	source_work(variant->source, 1);
	work_spin(SPIN);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "a task moved into a descendant cgroup is counted immediately");
	EXPECT_NOISY(&e, e.result.enabled, time_bound(SPIN),
		     "read() updates an active cgroup event's time_enabled");

	cgroup_enter(&self->other, 0);
	mark = read_mark(&e);
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_FROZEN(&e, mark, "a task moved out of the cgroup is no longer counted");

	cgroup_enter(&self->outer, 0);
	source_work(variant->source, 2);
	work_spin(SPIN);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, e.result.value - mark.value, count_bound(source_of(&e), 2),
		     "a task moved into the cgroup is counted immediately");
	EXPECT_RESULT(&e, enabled, between(mark.enabled + SPIN, mark.enabled + elapsed_ns()),
		      "time_enabled resumes from its previous value");
}

TEST_F(cgroup, one_event_comes_and_goes)
{
	struct event long_lived, short_lived;
	struct event_result mark;

	event_init_source(&long_lived, variant->source);
	long_lived.attr.disabled = 0;
	short_lived = long_lived;
	ASSERT_OK(open_on(&long_lived, &self->other, -1));
	cgroup_enter(&self->outer, 0);
	overhead_restart();
	ASSERT_OK(open_on(&short_lived, &self->outer, -1));
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(&short_lived));
	ASSERT_OK(event_read(&short_lived));
	EXPECT_NOISY_COUNT(&short_lived, 1,
			   "an event opened from inside its cgroup counts immediately");
	for (int closed = 0; closed <= 1; closed++) {
		if (closed)
			event_close(&short_lived);
		mark = read_mark(&long_lived);
		child_work(self->non_member, variant->source, 1);
		source_work(variant->source, 2);
		ASSERT_OK(event_read(&long_lived));
		EXPECT_NOISY(&long_lived, long_lived.result.value - mark.value,
			     count_bound(source_of(&long_lived), 1),
			     "disabling or closing a cgroup event does not affect another");
	}
}

TEST(enabled_inside_its_cgroup)
{
	struct cgroup cgroup;
	struct event e;

	REQUIRE(cgroup);
	event_init_source(&e, &source_page_faults);
	cgroup_make(&cgroup, NULL, "own");
	cgroup_enter(&cgroup, 0);
	ASSERT_OK(open_on(&e, &cgroup, -1));
	ASSERT_OK(event_enable(&e));
	source_work(&source_page_faults, 1);
	work_spin(SPIN);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "an event enabled from inside its cgroup counts immediately");
	/* A cgroup's clock that was not started stays at 0, or jumps to the uptime. */
	if (EXPECT_RESULT(&e, enabled, between(1, MAX(elapsed_ns(), wall_ns() / 2)),
			  "time_enabled starts when enabled from inside the cgroup"))
		EXPECT_NOISY(&e, e.result.enabled, time_bound(SPIN),
			     "time_enabled covers the work");
}

/* As on any machine whose NMI watchdog is a perf event. */
TEST(opened_beside_a_cpu_wide_event)
{
	struct event other, e;
	struct cgroup cgroup;
	u64 age;

	REQUIRE(cgroup);
	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	other = e;
	cgroup_make(&cgroup, NULL, "own");
	cgroup_enter(&cgroup, 0);
	ASSERT_OK(event_open_with_cpu(&other, target_cpu()));
	age = wall_ns();
	ASSERT_OK(open_on(&e, &cgroup, -1));
	work_spin(SPIN);
	leave_cpu();
	ASSERT_OK(event_read(&e));
	age = wall_ns() - age;
	EXPECT_RESULT(&e, enabled, between(SPIN, age + clock_drift(age)),
		      "a cgroup event's time_enabled starts at its open");
}

TEST(starts_beside_a_task_event)
{
	struct event first, own, e;
	struct cgroup cgroup;

	REQUIRE(cgroup);
	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	first = own = e;
	cgroup_make(&cgroup, NULL, "own");
	/* The switch into the cgroup starts its clock. */
	ASSERT_OK(open_on(&first, &cgroup, -1));
	cgroup_enter(&cgroup, 0);
	ASSERT_OK(event_open(&own));
	ASSERT_OK(open_on(&e, &cgroup, -1));
	work_spin(SPIN);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, enabled, between(SPIN, elapsed_ns()), "time_enabled covers the work");
	EXPECT_RESULT(&e, running, e.result.enabled,
		      "a cgroup event that is not multiplexed runs from its start");
}

TEST(switches_inside_it_add_no_time)
{
	struct event_result mark;
	struct cgroup cgroup;
	struct child *child;
	struct event own, e;

	REQUIRE(cgroup);
	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	own = e;
	cgroup_make(&cgroup, NULL, "own");
	ASSERT_OK(open_on(&e, &cgroup, -1));
	cgroup_enter(&cgroup, 0);
	child = child_start();
	ASSERT_OK(event_open(&own));
	mark = read_mark(&e);
	for (int round = 0; round < 3; round++) {
		work_spin(SPIN);
		child_spin(child, SPIN);
	}
	ASSERT_OK(event_read(&e));
	EXPECT_VALUE(e.result.enabled - mark.enabled, between(6 * SPIN, elapsed_ns()),
		     "a switch to a task with events does not change its cgroup's clock");
}

/* A pinned task event makes the kernel reschedule the CPU's flexible events. */
TEST(beside_a_pinned_event)
{
	struct event e, pinned;
	struct event_result mark;
	struct cgroup cgroup;

	REQUIRE(cgroup);
	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	pinned = e;
	pinned.attr.pinned = 1;
	cgroup_make(&cgroup, NULL, "own");
	ASSERT_OK(open_on(&e, &cgroup, -1));
	ASSERT_OK(event_open(&pinned));
	cgroup_enter(&cgroup, 0);
	leave_cpu();
	for (int closed = 0; closed <= 1; closed++) {
		if (closed)
			event_close(&pinned);
		mark = read_mark(&e);
		source_work(&source_page_faults, 1);
		work_spin(SPIN);
		ASSERT_OK(event_read(&e));
		EXPECT_NOISY(&e, e.result.value - mark.value, count_bound(source_of(&e), 1),
			     "a cgroup event counts regardless of task events");
		EXPECT_RESULT(&e, enabled,
			      between(mark.enabled + SPIN, mark.enabled + elapsed_ns()),
			      "cgroup time advances regardless of task events");
	}
}

TEST(while_a_pinned_event_opens)
{
	struct event e, own, pinned;
	struct event_result mark;
	struct cgroup cgroup;
	u64 switches;

	REQUIRE(cgroup);
	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	own = pinned = e;
	pinned.attr.pinned = 1;
	cgroup_make(&cgroup, NULL, "own");
	ASSERT_OK(open_on(&e, &cgroup, -1));
	ASSERT_OK(event_open(&own));
	cgroup_enter(&cgroup, 0);
	mark = read_mark(&e);
	switches = context_switches();
	ASSERT_OK(event_open(&pinned));
	work_spin(SPIN);
	ASSERT_OK(event_read(&e));
	if (context_switches() != switches)
		case_too_noisy("a context switch has set the cgroup's clock");
	EXPECT_VALUE(e.result.enabled - mark.enabled, between(SPIN, elapsed_ns()),
		     "a task's new pinned event does not stop its cgroup's clock");
}

/* visit_groups_merge() merges one list of events per cgroup level. */
TEST(deeply_nested)
{
	struct event events[DEPTH + 1], *cpu_event = &events[DEPTH];
	struct cgroup cgroups[DEPTH];

	REQUIRE(cgroup);
	for (int i = 0; i <= DEPTH; i++) {
		event_init_source(&events[i], &source_page_faults);
		events[i].attr.disabled = 0;
	}
	ASSERT_OK(event_open_with_cpu(cpu_event, target_cpu()));
	for (int i = 0; i < DEPTH; i++) {
		cgroup_make(&cgroups[i], i ? &cgroups[i - 1] : NULL, "in");
		ASSERT_OK(open_on(&events[i], &cgroups[i], -1));
	}
	overhead_restart();
	for (int i = DEPTH - 1; i >= 0; i--) {
		cgroup_enter(&cgroups[i], 0);
		source_work(&source_page_faults, 1);
	}
	read_each(events, DEPTH + 1);
	for (int i = 0; i < DEPTH; i++)
		EXPECT_NOISY_COUNT(&events[i], DEPTH - i,
				   "level %d counts its cgroup and all descendants", i);
	EXPECT_RESULT(cpu_event, value, at_least(events->result.value),
		      "a CPU-wide event counts all cgroups");
}

TEST(switches)
{
	struct cgroup cgroup;
	struct child *child;
	struct event e, all;

	REQUIRE(cgroup);
	target_enter(false);
	cgroup_make(&cgroup, NULL, "far");
	child = child_start();
	cgroup_enter(&cgroup, child->pid);
	event_init_opts(&e, PERF_COUNT_SW_CGROUP_SWITCHES, PERF_TYPE_SOFTWARE, "cgroup-switches");
	event_init_opts(&all, PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_TYPE_SOFTWARE, "switches");
	child_await_sleep(child);
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	ASSERT_OK(event_open_with_pid(&all, child->pid));
	for (int i = 0; i < 3; i++) {
		child_work(child, &source_page_faults, 0);
		child_await_sleep(child);
	}
	ASSERT_OK(event_read(&e));
	ASSERT_OK(event_read(&all));
	/* The child is alone in its cgroup. It may also be preempted when it wakes us. */
	EXPECT_RESULT(&e, value, MAX(all.result.value, 3),
		      "cgroup-switches counts each switch to another cgroup");
}

TEST(refusals)
{
	struct cgroup cgroup;
	struct event e;

	REQUIRE(cgroup);
	target_enter(false);
	cgroup_make(&cgroup, NULL, "any");
	event_init_dummy(&e);
	EXPECT_ERRNO(event_open_in_cgroup(&e, &cgroup, -1, -1), EINVAL,
		     "PERF_FLAG_PID_CGROUP rejects cpu == -1");
	EXPECT_ERRNO(open_on(&e, &(struct cgroup) { .fd = STDOUT_FILENO }, -1), EBADF,
		     "PERF_FLAG_PID_CGROUP rejects a non-cgroup file descriptor");
	EXPECT_ERRNO(open_on(&e, &(struct cgroup) { .fd = 999 }, -1), EBADF,
		     "PERF_FLAG_PID_CGROUP rejects a closed file descriptor");
}

static void open_without_privilege(void *cgroup)
{
	struct event e;

	drop_privilege(0);
	event_init_dummy(&e);
	EXPECT_ERRNO(open_on(&e, cgroup, -1), EACCES,
		     "a cgroup event needs the same permission as a CPU-wide event");
}

TEST(needs_privilege)
{
	struct cgroup cgroup;

	target_enter(false);
	cgroup_make(&cgroup, NULL, "any");
	ASSERT_OK(sysctl_set("perf_event_paranoid", 1));
	child_call(child_start(), open_without_privilege, &cgroup);
}

TEST_HARNESS_MAIN
