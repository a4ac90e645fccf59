// SPDX-License-Identifier: GPL-2.0
/* Which steps the model takes: not those that the kernel rejects, nor those with a case of their own. */
#include "lib/suite.h"
#include "tests/common/model_state.h"

/* Without MODEL_ERRORS, this also omits the pinned events that would get no counter. */
static bool has_free_counter(const struct model *model, const struct step *step)
{
	int leader = step->kind == STEP_JOIN ? step->leader : step->slot;
	bool pinned = step->kind == STEP_JOIN ? model->events[leader].opened.pinned : step->pinned;
	unsigned int competitors = 0;

	pinned &= !(model->features & MODEL_ERRORS);
	for_each_open(e, model)
		competitors +=
			e->opened.source == step->source &&
			(!is_hardware(e) || e->leader == leader || (pinned && is_pinned(model, e)));
	if (step->source == &source_watchpoint)
		return competitors < model->watchpoints;
	return !source_is_hardware(step->source) || competitors < model->counters;
}

/* group/mixed has the groups whose state the move would change. */
static bool can_move(const struct model *model, int leader)
{
	for_each_open(e, model)
		if (e->leader == leader &&
		    (e->was_inherited || e->on[PARENT] == e->opened.disabled))
			return false;
	return true;
}

/* group/mixed has the groups of several software PMUs. */
static bool can_join(const struct model *model, const struct step *step)
{
	const struct modelled_event *leader = &model->events[step->leader];

	/* After a swap the leader may be in another task's context. */
	if (model->features & MODEL_SWAPS && leader->was_inherited)
		return false;
	if (leader->opened.source == step->source || is_hardware(leader))
		return true;
	return model->features & MODEL_MOVED_GROUPS &&
	       (leader->rotates ||
		(source_is_hardware(step->source) && can_move(model, step->leader)));
}

/* group/close has this case, in which the kernel gets the siblings' times wrong. */
static bool gates_enabled_siblings(const struct model *model, int slot)
{
	const struct modelled_event *leader = &model->events[slot];

	for_each_open(e, model)
		if (e->leader == slot && ((e->on[PARENT] && !leader->on[PARENT]) ||
					  (e->in_child && e->on[CHILD] && !leader->on[CHILD])))
			return true;
	return false;
}

static bool has_inactive_child_event(const struct model *model)
{
	for_each_open(e, model)
		if (is_inactive_in_child(model, e))
			return true;
	return false;
}

static void follow_leader(const struct model *model, struct step *step)
{
	const struct step *leader;

	step->leader = model->events[step->leader].leader;
	leader = &model->events[step->leader].opened;
	step->pinned = step->group = false;
	step->inherit = leader->inherit;
	step->bound = leader->bound;
	step->scope = leader->scope;
	/* enable/exec_group has the siblings that outlive their leader. */
	if (leader->on_exec == EXEC_REMOVES)
		step->on_exec = EXEC_REMOVES;
}

static void settle_attributes(const struct model *model, struct step *step)
{
	/* A migration or a child would decide anew which pinned groups get a counter. */
	if (step->scope != SCOPE_TASK || (step->pinned && model->features & MODEL_ERRORS))
		step->inherit = step->bound = false;
	/* scope/cgroup has the pinned event of a task, which stops its cgroup's clock. */
	if (step->scope == SCOPE_TASK && model->features & MODEL_CGROUPS)
		step->pinned = false;
	if (!step->inherit)
		step->on_exec = EXEC_KEEPS;
	/* A group that differs from its child's inherited group cannot be read as one. */
	step->group &= !step->inherit;
	/* An inherited event can be mapped only if it is bound to a CPU. */
	if (source_is_hardware(step->source) || source_is_clock(step->source) ||
	    step->scope == SCOPE_CPU || (step->inherit && !step->bound))
		step->period = 0;
}

bool model_settle(const struct model *model, struct step *step)
{
	bool is_open = model->events[step->slot].opened.source;

	switch (step->kind) {
	case STEP_JOIN:
		if (!model->events[step->leader].opened.source)
			return false;
		follow_leader(model, step);
		settle_attributes(model, step);
		return !is_open && can_join(model, step) && has_free_counter(model, step);
	case STEP_OPEN:
		settle_attributes(model, step);
		return !is_open && has_free_counter(model, step);
	case STEP_CLOSE:
		return is_open && !gates_enabled_siblings(model, step->slot);
	case STEP_MIGRATE:
		return model->has_second_cpu;
	case STEP_FORK:
		return !model->has_child;
	case STEP_CHILD_WORK:
	case STEP_EXEC:
		return model->has_child;
	case STEP_EXIT:
		return model->has_child &&
		       (model->features & MODEL_LEAVING || !has_inactive_child_event(model));
	case STEP_ROTATE:
		return model->contended || (model->features & MODEL_CHILD_TIMES && model->migrated);
	default:
		return is_open || step->kind > STEP_CLOSE;
	}
}
