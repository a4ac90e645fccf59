// SPDX-License-Identifier: GPL-2.0
/* test_aux: an exclusive AUX PMU like Intel PT, whose trace is a known sequence of bytes. */
#include <linux/slab.h>

#include "testpmu.h"

/* A prime, so that data which is a page or a lap out of place differs. */
#define TRACE_MODULUS 251
#define NR_FILTERS 2
/* The flags that attr.config may ask for in each PERF_RECORD_AUX. */
#define RECORD_FLAGS \
	(PERF_AUX_FLAG_PARTIAL | PERF_AUX_FLAG_COLLISION | PERF_AUX_FLAG_PMU_FORMAT_TYPE_MASK)

struct buffer {
	void **pages;
	unsigned long size;
	bool overwrite;
	/* The bytes traced so far. It does not depend on the core's aux_head. */
	unsigned long traced;
};

struct filters {
	unsigned int count;
	struct perf_addr_filter_range ranges[NR_FILTERS];
};

struct tracer {
	/* Its event is set during a transaction. */
	struct perf_output_handle handle;
	unsigned long written;
	bool paused;
};

static DEFINE_PER_CPU(struct tracer, tracers);

/* attr.config1 aligns the start of each transaction, as Arm SPE must. */
static void begin(struct tracer *tracer, struct perf_event *event)
{
	struct perf_output_handle *handle = &tracer->handle;
	struct buffer *buffer = perf_aux_output_begin(handle, event);
	unsigned long padding;

	tracer->written = 0;
	if (!buffer || buffer->overwrite || !event->attr.config1)
		return;
	padding = ALIGN(handle->head, event->attr.config1) - handle->head;
	perf_aux_output_skip(handle, min(padding, handle->size));
}

static void end(struct tracer *tracer)
{
	struct perf_output_handle *handle = &tracer->handle;
	struct buffer *buffer = perf_get_aux(handle);

	if (!buffer)
		return;
	if (buffer->overwrite)
		handle->head += tracer->written;
	perf_aux_output_flag(handle, handle->event->attr.config);
	perf_aux_output_end(handle, tracer->written);
}

static bool passes_filters(const struct filters *filters, unsigned long address)
{
	for (unsigned int i = 0; i < filters->count; i++)
		if (address - filters->ranges[i].start < filters->ranges[i].size)
			return true;
	return !filters->count;
}

static void trace_byte(struct tracer *tracer, struct buffer *buffer)
{
	struct perf_output_handle *handle = &tracer->handle;
	unsigned long offset = (handle->head + tracer->written) & (buffer->size - 1);
	struct perf_event *event = handle->event;

	if (!buffer->overwrite && tracer->written == handle->size) {
		perf_aux_output_flag(handle, PERF_AUX_FLAG_TRUNCATED);
		end(tracer);
		return;
	}
	((u8 *)buffer->pages[offset >> PAGE_SHIFT])[offset_in_page(offset)] =
		buffer->traced++ % TRACE_MODULUS;
	tracer->written++;
	/* Hardware would interrupt here. */
	if (!buffer->overwrite && handle->head + tracer->written == handle->wakeup) {
		end(tracer);
		begin(tracer, event);
	}
}

void test_aux_trace(unsigned long bytes, unsigned long address)
{
	struct tracer *tracer = this_cpu_ptr(&tracers);
	struct perf_event *event = tracer->handle.event;

	if (!event || tracer->paused || !passes_filters(event->hw.addr_filters, address))
		return;
	while (bytes-- && tracer->handle.event)
		trace_byte(tracer, perf_get_aux(&tracer->handle));
}

static void tracer_start(struct perf_event *event, int flags)
{
	struct tracer *tracer = this_cpu_ptr(&tracers);

	if (flags & PERF_EF_RESUME) {
		tracer->paused = false;
		return;
	}
	tracer->paused = event->hw.aux_paused;
	perf_event_addr_filters_sync(event);
	perf_event_itrace_started(event);
	begin(tracer, event);
}

static void tracer_stop(struct perf_event *event, int flags)
{
	struct tracer *tracer = this_cpu_ptr(&tracers);

	if (flags & PERF_EF_PAUSE)
		tracer->paused = true;
	else
		end(tracer);
}

static int tracer_add(struct perf_event *event, int flags)
{
	if (flags & PERF_EF_START)
		tracer_start(event, 0);
	return 0;
}

static void tracer_read(struct perf_event *event)
{
}

static long tracer_snapshot(struct perf_event *event, struct perf_output_handle *sample,
			    unsigned long size)
{
	struct tracer *tracer = this_cpu_ptr(&tracers);
	unsigned long head = tracer->handle.head + tracer->written;

	if (tracer->handle.event)
		return perf_output_copy_aux(&tracer->handle, sample, head - size, head);
	/* The core has reserved the space. */
	perf_output_skip(sample, size);
	return size;
}

static void *tracer_setup_aux(struct perf_event *event, void **pages, int nr_pages, bool overwrite)
{
	struct buffer *buffer = kzalloc_obj(*buffer);

	if (buffer)
		*buffer = (struct buffer) { pages, nr_pages * PAGE_SIZE, overwrite };
	return buffer;
}

static void tracer_free_aux(void *buffer)
{
	kfree(buffer);
}

static int tracer_validate_filters(struct list_head *list)
{
	struct perf_addr_filter *filter;

	list_for_each_entry(filter, list,
			    entry) if (filter->action !=
				       PERF_ADDR_FILTER_ACTION_FILTER) return -EOPNOTSUPP;
	return list_count_nodes(list) > NR_FILTERS ? -EOPNOTSUPP : 0;
}

static void tracer_sync_filters(struct perf_event *event)
{
	struct filters *filters = event->hw.addr_filters;

	filters->count = list_count_nodes(&perf_event_addr_filters(event)->list);
	memcpy(filters->ranges, event->addr_filter_ranges, sizeof(filters->ranges));
}

static void tracer_destroy(struct perf_event *event)
{
	kfree(event->hw.addr_filters);
}

static int tracer_init(struct perf_event *event)
{
	u64 alignment = event->attr.config1;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.config & ~RECORD_FLAGS)
		return -EINVAL;
	if (alignment > PAGE_SIZE || (alignment & (alignment - 1)))
		return -EINVAL;
	event->hw.addr_filters = kzalloc_obj(struct filters);
	if (!event->hw.addr_filters)
		return -ENOMEM;
	event->destroy = tracer_destroy;
	return 0;
}

const struct pmu test_aux_pmu = {
	.name = "test_aux",
	.task_ctx_nr = perf_sw_context,
	.capabilities = PERF_PMU_CAP_EXCLUSIVE | PERF_PMU_CAP_ITRACE | PERF_PMU_CAP_AUX_PAUSE,
	.nr_addr_filters = NR_FILTERS,
	.event_init = tracer_init,
	.add = tracer_add,
	.del = tracer_stop,
	.start = tracer_start,
	.stop = tracer_stop,
	.read = tracer_read,
	.setup_aux = tracer_setup_aux,
	.free_aux = tracer_free_aux,
	.snapshot_aux = tracer_snapshot,
	.addr_filters_validate = tracer_validate_filters,
	.addr_filters_sync = tracer_sync_filters,
};
