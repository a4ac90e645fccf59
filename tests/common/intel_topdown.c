// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "pmu/file.h"
#include "tests/common/intel_topdown.h"

void init_topdown(struct event *members)
{
	static const char *const names[] = { "slots", "topdown-retiring", "topdown-bad-spec",
					     "topdown-fe-bound", "topdown-be-bound" };

	source_use(&source_cycles);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct named_event *named;

		if (!pmu_file_exists("%s/events/%s", target_pmu()->path, names[i]))
			case_skip("needs Intel's topdown metrics");
		named = must(case_event(xasprintf("%s/%s/u", target_pmu()->name, names[i]), NULL));
		members[i] = named->event;
		members[i].attr.disabled = !i;
	}
}

void expect_metrics_sum(const struct event *slots)
{
	u64 total = slots->result.value, sum = 0;

	for (int i = 1; i <= METRICS; i++)
		sum += slots[i].result.value;
	EXPECT_VALUE(sum, around(total, METRICS * total / METRIC_STEPS),
		     "the four metrics add up to the slots");
}

struct range same_width(u64 width)
{
	struct range range = around(width, width / 20);
	long smt;

	/* An SMT sibling may take half of the slots in one measurement, and none in the other. */
	if (!pmu_file_read_number(&smt, "/sys/devices/system/cpu/smt/active") && smt)
		range = between(range.min / 2, range.max * 2);
	return range;
}
