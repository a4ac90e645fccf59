// SPDX-License-Identifier: GPL-2.0
#include "lib/case/overhead.h"
#include "lib/source/count.h"

struct event_result read_mark(struct event *e)
{
	overhead_restart();
	ASSERT_OK(event_read(e));
	return e->result;
}

struct bound near_count(const struct event *e, u64 count, u64 slack)
{
	struct bound bound = source_bound(source_of(e), around(count, slack));

	/* A stray page fault is in both counts. */
	bound.below = bound.above = source_of(e)->jitter ? bound.above : 0;
	return bound;
}

void expect_same(const struct site *site, const struct event *e, const struct event *other,
		 const char *rule)
{
	const struct site value = { site->file, site->line, "value" };
	const struct site enabled = { site->file, site->line, "enabled" };
	const struct site running = { site->file, site->line, "running" };
	const struct event_result *a = &e->result, *b = &other->result;

	if (!expect_range(&enabled, e, a->enabled, exactly(b->enabled), "%s", rule) ||
	    !expect_range(&running, e, a->running, exactly(b->running), "%s", rule) ||
	    !expect_noisy(&value, e, a->value,
			  near_count(e, b->value, source_jitter(source_of(e), b->value)), "%s",
			  rule))
		event_report(other);
}
