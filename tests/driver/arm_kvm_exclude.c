// SPDX-License-Identifier: GPL-2.0
/* On a KVM host, exclude_guest and exclude_host divide a vCPU thread's count between the two. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "tests/common/arm_vm.h"

/* Far more than the host's kernel does for one KVM_RUN. */
#define GUEST_UNITS 8
/* The guest must outlast four cross-CPU calls, each of which can take an emulator some ticks. */
#define MIN_LONG_UNITS 64
#define MAX_LONG_UNITS 512

FIXTURE(exclude)
{
	struct vm vm;
	/* They count the level of the guest's loop, and user space in any case. */
	struct event guest_only, host_only;
};

FIXTURE_GUEST_LEVELS(exclude);

FIXTURE_SETUP(exclude)
{
	event_init_source(&self->host_only, variant->source);
	vm_create(&self->vm);
	vm_boot(&self->vm);
	if (variant->level == EL1)
		REQUIRE(kernel_counting);
	self->host_only.attr.exclude_kernel = variant->level == EL0;
	self->host_only.attr.disabled = 0;
	self->guest_only = self->host_only;
	self->guest_only.attr.exclude_guest = 0;
	self->guest_only.attr.exclude_host = 1;
}

FIXTURE_TEARDOWN(exclude)
{
}

/* What the host may count of its own while the guest does @units of work. */
static struct bound host_bound(const struct event *e, unsigned int units)
{
	struct bound bound = count_bound(source_of(e), 0);
	u64 half = units * source_of(e)->per_unit / 2;

	/* The overhead has no figure for the kernel, and that for cycles is the elapsed time. */
	bound.range.max = e->attr.exclude_kernel ? MIN(bound.range.max, half) : half;
	return bound;
}

TEST_F(exclude, host_leaves_the_guest)
{
	struct event *e = &self->guest_only;

	ASSERT_OK(event_open(e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, 0, "exclude_host counts nothing before the guest runs");

	overhead_restart();
	vm_work(&self->vm, variant->level, 2);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY_COUNT(e, 2, "exclude_host counts the guest");

	struct event_result mark = e->result;

	source_work(variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, mark.value, "exclude_host counts nothing after the guest has run");
}

TEST_F(exclude, guest_leaves_the_host)
{
	struct event *e = &self->host_only;
	struct event_result mark;
	struct bound bound;

	ASSERT_OK(event_open(e));
	vm_work(&self->vm, variant->level, GUEST_UNITS);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, e->result.value, host_bound(e, GUEST_UNITS),
		     "exclude_guest does not count the guest");

	mark = read_mark(e);
	source_work(variant->source, 2);
	ASSERT_OK(event_read(e));
	bound = count_bound(variant->source, 2);
	if (!e->attr.exclude_kernel)
		bound.range.max += host_bound(e, 2).range.max;
	EXPECT_NOISY(e, e->result.value - mark.value, bound,
		     "exclude_guest counts the host after the guest has run");
}

/* The counter's previous event must leave nothing behind in KVM's masks. */
TEST_F(exclude, neither_counts_both)
{
	struct event *previous[] = { &self->guest_only, &self->host_only }, e = self->host_only;

	e.attr.exclude_guest = 0;
	e.attr.exclude_kernel = 1;
	for (size_t i = 0; i < ARRAY_SIZE(previous); i++) {
		ASSERT_OK(event_open(previous[i]));
		event_close(previous[i]);
		ASSERT_OK(event_open(&e));
		vm_work(&self->vm, variant->level, 2);
		source_work(variant->source, 1);
		ASSERT_OK(event_read(&e));
		EXPECT_NOISY_COUNT(&e, variant->level == EL0 ? 3 : 1,
				   "by default an event counts user space in guest and host");
		event_close(&e);
	}
}

TEST_F(exclude, user_and_kernel_are_the_guests)
{
	struct event *e = &self->guest_only;

	REQUIRE(kernel_counting);
	e->attr.exclude_user = variant->level == EL1;
	ASSERT_OK(event_open(e));
	vm_work(&self->vm, variant->level == EL0 ? EL1 : EL0, GUEST_UNITS);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, between(0, variant->source->per_unit / 2),
		      "exclude_user and exclude_kernel apply to the guest's levels");
	vm_work(&self->vm, variant->level, 1);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY_COUNT(e, 1, "the guest's other level still counts");
}

/* Rotates copies of @e through every counter within one KVM_RUN. Returns its units of work. */
static unsigned int rotate_in_guest(struct mux *mux, const struct event *e, struct vm *vm,
				    enum level level)
{
	unsigned int units;

	REQUIRE(multiplex);
	mux_init(mux, source_of(e), source_capacity(source_of(e)) + 1);
	mux_work_rotations(mux, 3);
	units = mux->units;
	for (unsigned int i = 0; i < mux->count; i++) {
		mux->events[i].attr = e->attr;
		ASSERT_OK(event_open(&mux->events[i]));
	}
	vm_work(vm, level, units);
	mux_read(mux);
	if (!mux->events[mux->count - 1].result.running)
		case_too_noisy("the guest's work ended before the first rotation");
	return units;
}

/* The guest stands still during a rotation, so each counter sees all of its work. */
TEST_F(exclude, host_holds_across_rotations)
{
	struct mux mux;
	unsigned int units = rotate_in_guest(&mux, &self->guest_only, &self->vm, variant->level);
	u64 sum = 0;

	for (unsigned int i = 0; i < mux.count; i++)
		sum += mux.events[i].result.value;
	EXPECT_NOISY(mux.events, sum / source_capacity(variant->source),
		     count_bound(variant->source, units),
		     "an event that is rotated in counts the running guest");
}

TEST_F(exclude, guest_holds_across_rotations)
{
	struct mux mux;
	unsigned int units = rotate_in_guest(&mux, &self->host_only, &self->vm, variant->level);
	u64 most = 0;

	for (unsigned int i = 0; i < mux.count; i++)
		most = MAX(most, mux.events[i].result.value);
	EXPECT_NOISY(mux.events, most, host_bound(mux.events, units),
		     "an event that is rotated in does not count the running guest");
}

struct late_enable {
	struct event clock, guest_only, host_only;
	/* What @clock read before and after the other two were enabled. */
	u64 before, after;
};

static void enable_once_the_guest_runs(void *argument)
{
	struct late_enable *late = argument;

	for (int tries = 0; !late->before && tries < 1000; tries++) {
		work_sleep(MSEC / 2);
		ASSERT_OK(event_read(&late->clock));
		late->before = late->clock.result.value;
	}
	ASSERT_OK(event_enable(&late->guest_only));
	ASSERT_OK(event_enable(&late->host_only));
	ASSERT_OK(event_read(&late->clock));
	late->after = late->clock.result.value;
}

/* Returns whether a quarter of the guest's work was left when both events had been enabled. */
static bool enable_in_guest(struct late_enable *late, struct vm *vm, enum level level,
			    unsigned int units)
{
	struct event *events[] = { &late->clock, &late->guest_only, &late->host_only };
	int cpu = target_other_cpu();
	struct child *child;

	late->before = 0;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		ASSERT_OK(event_open(events[i]));
	child = child_start();
	move_to_cpu(child->pid, cpu);
	child_begin_call(child, enable_once_the_guest_runs, late);
	vm_work(vm, level, units);
	child_end_call(child);
	/* Its descriptors would keep the events on their counters. */
	child_finish(child);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		ASSERT_OK(event_read(events[i]));
		event_close(events[i]);
	}
	if (!EXPECT_RESULT(&late->clock, value, at_least(units * source_of(&late->clock)->per_unit),
			   "exclude_host counts the guest"))
		case_stop();
	return late->after <= late->clock.result.value / 4 * 3;
}

TEST_F(exclude, both_hold_when_enabled_from_another_cpu)
{
	struct late_enable *late = shared_memory(sizeof(*late));
	unsigned int units = MIN_LONG_UNITS;
	u64 total, jitter;

	source_need_events(variant->source, 3);
	late->clock = late->guest_only = self->guest_only;
	late->host_only = self->host_only;
	/* So that the others do not reschedule it. */
	late->clock.attr.pinned = 1;
	late->guest_only.attr.disabled = late->host_only.attr.disabled = 1;
	for (; !enable_in_guest(late, &self->vm, variant->level, units); units *= 2)
		if (units >= MAX_LONG_UNITS)
			case_too_noisy("the other CPU enabled the events too late");

	total = late->clock.result.value;
	jitter = source_jitter(variant->source, total);
	EXPECT_RESULT(&late->guest_only, value,
		      between(total - late->after - jitter, total - late->before + jitter),
		      "an event that is enabled meanwhile counts the running guest");
	EXPECT_NOISY(&late->host_only, late->host_only.result.value,
		     host_bound(&late->host_only, units / 4),
		     "an event that is enabled meanwhile does not count the running guest");
}

TEST_HARNESS_MAIN
