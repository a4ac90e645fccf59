// SPDX-License-Identifier: GPL-2.0
#include "lib/case/overhead.h"
#include "lib/source/source.h"

void source_describe(const struct source *source, struct event *e)
{
	event_init_opts(e, source->config, source->type, source->name);
	e->attr.disabled = 1;
	e->attr.exclude_kernel = 1;
	e->attr.exclude_hv = 1;
	if (source->describe)
		source->describe(source, e);
	overhead_add_calls(1);
}

void source_work(const struct source *source, unsigned int units)
{
	overhead_add_calls(1);
	source->work(units * source->work_per_unit);
}

struct range source_range(const struct source *source, u64 min, u64 max)
{
	max *= source->per_unit;
	return between(min * source->per_unit,
		       max + (source->overcount ? source->overcount(max) : 0));
}

u64 source_jitter(const struct source *source, u64 count)
{
	return source->jitter ? source->jitter(count) : 0;
}

struct bound source_bound(const struct source *source, struct range range)
{
	struct bound bound = { range };

	if (source->add_noise)
		source->add_noise(source, &bound);
	return bound;
}

struct bound count_bound(const struct source *source, u64 units)
{
	return source_bound(source, source_range(source, units, units));
}
