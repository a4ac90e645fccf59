/* SPDX-License-Identifier: GPL-2.0 */
/* Questions about the model's state, for model.c and model_settle.c. */
#ifndef TESTS_COMMON_MODEL_STATE_H
#define TESTS_COMMON_MODEL_STATE_H

#include "tests/common/model.h"

#define for_each_slot(e, model) \
	for (typeof(&(model)->events[0]) e = (model)->events; e < (model)->events + SLOTS; e++)
/* clang-format off */
#define for_each_open(e, model) for_each_slot(e, model) if (e->opened.source)
/* clang-format on */

static inline bool is_hardware(const struct modelled_event *e)
{
	return source_is_hardware(e->opened.source);
}

/* In @task's own context. One for a CPU or a cgroup is the same for both tasks. */
static inline bool is_enabled_in(const struct model *model, const struct modelled_event *e,
				 enum task task)
{
	if (task == CHILD && (e->opened.scope == SCOPE_TASK ? !e->in_child : !model->has_child))
		return false;
	return e->on[task] && model->events[e->leader].on[task];
}

static inline bool is_enabled(const struct model *model, const struct modelled_event *e)
{
	return is_enabled_in(model, e, PARENT) || is_enabled_in(model, e, CHILD);
}

static inline bool is_pinned(const struct model *model, const struct modelled_event *e)
{
	return model->events[e->leader].opened.pinned;
}

static inline bool is_on_other_cpu(const struct model *model, const struct modelled_event *e)
{
	return e->opened.bound && model->migrated;
}

static inline bool is_always_active(const struct model *model, const struct modelled_event *e)
{
	return !is_on_other_cpu(model, e) && !model->events[e->leader].stalled &&
	       !(e->rotates && model->contended && !is_pinned(model, e));
}

static inline bool is_inactive_in_child(const struct model *model, const struct modelled_event *e)
{
	return e->in_child && is_enabled_in(model, e, CHILD) && !is_always_active(model, e);
}

#endif
