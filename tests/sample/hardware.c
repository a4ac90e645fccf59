// SPDX-License-Identifier: GPL-2.0
/*
 * If the PMU supports them, precise_ip samples hit the workload loop, and PERF_SAMPLE_BRANCH_STACK
 * has the loop's branch.
 */
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/caps.h"

#define UNITS 4

static void sample_the_loop(struct event *e, struct ring *ring)
{
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	work_loop(UNITS * e->attr.sample_period / ARCH_MIN_LOOP_CYCLES);
	ASSERT_OK(event_disable(e));
}

/* Drivers use different errnos for an unsupported feature. One that is @advertised must open. */
static bool is_unsupported(struct event *e, bool advertised)
{
	int opened = event_open(e);

	if (opened && !advertised && (errno == EOPNOTSUPP || errno == EINVAL || errno == ENOENT))
		return true;
	return ASSERT_OK(opened);
}

TEST(precise_ip)
{
	for (int level = 1; level <= 3; level++) {
		unsigned int samples = 0, elsewhere = 0;
		struct record record;
		struct ring ring;
		struct event e;

		event_init_sampler(&e, &source_cycles, PERF_SAMPLE_IP);
		e.attr.precise_ip = level;
		/* AMD IBS does not support exclude_kernel. */
		if (is_unsupported(&e, level <= pmu_capability("max_precise") &&
					       !pmu_find(machine_pmus(), "ibs_op"))) {
			if (level > 1)
				break;
			case_skip("the PMU does not support precise_ip for user space");
		}
		sample_the_loop(&e, &ring);
		for (; next_record_of(&ring, &record, PERF_RECORD_SAMPLE); samples++)
			elsewhere += !is_workload_address(record.sample.ip);
		EXPECT_VALUE(samples, at_least(1), "the workload generates precise samples");
		EXPECT_VALUE(elsewhere, between(0, 1), "a precise sample's ip is in the loop");
		ring_unmap(&ring);
		event_close(&e);
	}
}

TEST(branch_stack)
{
	unsigned int loops = 0, wrong = 0;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_cycles, PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK);
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	/* AMD BRS works only with its own taken-branches event. */
	if (is_unsupported(&e,
			   pmu_capability("branches") &&
				   !pmu_file_exists("%s/events/branch-brs", target_pmu()->path)))
		case_skip("the PMU has no branch stack for cycles");
	sample_the_loop(&e, &ring);
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE)) {
		const struct perf_branch_entry *newest = (const void *)record.sample.branches.words;
		const void *end = record.sample.branches.words + record.sample.branches.count;

		if (!is_workload_address(record.sample.ip) || !record.sample.branches.count)
			continue;
		/* Skip interrupt entries and returns: branches with one end in the loop. */
		while ((const void *)(newest + 1) < end &&
		       is_workload_address(newest->from) != is_workload_address(newest->to))
			newest++;
		if (is_workload_address(newest->from) && is_workload_address(newest->to) &&
		    newest->to < newest->from)
			loops++;
		else
			wrong++;
	}
	EXPECT_VALUE(loops, at_least(1), "samples in the loop record its backward branch");
	EXPECT_VALUE(wrong, between(0, 1), "the newest branch entry is the loop's backward branch");
}

SOURCE_FIXTURE(software, SOFTWARE_SOURCES);

TEST_F(software, has_no_branch_stack)
{
	struct event e;

	event_init_sampler(&e, variant->source, PERF_SAMPLE_BRANCH_STACK);
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	EXPECT_ERRNO(event_open(&e), EOPNOTSUPP, "software events reject PERF_SAMPLE_BRANCH_STACK");
}

TEST_HARNESS_MAIN
