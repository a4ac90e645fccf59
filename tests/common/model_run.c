// SPDX-License-Identifier: GPL-2.0
#include <sys/ioctl.h>

#include "lib/suite.h"
#include "tests/common/model_run.h"

/* The model's own work for one step, as overhead calls. */
#define MODEL_CALLS (2 * SLOTS)

struct run {
	struct model model;
	struct event events[SLOTS];
	struct child *child;
	/* The overhead's totals at the last step. */
	struct slack spent;
};

static void work_on_all_sources(void *unused)
{
	static const struct source *const sources[] = { &source_instructions, &source_page_faults,
							&source_watchpoint, &source_task_clock };

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		sources[i]->work(sources[i]->work_per_unit / WORK_SHARE);
}

static int open_event(struct run *run, const struct step *step)
{
	struct event *e = &run->events[step->slot];
	const struct event *leader = NULL;

	event_init_source(e, step->source);
	e->attr.disabled = step->disabled;
	e->attr.pinned = step->pinned && step->kind == STEP_OPEN;
	e->attr.inherit = step->inherit;
	e->cpu = step->bound ? target_cpu() : -1;
	if (step->kind == STEP_JOIN) {
		leader = &run->events[run->model.events[step->leader].leader];
		e->attr.inherit = leader->attr.inherit;
		e->cpu = leader->cpu;
	}
	/* A group that differs from its child's inherited group cannot be read as one. */
	if (step->group && !e->attr.inherit && !leader)
		e->attr.read_format |= PERF_FORMAT_GROUP;
	return event_open_with_options(e, 0, e->cpu, leader ? leader->fd : -1);
}

/* Parent and child share a CPU, so that their times add up to no more than the clock's. */
static void migrate(struct run *run, bool away)
{
	int cpu = away ? target_other_cpu() : target_cpu();

	if (run->child) {
		child_await_sleep(run->child);
		move_to_cpu(run->child->pid, cpu);
	}
	move_to_cpu(0, cpu);
}

static void close_all(void *data)
{
	struct run *run = data;

	for (int slot = 0; slot < SLOTS; slot++)
		if (run->model.events[slot].source)
			event_close(&run->events[slot]);
}

static int perform(struct run *run, const struct step *step)
{
	static const unsigned long requests[] = {
		[STEP_ENABLE] = PERF_EVENT_IOC_ENABLE,
		[STEP_DISABLE] = PERF_EVENT_IOC_DISABLE,
		[STEP_RESET] = PERF_EVENT_IOC_RESET,
	};
	struct event *e = &run->events[step->slot];

	switch (step->kind) {
	case STEP_OPEN:
	case STEP_JOIN:
		return open_event(run, step);
	case STEP_ENABLE:
	case STEP_DISABLE:
	case STEP_RESET:
		return event_ioctl(e, requests[step->kind], step->group ? PERF_IOC_FLAG_GROUP : 0);
	case STEP_READ:
		return event_read(e);
	case STEP_CLOSE:
		event_close(e);
		break;
	case STEP_WORK:
		work_on_all_sources(NULL);
		break;
	case STEP_CHILD_WORK:
		child_call(run->child, work_on_all_sources, NULL);
		break;
	case STEP_SLEEP:
		leave_cpu();
		break;
	case STEP_MIGRATE:
		migrate(run, !run->model.migrated);
		break;
	case STEP_FORK:
		run->child = child_start();
		/* The child's descriptors would keep an event alive after the parent's close. */
		child_call(run->child, close_all, run);
		break;
	case STEP_EXIT:
		child_finish(run->child);
		run->child = NULL;
		break;
	}
	return 0;
}

static struct slack take_slack(struct run *run)
{
	struct slack before = run->spent, *now = &run->spent;

	overhead_add_calls(MODEL_CALLS);
	now->instructions = source_instructions.overcount(0);
	now->faults = overhead_faults();
	now->ns = elapsed_ns();
	return (struct slack) { now->ns - before.ns,
				saturating_sub(now->instructions, before.instructions),
				saturating_sub(now->faults, before.faults) };
}

static bool differs(struct mismatch *mismatch, const char *field, u64 seen, struct range expected)
{
	mismatch->field = field;
	mismatch->seen = seen;
	mismatch->expected = expected;
	return seen < expected.min || seen > expected.max;
}

static bool compare(struct run *run, int slot, struct mismatch *mismatch)
{
	const struct event_result *seen = &run->events[slot].result;
	struct expectation expected = model_expect(&run->model, slot, seen);

	mismatch->event = run->events[slot];
	return !differs(mismatch, "enabled", seen->enabled, expected.enabled) &&
	       !differs(mismatch, "running", seen->running, expected.running) &&
	       !differs(mismatch, "value", seen->value, expected.value);
}

/* As EXPECT_NOISY(), but for the time since the event's last read, and voids only one sequence. */
static bool is_noise(const struct run *run, int slot, const struct mismatch *mismatch)
{
	const struct modelled_event *e = &run->model.events[slot];
	u64 noise = e->source->overcount ? SMALL_NOISE(e->source->per_unit) : 0;

	if (source_is_hardware(e->source) && counts_other_cpus())
		noise += hardware_count_in(e->source, e->enabled.max - e->enabled.min);
	if (strcmp(mismatch->field, "value") != 0 || mismatch->seen < mismatch->expected.min ||
	    mismatch->seen - mismatch->expected.max > noise)
		return false;
	printf(VOID_PREFIX "value of e%d: expected at most %llu, got %llu; evidence: %s\n", slot,
	       mismatch->expected.max, mismatch->seen,
	       noise > SMALL_NOISE(e->source->per_unit) ? "the clock shows time for another vCPU" :
							  "the excess is small");
	return true;
}

static void clean_up(struct run *run)
{
	if (run->child)
		child_finish(run->child);
	run->child = NULL;
	close_all(run);
	move_to_cpu(0, target_cpu());
}

/* Returns how often a mismatch was seen. @overcounts has the void attempts of each step. */
static int run_once(struct run *run, struct sequence *sequence, unsigned char *overcounts,
		    struct mismatch *worst)
{
	size_t kept = 0;
	int max = 0;

	overhead_restart();
	run->spent = (struct slack) { 0 };
	for (size_t i = 0; i < sequence->count && max < MAX_ATTEMPTS; i++) {
		const struct step step = sequence->steps[i];
		struct mismatch mismatch = { .step = kept };
		struct slack slack;

		if (!model_allows(&run->model, &step))
			continue;
		sequence->steps[kept++] = step;
		if (perform(run, &step)) {
			*worst = (struct mismatch) { .step = kept - 1,
						     .error = errno,
						     .event = run->events[step.slot] };
			max = MAX_ATTEMPTS;
			break;
		}
		slack = take_slack(run);
		model_step(&run->model, &step, &slack);
		if (step.kind != STEP_READ)
			continue;
		if (!compare(run, step.slot, &mismatch)) {
			int seen = is_noise(run, step.slot, &mismatch) ?
					   ++overcounts[mismatch.step] :
					   MAX_ATTEMPTS;

			if (seen > max)
				*worst = mismatch;
			max = MAX(max, seen);
		}
		model_adopt(&run->model, step.slot, &run->events[step.slot].result, &slack);
	}
	sequence->count = kept;
	return max;
}

bool model_run(struct sequence *sequence, const struct model *initial, struct mismatch *mismatch)
{
	unsigned char overcounts[ARRAY_SIZE(sequence->steps)] = { 0 };
	static struct run run;

	for (int runs = 1;; runs++) {
		int seen;

		run.model = *initial;
		seen = run_once(&run, sequence, overcounts, mismatch);
		clean_up(&run);
		if (seen < runs || seen == MAX_ATTEMPTS)
			return seen < MAX_ATTEMPTS;
	}
}
