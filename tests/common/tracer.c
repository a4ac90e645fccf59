// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>
#include <sys/mman.h>

#include "pmu/explain.h"
#include "tests/common/tracer.h"

/* Byte n of test_aux's trace is n modulo this. */
#define TRACE_MODULUS 251
/* Arm SPE's longest minimum interval. It writes at least 32 bytes each time. */
#define SPE_PERIOD 4096
#define ITERATIONS_PER_BYTE (SPE_PERIOD / 32)

void tracer_init_known(struct tracer *tracer)
{
	*tracer = (struct tracer) { .pmu = pmu_find(machine_pmus(), "test_aux"), .is_known = true };
	event_init_test_pmu(&tracer->e, "test_aux", 0);
}

/* Not cs_etm or intel_bts, which can be registered without hardware that traces. */
static const struct pmu *find_hardware(void)
{
	static const char *const prefixes[] = { "intel_pt", "arm_spe" };
	const struct pmu_list *list = machine_pmus();

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++)
			if (skip_prefix(pmu->name, prefixes[i]) &&
			    cpu_mask_has(&pmu->cpus, target_cpu()))
				return pmu;
	return NULL;
}

void tracer_init_any(struct tracer *tracer)
{
	struct event *e = &tracer->e;

	if (pmu_find(machine_pmus(), "test_aux")) {
		tracer_init_known(tracer);
		return;
	}
	REQUIRE(perf);
	target_enter(false);
	*tracer = (struct tracer) { .pmu = find_hardware() };
	if (!tracer->pmu)
		case_skip("needs Intel PT, Arm SPE, or " NEEDS_TEST_PMU);
	event_init_opts(e, 0, tracer->pmu->type, tracer->pmu->name);
	e->attr.disabled = e->attr.exclude_kernel = e->attr.exclude_hv = 1;
	if (skip_prefix(tracer->pmu->name, "arm_spe"))
		e->attr.sample_period = SPE_PERIOD;

	if (!event_open(e))
		event_close(e);
	else if (errno == EBUSY)
		case_skip("another user holds the AUX PMU");
	else if (errno == EACCES || errno == EPERM)
		case_skip("%s", event_explain_open(e, errno));
}

void *aux_mmap(const struct tracer *tracer, int protection)
{
	const struct perf_event_mmap_page *page = tracer->ring.page;

	return mmap(NULL, page->aux_size, protection, MAP_SHARED, tracer->e.fd, page->aux_offset);
}

void tracer_map(struct tracer *tracer, bool overwrite)
{
	/* Twice the longest sample. */
	ring_attach(&tracer->ring, &tracer->e, 2 * UINT16_MAX);
	tracer->size = AUX_PAGES * getpagesize();
	tracer->ring.page->aux_offset = getpagesize() + tracer->ring.size;
	tracer->ring.page->aux_size = tracer->size;
	tracer->area = aux_mmap(tracer, PROT_READ | (overwrite ? 0 : PROT_WRITE));
	ASSERT_OK(tracer->area);
}

void tracer_start(struct tracer *tracer, bool overwrite)
{
	ASSERT_OK(event_open(&tracer->e));
	tracer_map(tracer, overwrite);
	ASSERT_OK(event_enable(&tracer->e));
}

void tracer_close(struct tracer *tracer)
{
	ASSERT_OK(munmap((void *)tracer->area, tracer->size));
	ring_unmap(&tracer->ring);
	event_close(&tracer->e);
}

void tracer_work(const struct tracer *tracer, size_t bytes)
{
	if (tracer->is_known)
		test_pmu_trace(bytes, NULL);
	else
		work_loop((u64)bytes * ITERATIONS_PER_BYTE);
}

u64 tracer_stop(struct tracer *tracer)
{
	ASSERT_OK(event_disable(&tracer->e));
	return aux_head(tracer);
}

u64 aux_head(const struct tracer *tracer)
{
	u64 head = *(volatile __u64 *)&tracer->ring.page->aux_head;

	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return head;
}

void aux_set_tail(struct tracer *tracer, u64 tail)
{
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	*(volatile __u64 *)&tracer->ring.page->aux_tail = tail;
}

const void *record_body(const struct ring *ring)
{
	return (const struct perf_event_header *)ring->copy + 1;
}

bool next_aux_record(struct tracer *tracer, struct aux_record *record)
{
	struct record any;

	if (!next_record_of(&tracer->ring, &any, PERF_RECORD_AUX))
		return false;
	memcpy(record, record_body(&tracer->ring), sizeof(*record));
	return true;
}

/* A context switch ends a transaction too, so one stretch of trace may come in several records. */
void expect_aux_record(struct tracer *tracer, struct aux_record expected, const char *rule)
{
	struct aux_record record = { 0 };
	u64 size = 0;

	do {
		if (!EXPECT_THAT(next_aux_record(tracer, &record), "%s", rule))
			case_stop();
		EXPECT_VALUE(record.offset, expected.offset + size, "%s", rule);
		size += record.size;
	} while (size < expected.size || (!record.flags && expected.flags));
	EXPECT_VALUE(size, expected.size, "%s", rule);
	EXPECT_VALUE(record.flags, expected.flags, "%s", rule);
}

void expect_trace(const unsigned char *data, size_t size, u64 first, const char *rule)
{
	size_t right_bytes = 0;

	while (right_bytes < size && data[right_bytes] == (first + right_bytes) % TRACE_MODULUS)
		right_bytes++;
	EXPECT_VALUE(right_bytes, size, "%s", rule);
}

void expect_trace_at(const struct tracer *tracer, u64 offset, size_t size, u64 first,
		     const char *rule)
{
	size_t start = offset % tracer->size, before_wrap = MIN(size, tracer->size - start);

	expect_trace(tracer->area + start, before_wrap, first, rule);
	expect_trace(tracer->area, size - before_wrap, first + before_wrap, rule);
}
