// SPDX-License-Identifier: GPL-2.0
#include <sys/ioctl.h>

#include "lib/fixture/cgroup.h"
#include "lib/fixture/multiplex.h"
#include "lib/suite.h"
#include "tests/common/model_overflow.h"
#include "tests/common/model_run.h"

/* The model's own work for one step, as overhead calls. */
#define MODEL_CALLS (2 * SLOTS)
/* So few that a handful of events contend for them. */
#define SCARCE_COUNTERS 3
/* Longer than the overhead of many steps. */
#define SPIN_WITHOUT_ROTATION (2 * MSEC)

struct run {
	struct model model;
	struct event events[SLOTS];
	struct overflows overflows[SLOTS];
	struct child *child;
	/* The overhead's totals at the last step. */
	struct slack spent;
};

/* The events' cgroup, and another. */
static struct cgroup cgroups[2];

/* As a watchdog does, on both of the case's CPUs. */
static void hold_counters(struct model *initial, const struct source *source)
{
	struct event e;

	event_init_source(&e, source);
	e.attr.pinned = 1;
	e.attr.disabled = 0;
	for (; initial->counters > SCARCE_COUNTERS; initial->counters--, initial->held_counters++) {
		ASSERT_OK(event_open_with_cpu(&e, target_cpu()));
		if (initial->has_second_cpu)
			ASSERT_OK(event_open_with_cpu(&e, target_other_cpu()));
	}
}

/* scope/cgroup has the first cgroup event of a CPU, whose clock starts only at a switch. */
static void start_cgroup_clock(struct model *initial, const struct source *source)
{
	struct event first;

	cgroup_make(&cgroups[0], NULL, "inside");
	cgroup_make(&cgroups[1], NULL, "outside");
	cgroup_enter(&cgroups[1], 0);
	/* Before Linux 6.2, hardware events have a context of their own. */
	event_init_source(&first, source);
	first.attr.pinned = 1;
	first.attr.disabled = 0;
	initial->counters -= source_is_hardware(source);
	ASSERT_OK(event_open_with_flags(&first, cgroups[0].fd, target_cpu(), -1,
					PERF_FLAG_PID_CGROUP | PERF_FLAG_FD_CLOEXEC));
	cgroup_enter(&cgroups[0], 0);
}

void model_prepare(struct model *initial, const struct source *source)
{
	unsigned int features = initial->features;

	if (source_capacity(source) > 1)
		source_need_events(source, 2);
	overhead_disable_auto_restart();
	initial->counters = initial->watchpoints = source_capacity(source);
	initial->has_second_cpu = target_has_other_cpu();
	initial->rotation_ns = SPIN_WITHOUT_ROTATION;
	if (features & MODEL_CPU_WIDE)
		source_need_cpu_wide(source);
	if (source_is_hardware(source) && features & ~MODEL_SWAPS) {
		/* Pinned CPU-wide events take counters from every other program. */
		if (features & (MODEL_CPU_WIDE | MODEL_CGROUPS))
			REQUIRE(intrusive);
		REQUIRE(multiplex);
		source_need_events(source, initial->counters);
		if (features & MODEL_ERRORS)
			require_result(source_probe_unshared(source));
		initial->rotation_ns = rotation_interval_ns();
		if (HAVE(intrusive))
			hold_counters(initial, source);
	}
	if (features & MODEL_CGROUPS)
		start_cgroup_clock(initial, source);
	if (!(features & MODEL_SWAPS))
		prevent_context_swap();
}

static void work_on_all_sources(void *unused)
{
	static const struct source *const sources[] = { &source_instructions, &source_page_faults,
							&source_watchpoint, &source_task_clock };

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		sources[i]->work(sources[i]->work_per_unit / WORK_SHARE);
}

static int open_event(struct run *run, const struct step *step)
{
	const pid_t pids[] = { [SCOPE_CPU] = -1, [SCOPE_CGROUP] = cgroups[0].fd };
	struct event *e = &run->events[step->slot];
	int group_fd = step->kind == STEP_JOIN ? run->events[step->leader].fd : -1;
	unsigned long flags = step->scope == SCOPE_CGROUP ? PERF_FLAG_PID_CGROUP : 0;

	step_describe(step, e);
	if (event_open_with_flags(e, pids[step->scope], e->cpu, group_fd,
				  flags | PERF_FLAG_FD_CLOEXEC))
		return -1;
	if (step->period)
		overflows_start(run->overflows, step->slot, e);
	return 0;
}

static void close_event(struct run *run, int slot)
{
	if (run->model.events[slot].opened.period)
		overflows_end(run->overflows, slot, &run->events[slot]);
	else
		event_close(&run->events[slot]);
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

/* The child's descriptors would keep an event alive after the parent's close. */
static void close_descriptors(void *data)
{
	struct run *run = data;

	for (int slot = 0; slot < SLOTS; slot++)
		if (run->model.events[slot].opened.source)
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
		if (e->attr.sample_period)
			overflows_collect(run->overflows, step->slot);
		return event_read(e);
	case STEP_CLOSE:
		close_event(run, step->slot);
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
		child_call(run->child, close_descriptors, run);
		break;
	case STEP_EXEC:
		child_exec(run->child);
		break;
	case STEP_ROTATE:
		if (run->child)
			child_spin(run->child, run->model.rotation_ns);
		else
			work_spin(run->model.rotation_ns);
		break;
	case STEP_CGROUP:
		cgroup_enter(&cgroups[!run->model.outside_cgroup[PARENT]], 0);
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

static bool overflows_differ(const struct overflows *seen, const struct expectation *expected,
			     struct mismatch *mismatch)
{
	return differs(mismatch, "samples", seen->samples, expected->samples) ||
	       differs(mismatch, "pollin", seen->pollin, seen->expected_pollin) ||
	       differs(mismatch, "signals", seen->signals,
		       between(seen->min_signals, seen->samples * expected->signals_per_sample));
}

static bool compare(struct run *run, int slot, struct mismatch *mismatch)
{
	const struct event_result *seen = &run->events[slot].result;
	const struct modelled_event *e = &run->model.events[slot];
	struct expectation expected = model_expect(&run->model, slot, seen);

	mismatch->event = run->events[slot];
	if (differs(mismatch, "enabled", seen->enabled, expected.enabled)) {
		mismatch->is_relative = true;
		mismatch->previous = e->last.enabled;
	} else if (differs(mismatch, "running", seen->running, expected.running)) {
		mismatch->is_relative = true;
		mismatch->previous = e->last.running;
		mismatch->follows_enabled = !e->may_be_inactive;
	} else if (differs(mismatch, "value", seen->value, expected.value)) {
		mismatch->is_relative = !e->was_reset;
		mismatch->previous = e->was_reset ? 0 : e->last.value;
	} else {
		return !e->opened.period ||
		       !overflows_differ(&run->overflows[slot], &expected, mismatch);
	}
	return false;
}

/* After too many pinned groups were enabled: some are in the error state, and the rest fit. */
static bool find_errors(struct run *run, struct mismatch *mismatch)
{
	struct model *model = &run->model;

	for (int slot = 0; slot < SLOTS; slot++) {
		const struct modelled_event *e = &model->events[slot];

		if (!e->opened.source || !e->opened.pinned || !e->rotates)
			continue;
		mismatch->event = run->events[slot];
		overhead_add_calls(1);
		if (e->on[PARENT] && event_read(&mismatch->event) && errno == ENODATA)
			model_adopt_error(model, slot);
		mismatch->errors += e->in_error;
	}
	return !differs(mismatch, FIELD_PINNED, model_pinned_demand(model),
			between(1, model->counters));
}

/* As EXPECT_NOISY(), but for the time since the event's last read, and voids only one sequence. */
static bool is_noise(const struct run *run, int slot, const struct mismatch *mismatch)
{
	const struct modelled_event *e = &run->model.events[slot];
	const struct source *source = e->opened.source;
	u64 noise = source->overcount ? SMALL_NOISE(source->per_unit) : 0;

	if (source_is_hardware(source) && counts_other_cpus())
		noise += hardware_count_in(source, e->enabled.max - e->enabled.min);
	if (strcmp(mismatch->field, "value") != 0 || mismatch->seen < mismatch->expected.min ||
	    mismatch->seen - mismatch->expected.max > noise)
		return false;
	printf(VOID_PREFIX "value of e%d: expected at most %llu, got %llu; evidence: %s\n", slot,
	       mismatch->expected.max, mismatch->seen,
	       noise > SMALL_NOISE(source->per_unit) ? "the clock shows time for another vCPU" :
						       "the excess is small");
	return true;
}

static void clean_up(struct run *run)
{
	/* The next sequence knows of no dead task in its cgroup. */
	if (run->child && run->model.features & MODEL_CGROUPS)
		cgroup_enter(&cgroups[1], run->child->pid);
	if (run->child)
		child_finish(run->child);
	run->child = NULL;
	for (int slot = 0; slot < SLOTS; slot++)
		if (run->model.events[slot].opened.source)
			close_event(run, slot);
	if (run->model.outside_cgroup[PARENT])
		cgroup_enter(&cgroups[0], 0);
	move_to_cpu(0, target_cpu());
}

/* In the kernel and in the model. Returns false if they differ in more than a reading. */
static bool take_step(struct run *run, const struct step *step, struct slack *slack,
		      struct mismatch *mismatch)
{
	if (step->kind == STEP_READ && run->model.events[step->slot].in_error)
		mismatch->expected_error = ENODATA;
	mismatch->error = perform(run, step) ? errno : 0;
	if (mismatch->error != mismatch->expected_error) {
		mismatch->event = run->events[step->slot];
		return false;
	}
	*slack = take_slack(run);
	model_step(&run->model, step, slack);
	return model_pinned_demand(&run->model) <= run->model.counters ||
	       find_errors(run, mismatch);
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
		struct step step = sequence->steps[i];
		struct mismatch mismatch = { .step = kept };
		struct slack slack;

		if (!model_settle(&run->model, &step))
			continue;
		sequence->steps[kept++] = step;
		if (!take_step(run, &step, &slack, &mismatch)) {
			*worst = mismatch;
			max = MAX_ATTEMPTS;
			break;
		}
		if (step.kind != STEP_READ || mismatch.error)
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
