// SPDX-License-Identifier: GPL-2.0
/* test_sampler: counters that overflow on demand, with the extras of PEBS and LBR. */
#include <linux/sched/task_stack.h>

#include "testpmu.h"

#define NR_COUNTERS 2
#define MAX_BRANCHES 8
#define AUX_OUTPUT_BYTES 32

/* attr.config2 chooses one. */
static DEFINE_PER_CPU(struct perf_event *, counters[NR_COUNTERS]);

static struct perf_event *event_on(unsigned long counter)
{
	return counter < NR_COUNTERS ? __this_cpu_read(counters[counter]) : NULL;
}

/* attr.config is the number of branches. With none, the core has to make up an empty stack. */
static void write_sample(struct perf_event *event)
{
	DEFINE_RAW_FLEX(struct perf_branch_stack, stack, entries, MAX_BRANCHES);
	struct perf_sample_data data;

	perf_sample_data_init(&data, 0, event->hw.last_period);
	stack->nr = event->attr.config;
	stack->hw_idx = event->attr.config1;
	for (unsigned int i = 0; i < stack->nr; i++)
		stack->entries[i] = (struct perf_branch_entry) { .from = 2 * i, .to = 2 * i + 1 };
	if (stack->nr)
		perf_sample_save_brstack(&data, event, stack, NULL);
	perf_event_overflow(event, &data, task_pt_regs(current));
}

void test_sampler_overflow(unsigned long counter)
{
	struct perf_event *event = event_on(counter);

	if (!event || event->hw.state)
		return;
	local64_add(event->hw.sample_period, &event->count);
	if (event->attr.aux_output)
		test_aux_trace(AUX_OUTPUT_BYTES, 0);
	else
		write_sample(event);
}

void test_sampler_lose(u64 samples, unsigned long counter)
{
	struct perf_event *event = event_on(counter);

	if (event)
		perf_log_lost_samples(event, samples);
}

static void sampler_start(struct perf_event *event, int flags)
{
	event->hw.state = 0;
}

static void sampler_stop(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED;
}

static int sampler_add(struct perf_event *event, int flags)
{
	if (event_on(event->attr.config2))
		return -EAGAIN;
	if (event->attr.aux_output) {
		if (!event->aux_event)
			return -EINVAL;
		perf_report_aux_output_id(event, event->attr.config1);
	}
	__this_cpu_write(counters[event->attr.config2], event);
	event->hw.state = flags & PERF_EF_START ? 0 : PERF_HES_STOPPED;
	return 0;
}

static void sampler_del(struct perf_event *event, int flags)
{
	__this_cpu_write(counters[event->attr.config2], NULL);
}

static void sampler_read(struct perf_event *event)
{
}

static int sampler_matches(struct perf_event *aux_event)
{
	return aux_event->pmu->setup_aux == test_aux_pmu.setup_aux;
}

static int sampler_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return event->attr.config > MAX_BRANCHES || event->attr.config2 >= NR_COUNTERS ? -EINVAL :
											 0;
}

const struct pmu test_sampler_pmu = {
	.name = "test_sampler",
	.task_ctx_nr = perf_hw_context,
	.capabilities = PERF_PMU_CAP_AUX_OUTPUT,
	.event_init = sampler_init,
	.add = sampler_add,
	.del = sampler_del,
	.start = sampler_start,
	.stop = sampler_stop,
	.read = sampler_read,
	.aux_output_match = sampler_matches,
};
