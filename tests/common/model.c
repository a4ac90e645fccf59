// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/model.h"

#define for_each_slot(e, model) \
	for (typeof(&(model)->events[0]) e = (model)->events; e < (model)->events + SLOTS; e++)
/* clang-format off */
#define for_each_open(e, model) for_each_slot(e, model) if (e->source)
/* clang-format on */

static bool is_enabled(const struct model *model, const struct modelled_event *e)
{
	return e->on && model->events[e->leader].on;
}

static bool is_pinned(const struct model *model, const struct modelled_event *e)
{
	return model->events[e->leader].pinned;
}

static bool is_on_other_cpu(const struct model *model, const struct modelled_event *e)
{
	return e->bound && model->migrated;
}

static bool is_always_active(const struct model *model, const struct modelled_event *e)
{
	return !is_on_other_cpu(model, e) && !model->events[e->leader].stalled &&
	       !(e->rotates && model->contended && !is_pinned(model, e));
}

/* Omits what the kernel rejects, and the pinned events that it would put into error. */
static bool has_free_counter(const struct model *model, const struct step *step)
{
	int leader = step->kind == STEP_JOIN ? model->events[step->leader].leader : step->slot;
	bool pinned = step->kind == STEP_JOIN ? model->events[leader].pinned : step->pinned;
	unsigned int competitors = 0;

	for_each_open(e, model)
		competitors += e->source == step->source &&
			       (!source_is_hardware(e->source) || e->leader == leader ||
				(pinned && is_pinned(model, e)));
	if (step->source == &source_watchpoint)
		return competitors < model->watchpoints;
	return !source_is_hardware(step->source) || competitors < model->counters;
}

/* group/mixed has the groups of several PMUs that no hardware event leads. */
static bool can_join(const struct model *model, const struct step *step)
{
	const struct modelled_event *leader = &model->events[model->events[step->leader].leader];

	if (!model->events[step->leader].source)
		return false;
	/* After a swap the leader may be in another task's context. */
	if (model->swaps && leader->was_inherited)
		return false;
	return leader->source == step->source || source_is_hardware(leader->source);
}

/* group/close has this case, in which the kernel gets the siblings' times wrong. */
static bool gates_enabled_siblings(const struct model *model, int slot)
{
	for_each_open(e, model)
		if (e->leader == slot && e->on && !model->events[slot].on)
			return true;
	return false;
}

/* regression/time has this case, in which some kernels lose the child's time. */
static bool has_inactive_child_event(const struct model *model)
{
	for_each_open(e, model)
		if (e->in_child && is_enabled(model, e) && !is_always_active(model, e))
			return true;
	return false;
}

bool model_allows(const struct model *model, const struct step *step)
{
	bool is_open = model->events[step->slot].source;

	switch (step->kind) {
	case STEP_OPEN:
		return !is_open && has_free_counter(model, step);
	case STEP_JOIN:
		return !is_open && can_join(model, step) && has_free_counter(model, step);
	case STEP_CLOSE:
		return is_open && !gates_enabled_siblings(model, step->slot);
	case STEP_MIGRATE:
		return model->has_second_cpu;
	case STEP_FORK:
		return !model->has_child;
	case STEP_CHILD_WORK:
		return model->has_child;
	case STEP_EXIT:
		return model->has_child && !has_inactive_child_event(model);
	default:
		return is_open || step->kind > STEP_CLOSE;
	}
}

static void open_event(struct model *model, const struct step *step)
{
	struct modelled_event *e = &model->events[step->slot];

	*e = (struct modelled_event) {
		.source = step->source,
		.leader = step->slot,
		.on = !step->disabled,
		.pinned = step->pinned,
		.inherit = step->inherit,
		.bound = step->bound,
		.rotates = source_is_hardware(step->source),
	};
	if (step->kind == STEP_JOIN) {
		const struct modelled_event *leader;

		e->leader = model->events[step->leader].leader;
		leader = &model->events[e->leader];
		e->pinned = false;
		e->inherit = leader->inherit;
		e->bound = leader->bound;
		e->rotates = leader->rotates;
	}
}

static void close_event(struct model *model, int slot)
{
	for_each_open(e, model) {
		if (e->leader != slot || e == &model->events[slot])
			continue;
		e->stalled = e->on && !is_always_active(model, e);
		e->leader = e - model->events;
	}
	model->events[slot].source = NULL;
}

static void control(struct modelled_event *e, enum step_kind kind)
{
	if (kind != STEP_RESET) {
		e->on = kind == STEP_ENABLE;
		return;
	}
	e->base = e->exited;
	e->gain = e->child_share = exactly(0);
	e->gain_if_running = 0;
}

static void add(struct range *range, u64 min, u64 max)
{
	range->min += min;
	range->max += max;
}

static void work(struct model *model, bool in_child)
{
	const u64 ns = source_task_clock.per_unit / WORK_SHARE;

	for_each_open(e, model) {
		const struct source *source = e->source;
		u64 max = source->work_per_unit / WORK_SHARE *
			  (source->per_unit / source->work_per_unit);
		bool active = is_always_active(model, e);

		if (!is_enabled(model, e) || (in_child && !e->in_child))
			continue;
		e->enabled.min += ns;
		if (is_on_other_cpu(model, e))
			continue;
		e->running.min += active ? ns : 0;
		e->gain_if_running += max;
		add(&e->gain, active ? max : 0, max);
		if (in_child)
			add(&e->child_share, active ? max : 0, max);
	}
}

static void end_child(struct model *model)
{
	model->has_child = false;
	for_each_open(e, model) {
		/* Swaps leave any part of the count with the child. */
		if (e->in_child && model->swaps)
			e->exited.max = e->base.max + e->gain.max;
		else if (e->in_child)
			add(&e->exited, e->child_share.min, e->child_share.max);
		e->child_share = exactly(0);
		e->in_child = false;
	}
}

/* Only a real context switch reassigns the counters that have become free. */
static void reschedule(struct model *model)
{
	if (model->swaps && model->has_child)
		return;
	model->contended = false;
	for_each_open(e, model)
		e->stalled = false;
}

static void apply(struct model *model, const struct step *step)
{
	const struct modelled_event *target = &model->events[step->slot];
	unsigned int demand = 0;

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
		work(model, step->kind == STEP_CHILD_WORK);
		break;
	case STEP_MIGRATE:
		model->migrated = !model->migrated;
		break;
	case STEP_SLEEP:
		reschedule(model);
		break;
	case STEP_FORK:
		model->has_child = true;
		for_each_open(e, model)
			e->was_inherited = e->in_child = e->inherit;
		break;
	case STEP_EXIT:
		end_child(model);
		break;
	case STEP_READ:
		break;
	}
	for_each_open(e, model)
		demand += source_is_hardware(e->source) && is_enabled(model, e);
	model->contended |= demand > model->counters;
}

static void add_slack(const struct model *model, struct modelled_event *e,
		      const struct slack *slack)
{
	u64 count = slack->ns;

	if (!is_enabled(model, e))
		return;
	e->enabled.max += slack->ns;
	e->may_be_inactive |= !is_always_active(model, e);
	if (is_on_other_cpu(model, e))
		return;
	if (source_is_hardware(e->source))
		count = slack->instructions;
	else if (!source_is_clock(e->source))
		count = !e->source->overcount ? 0 : slack->faults;
	e->running.max += slack->ns;
	e->gain.max += count;
	e->child_share.max += e->in_child ? count : 0;
}

/* It is unknown when the step took effect, so the states before and after both count. */
void model_step(struct model *model, const struct step *step, const struct slack *slack)
{
	for_each_open(e, model)
		add_slack(model, e, slack);
	apply(model, step);
	for_each_open(e, model)
		add_slack(model, e, slack);
}

struct expectation model_expect(const struct model *model, int slot,
				const struct event_result *seen)
{
	const struct modelled_event *e = &model->events[slot];
	u64 enabled = seen->enabled - e->last.enabled, running = seen->running - e->last.running;
	struct expectation expected = { e->base, exactly(e->last.enabled),
					exactly(e->last.running) };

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
	e->may_be_inactive = false;
	add_slack(model, e, slack);
}
