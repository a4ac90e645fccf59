// SPDX-License-Identifier: GPL-2.0
#include "lib/case/case.h"
#include "lib/case/limits.h"
#include "lib/case/trace.h"
#include "lib/require/require.h"
#include "lib/require/target.h"

#define CACHE_SIZE 128

static const void **required;
static size_t required_count;

/* Shared between the cases. When it is full, the oldest entry is replaced. */
struct cache {
	size_t count;
	struct cache_entry {
		probe_fn *probe;
		const void *subject;
		int cpu;
		struct probe_result result;
	} entries[CACHE_SIZE];
};

static struct cache *cache;

void require_init(void)
{
	cache = shared_memory(sizeof(*cache));
}

void require_always(const struct feature *feature)
{
	for (; feature; feature = feature->parent)
		APPEND(required, required_count, feature);
}

/* The checks and calls of a probe are not the case's. */
static const struct probe_result *run_probe(probe_fn *probe, const void *subject, int cpu)
{
	struct cache_entry fresh = { .probe = probe, .subject = subject, .cpu = cpu }, *entry;
	struct case_opens opens = case_record->opens;
	unsigned int checks = case_record->checks;
	off_t trace = trace_begin_probe();

	case_record->opens.any = false;
	probe(&fresh.result, subject);
	trace_end_probe(trace, fresh.result.state == BROKEN);
	if (!fresh.result.opens.any)
		fresh.result.opens = case_record->opens;
	case_record->opens = opens;
	case_record->checks = checks;
	entry = &cache->entries[cache->count++ % CACHE_SIZE];
	*entry = fresh;
	return &entry->result;
}

static struct cache_entry *cache_end(void)
{
	return cache->entries + MIN(cache->count, CACHE_SIZE);
}

const struct probe_result *probe_once(probe_fn *probe, const void *subject, int cpu)
{
	for (struct cache_entry *entry = cache->entries; entry < cache_end(); entry++)
		if (entry->probe == probe && entry->subject == subject && entry->cpu == cpu)
			return &entry->result;
	return run_probe(probe, subject, cpu);
}

void probe_forget_broken(void)
{
	for (struct cache_entry *entry = cache->entries; entry < cache_end(); entry++)
		if (entry->result.state == BROKEN)
			entry->probe = NULL;
}

void probe_unsupported(struct probe_result *result, const char *format, ...)
{
	va_list args;

	result->state = UNSUPPORTED;
	va_start(args, format);
	vsnprintf(result->text, sizeof(result->text), format, args);
	va_end(args);
}

void probe_missing_pmu(struct probe_result *result, const char *reason)
{
	probe_unsupported(result, "%s", machine_pmus()->count ? reason : NO_SYSFS);
}

void probe_broken(struct probe_result *result, const char *format, ...)
{
	va_list args;

	result->state = BROKEN;
	va_start(args, format);
	vsnprintf(result->text, sizeof(result->text), format, args);
	va_end(args);
}

void require_result(const struct probe_result *result)
{
	if (result->state == BROKEN) {
		if (result->opens.any)
			case_record->opens = result->opens;
		case_broken("%s", result->text);
	}
	if (result->state == UNSUPPORTED)
		case_skip("%s", result->text);
}

bool is_required(const struct feature *feature)
{
	for (size_t i = 0; i < required_count; i++)
		if (required[i] == feature)
			return true;
	return false;
}

void skip_unless_required(const struct feature *feature, const char *reason)
{
	if (is_required(feature))
		case_broken("'%s' is required, but unsupported: %s", feature->name, reason);
	case_skip("%s", reason);
}

void require(const struct feature *feature)
{
	const struct probe_result *result;

	if (feature->parent)
		require(feature->parent);
	if (feature->of_core_pmu)
		target_enter(true);
	result = probe_once(feature->probe, feature, feature->of_core_pmu ? target_cpu() : -1);
	if (result->state == UNSUPPORTED)
		skip_unless_required(feature, result->text);
	require_result(result);
}

bool have(const struct feature *feature)
{
	return probe_once(feature->probe, feature, -1)->state == SUPPORTED;
}
