// SPDX-License-Identifier: GPL-2.0
#include "lib/measure.h"

struct event_result read_mark(struct event *e)
{
	noise_restart();
	ASSERT_OK(event_read(e));
	return e->result;
}

u64 source_jitter(const struct source *source, u64 count)
{
	if (source == &source_instructions)
		return count / INSTRUCTIONS_PER_INTERRUPT;
	if (source == &source_branches)
		return count * LOOP_INSTRUCTIONS / INSTRUCTIONS_PER_INTERRUPT;
	if (source == &source_cycles)
		return count / CYCLES_PER_SKEWED_CYCLE;
	if (source == &source_page_faults)
		return 0;
	return source->overcount(count);
}

bool expect_near(const struct site *site, const struct event *e, u64 value, u64 expected, u64 slack,
		 const char *rule)
{
	return expect_range(site, e, distance(value, expected), between(0, slack), true,
			    "%s (%llu against %llu)", rule, value, expected);
}

void expect_twins(const struct site *site, const struct event *e, const struct event *other,
		  const char *rule)
{
	const struct site count = { site->file, site->line, "the distance of their counts" };
	const struct site enabled = { site->file, site->line, "enabled" };
	const struct site running = { site->file, site->line, "running" };
	const struct event_result *twin = &other->result;

	if (!expect_near(&count, e, e->result.value, twin->value,
			 source_jitter(source_of(e), twin->value), rule) ||
	    !expect_range(&enabled, e, e->result.enabled, exactly(twin->enabled), false, "%s",
			  rule) ||
	    !expect_range(&running, e, e->result.running, exactly(twin->running), false, "%s",
			  rule))
		event_report(other);
}
