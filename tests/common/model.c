// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/model_state.h"

/* For code that the case does not account for: another task's, or a program's start. */
#define MIN_NS_PER_FAULT 50
#define MAX_INSTRUCTIONS_PER_NS (8ULL * MAX_CYCLES_PER_NS)

/* What an event gains while a task runs. */
enum reach {
	REACH_NOTHING,
	REACH_TIME_ENABLED,
	REACH_BOTH_TIMES,
	REACH_COUNT,
};

static enum reach reach_of(const struct model *model, const struct modelled_event *e,
			   enum task task)
{
	if (!is_enabled_in(model, e, task))
		return REACH_NOTHING;
	switch (e->opened.scope) {
	case SCOPE_CPU:
		return model->migrated ? REACH_BOTH_TIMES : REACH_COUNT;
	case SCOPE_CGROUP:
		return model->migrated || model->outside_cgroup[task] ? REACH_NOTHING : REACH_COUNT;
	default:
		return is_on_other_cpu(model, e) ? REACH_TIME_ENABLED : REACH_COUNT;
	}
}

static void open_event(struct model *model, const struct step *step)
{
	int leader = step->kind == STEP_JOIN ? step->leader : step->slot;
	bool rotates;

	model->events[step->slot] = (struct modelled_event) {
		.opened = *step,
		.leader = leader,
		.on = { !step->disabled, !step->disabled },
	};
	rotates = model->events[leader].rotates || source_is_hardware(step->source);
	for_each_open(e, model) {
		if (e->leader != leader)
			continue;
		/* A group that moves to the hardware PMU is scheduled out for that. */
		e->may_be_inactive |= rotates && !e->rotates && e != &model->events[step->slot];
		e->rotates = rotates;
	}
}

static void close_event(struct model *model, int slot)
{
	for_each_open(e, model) {
		if (e->leader != slot || e == &model->events[slot])
			continue;
		e->stalled = (e->on[PARENT] || e->on[CHILD]) && !is_always_active(model, e);
		e->leader = e - model->events;
	}
	model->events[slot].opened.source = NULL;
}

static void control(struct modelled_event *e, enum step_kind kind)
{
	if (kind != STEP_RESET) {
		e->on[PARENT] = e->on[CHILD] = kind == STEP_ENABLE;
		e->in_error &= kind != STEP_ENABLE;
		return;
	}
	e->base = e->exited;
	e->gain = e->child_share = exactly(0);
	e->gain_if_running = 0;
	e->was_reset = true;
}

static void add(struct range *range, u64 min, u64 max)
{
	range->min += min;
	range->max += max;
}

/* @task runs for @ns, in which it does a step's work of each source if @works. */
static void run_task(struct model *model, enum task task, u64 ns, bool works)
{
	for_each_open(e, model) {
		const struct source *source = e->opened.source;
		u64 max = source->work_per_unit / WORK_SHARE *
			  (source->per_unit / source->work_per_unit);
		enum reach reach = reach_of(model, e, task);
		bool active = is_always_active(model, e);

		e->enabled.min += reach >= REACH_TIME_ENABLED ? ns : 0;
		e->running.min += reach >= REACH_BOTH_TIMES && active ? ns : 0;
		if (reach < REACH_COUNT || !works)
			continue;
		e->gain_if_running += max;
		add(&e->gain, active ? max : 0, max);
		add(&e->total, active ? max : 0, max);
		if (task == CHILD && e->in_child)
			add(&e->child_share, active ? max : 0, max);
	}
}

static void start_child(struct model *model)
{
	model->has_child = true;
	model->outside_cgroup[CHILD] = model->outside_cgroup[PARENT];
	for_each_open(e, model) {
		e->was_inherited = e->in_child = e->opened.inherit;
		e->awaits_exec = e->opened.on_exec == EXEC_ENABLES;
		e->on[CHILD] = e->on[PARENT];
		e->copies += e->in_child;
	}
}

static void leave_child(const struct model *model, struct modelled_event *e)
{
	/* Some kernels lose the time for which it has been inactive. */
	if (is_inactive_in_child(model, e) && !(model->features & MODEL_CHILD_TIMES)) {
		e->enabled.min = e->running.min;
		e->gain_if_running = e->gain.min;
	}
	/* Swaps leave any part of the count with the child. */
	if (model->features & MODEL_SWAPS)
		e->exited.max = e->base.max + e->gain.max;
	else
		add(&e->exited, e->child_share.min, e->child_share.max);
	e->child_share = exactly(0);
	e->in_child = false;
}

static void note_demand(struct model *model)
{
	unsigned int demand = 0;

	for_each_open(e, model)
		demand += is_hardware(e) && is_enabled(model, e);
	model->contended |= demand > model->counters;
}

static void enable_on_exec(struct model *model)
{
	for_each_open(e, model) {
		e->on[CHILD] |= e->in_child && e->awaits_exec;
		e->awaits_exec = false;
	}
	note_demand(model);
}

static void remove_on_exec(struct model *model)
{
	for_each_open(e, model)
		if (e->in_child && e->opened.on_exec == EXEC_REMOVES)
			leave_child(model, e);
}

static void end_child(struct model *model)
{
	for_each_open(e, model)
		if (e->in_child)
			leave_child(model, e);
	model->has_child = false;
}

/* Only a real context switch reassigns the counters that have become free, and only the task's. */
static void reschedule(struct model *model)
{
	if (model->features & MODEL_SWAPS && model->has_child)
		return;
	for_each_open(e, model)
		e->stalled = e->opened.scope != SCOPE_TASK && !is_always_active(model, e);
	model->contended = false;
}

static void apply(struct model *model, const struct step *step)
{
	const struct modelled_event *target = &model->events[step->slot];

	switch (step->kind) {
	case STEP_OPEN:
	case STEP_JOIN:
		open_event(model, step);
		break;
	case STEP_ENABLE:
	case STEP_DISABLE:
	case STEP_RESET:
		for_each_open(e, model)
			if (e == target || (step->group && e->leader == target->leader))
				control(e, step->kind);
		break;
	case STEP_CLOSE:
		close_event(model, step->slot);
		break;
	case STEP_WORK:
	case STEP_CHILD_WORK:
		run_task(model, step->kind == STEP_WORK ? PARENT : CHILD,
			 source_task_clock.per_unit / WORK_SHARE, true);
		break;
	case STEP_ROTATE:
		run_task(model, model->has_child ? CHILD : PARENT, model->rotation_ns, false);
		break;
	case STEP_MIGRATE:
		model->migrated = !model->migrated;
		break;
	case STEP_CGROUP:
		model->outside_cgroup[PARENT] = !model->outside_cgroup[PARENT];
		break;
	case STEP_SLEEP:
		reschedule(model);
		break;
	case STEP_FORK:
		start_child(model);
		break;
	case STEP_EXEC:
		remove_on_exec(model);
		break;
	case STEP_EXIT:
		model->has_dead_task |= !model->outside_cgroup[CHILD];
		end_child(model);
		break;
	case STEP_READ:
		break;
	}
	note_demand(model);
}

static u64 slack_count(const struct modelled_event *e, const struct slack *slack, bool unaccounted)
{
	const struct source *source = e->opened.source;

	if (source_is_clock(source))
		return slack->ns;
	if (source_is_hardware(source))
		return unaccounted ? slack->ns * MAX_INSTRUCTIONS_PER_NS : slack->instructions;
	if (!source->overcount)
		return 0;
	return unaccounted ? slack->ns / MIN_NS_PER_FAULT : slack->faults;
}

static void add_slack(const struct model *model, struct modelled_event *e,
		      const struct slack *slack, bool child_execs)
{
	enum reach reach = MAX(reach_of(model, e, PARENT), reach_of(model, e, CHILD));
	bool sees_exec = child_execs && reach_of(model, e, CHILD) == REACH_COUNT;
	u64 count = slack_count(e, slack, sees_exec || e->opened.scope == SCOPE_CPU);
	u64 ns = slack->ns;

	if (e->opened.scope == SCOPE_CGROUP && model->has_dead_task &&
	    is_enabled_in(model, e, PARENT))
		reach = REACH_COUNT;
	if (reach == REACH_NOTHING)
		return;
	/* A cgroup's clock jumps forward in several ways, which scope/cgroup has one by one. */
	if (e->opened.scope == SCOPE_CGROUP) {
		ns = SEC;
		e->may_be_inactive = true;
	}
	e->enabled.max += ns;
	e->may_be_inactive |= !is_always_active(model, e);
	if (reach == REACH_TIME_ENABLED)
		return;
	e->running.max += ns;
	e->gain.max += count;
	e->total.max += count;
	e->child_share.max += e->in_child ? count : 0;
}

/* It is unknown when the step took effect, so the states before and after both count. */
void model_step(struct model *model, const struct step *step, const struct slack *slack)
{
	/* Exec enables events a moment before it removes others. */
	if (step->kind == STEP_EXEC)
		enable_on_exec(model);
	for_each_open(e, model)
		add_slack(model, e, slack, step->kind == STEP_EXEC);
	apply(model, step);
	for_each_open(e, model)
		add_slack(model, e, slack, step->kind == STEP_EXEC);
}

/* Each copy has a period of its own, and may leave with most of one. */
static struct range expected_samples(const struct modelled_event *e)
{
	u64 period = e->opened.period;

	if (!period)
		return exactly(0);
	return between(saturating_sub(e->total.min, e->copies * (period - 1)) / period,
		       e->total.max / period);
}

struct expectation model_expect(const struct model *model, int slot,
				const struct event_result *seen)
{
	const struct modelled_event *e = &model->events[slot];
	u64 enabled = seen->enabled - e->last.enabled, running = seen->running - e->last.running;
	struct expectation expected = { e->base, exactly(e->last.enabled), exactly(e->last.running),
					expected_samples(e), e->copies ? 2 : 1 };

	add(&expected.enabled, e->enabled.min, e->enabled.max);
	if (e->may_be_inactive)
		add(&expected.running, e->running.min, MIN(e->running.max, enabled));
	else
		add(&expected.running, enabled, enabled);
	add(&expected.value, running == enabled ? e->gain_if_running : e->gain.min,
	    running ? e->gain.max : 0);
	return expected;
}

void model_adopt(struct model *model, int slot, const struct event_result *seen,
		 const struct slack *slack)
{
	struct modelled_event *e = &model->events[slot];

	e->last = *seen;
	e->base = exactly(seen->value);
	e->gain = e->enabled = e->running = exactly(0);
	e->gain_if_running = 0;
	e->may_be_inactive = e->was_reset = false;
	add_slack(model, e, slack, false);
}

unsigned int model_pinned_demand(const struct model *model)
{
	unsigned int demand = 0;

	for_each_open(e, model)
		demand += is_hardware(e) && is_enabled(model, e) && is_pinned(model, e);
	return demand;
}

void model_adopt_error(struct model *model, int slot)
{
	struct modelled_event *leader = &model->events[slot];

	leader->in_error = true;
	leader->on[PARENT] = leader->on[CHILD] = false;
	for_each_open(e, model)
		e->may_be_inactive |= e->leader == slot;
}
