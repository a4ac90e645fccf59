// SPDX-License-Identifier: GPL-2.0
/* The core passes on what only a driver can know: branch stacks, and samples that hardware lost. */
#include "lib/test.h"
#include "tests/common/test_pmu.h"

#define HW_IDX 5

static void start(struct event *e, struct ring *ring)
{
	ASSERT_OK(event_open(e));
	ring_attach(ring, e, 1);
	ASSERT_OK(event_enable(e));
}

static void expect_branches(unsigned int branches, bool has_index, u64 hw_idx)
{
	const struct record_sample *sample;
	struct record record;
	struct ring ring;
	struct event e;

	/* The field after the stack shows whether the stack has the right length. */
	event_init_test_sampler(&e, 0, PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_DATA_SRC);
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	if (has_index)
		e.attr.branch_sample_type |= PERF_SAMPLE_BRANCH_HW_INDEX;
	e.attr.config = branches;
	e.attr.config1 = HW_IDX;
	start(&e, &ring);
	test_pmu_overflow(0);
	ASSERT_RECORD(&ring, &record, SAMPLE, "an overflow generates a sample");
	sample = &record.sample;
	EXPECT_VALUE(sample->branch_hw_index, hw_idx, "hw_idx is the driver's, or -1 without one");
	EXPECT_VALUE(sample->data_source & PERF_MEM_OP_NA, PERF_MEM_OP_NA,
		     "data_src follows the branch stack");
	if (EXPECT_VALUE(sample->branches.count, 3 * branches, "the stack has the driver's length"))
		for (unsigned int i = 0; i < branches; i++) {
			EXPECT_VALUE(sample->branches.words[3 * i], 2 * i, "an entry has its from");
			EXPECT_VALUE(sample->branches.words[3 * i + 1], 2 * i + 1,
				     "an entry has its to");
		}
	ring_unmap(&ring);
	event_close(&e);
}

TEST(branch_stack)
{
	expect_branches(3, false, 0);
	expect_branches(3, true, HW_IDX);
}

TEST(empty_branch_stack)
{
	expect_branches(0, false, 0);
	expect_branches(0, true, ~0ULL);
}

TEST(lost_samples)
{
	struct record record;
	struct ring ring;
	struct event e;

	event_init_test_sampler(&e, 0, PERF_SAMPLE_TID | PERF_SAMPLE_IDENTIFIER);
	e.attr.sample_id_all = 1;
	start(&e, &ring);
	test_pmu_lose(0, 42);
	ASSERT_RECORD(&ring, &record, LOST_SAMPLES, "a driver's loss generates LOST_SAMPLES");
	EXPECT_VALUE(record.lost.count, 42, "the record has the driver's count");
	expect_sample_id(&e, &record, &(struct expected_sample_id) { getpid(), gettid() });
	ASSERT_RECORD(&ring, NULL, NONE, "a loss is reported once");
}

TEST_HARNESS_MAIN
