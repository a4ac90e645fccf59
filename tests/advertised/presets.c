// SPDX-License-Identifier: GPL-2.0
/*
 * A preset (a PAPI, generic hardware or cache event name) counts correctly, unless the PMU does not
 * support the event.
 */
#include <fnmatch.h>

#include "lib/source/activity.h"
#include "lib/source/named.h"
#include "tests/common/counting.h"
#include "lib/test.h"

SOURCE_FIXTURE(known, RETIRED_SOURCES);

TEST_F(known, matches_its_loop)
{
	bool is_branches = variant->source == &source_branches;
	const char *name = is_branches ? "PAPI_BR_INS:u" : "PAPI_TOT_INS:u";
	struct named_event *preset = must(case_event(name, NULL));
	struct event *e = &preset->event;

	ASSERT_OK(named_event_open(preset, 0, -1, -1, NULL));
	ASSERT_OK(event_enable(e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, e->result.value, count_bound(variant->source, 1),
		     "a PAPI preset counts the known workload");
}

FIXTURE(other) {};

FIXTURE_VARIANT(other)
{
	/* Generic hardware and cache event names; all other names are aliases of these. */
	const char *patterns[2];
};

/* clang-format off */
FIXTURE_VARIANT_ADD(other, cycles) { { "cycles" } };
FIXTURE_VARIANT_ADD(other, other_clocks) { { "ref-cycles", "bus-cycles" } };
FIXTURE_VARIANT_ADD(other, stalls) { { "stalled-*" } };
FIXTURE_VARIANT_ADD(other, branch_prediction) { { "branch-*" } };
FIXTURE_VARIANT_ADD(other, first_level_caches) { { "L1-*" } };
FIXTURE_VARIANT_ADD(other, last_level_cache) { { "cache-*", "LLC-*" } };
FIXTURE_VARIANT_ADD(other, tlbs) { { "?TLB-*" } };
FIXTURE_VARIANT_ADD(other, memory_node) { { "node-*" } };
/* clang-format on */

FIXTURE_SETUP(other)
{
	REQUIRE(hardware);
}

FIXTURE_TEARDOWN(other)
{
}

struct filter {
	const char *const *patterns;
	bool opened, moved;
};

static void try_preset(const struct event_entry *entry, void *context)
{
	struct filter *filter = context;
	struct named_event *preset;

	if (fnmatch(filter->patterns[0], entry->name, 0) &&
	    (!filter->patterns[1] || fnmatch(filter->patterns[1], entry->name, 0)))
		return;
	preset = must(case_event(xasprintf("%s:u", entry->name), NULL));
	if (named_event_open(preset, 0, -1, -1, NULL)) {
		/*
		 * x86 and POWER return EINVAL for cache events that their tables mark invalid, and
		 * Intel ENXIO where a hypervisor withholds OFFCORE_RSP.
		 */
		if (errno != ENOENT && errno != EOPNOTSUPP && errno != ENXIO &&
		    (errno != EINVAL || entry->kind != EVENT_CACHE))
			case_fail("%s fails with %s, which does not mean unsupported", entry->name,
				  errno_name(errno));
		return;
	}
	event_close(&preset->event);
	expect_counting_rules(&preset->event);
	filter->opened = true;
	filter->moved = filter->moved || event_moves(&preset->event);
}

TEST_F(other, obeys_the_basic_rules)
{
	struct filter filter = { variant->patterns };

	event_names_visit(case_names(), EVENT_HARDWARE | EVENT_CACHE, try_preset, &filter);
	if (!filter.opened)
		case_skip("the PMU supports none of these events");
	if (!filter.moved)
		case_skip("each of these events " STAYS_AT_ZERO);
}

TEST_HARNESS_MAIN
