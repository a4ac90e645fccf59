// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_RECORD_CGROUP reports the id and path of each new cgroup. PERF_SAMPLE_CGROUP is the id of
 * the sampled task's cgroup.
 */
#include "lib/fixture/cgroup.h"
#include "lib/test.h"

TEST(new_cgroup_is_told)
{
	/* Each name is one character shorter than the last, to cover every padding length. */
	struct cgroup cgroups[sizeof(u64) + 1];
	struct record record;
	struct ring ring;
	struct event e;

	REQUIRE(cgroup);
	event_init_dummy(&e);
	e.attr.cgroup = 1;
	e.attr.sample_id_all = 1;
	e.attr.sample_type = PERF_SAMPLE_TID;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	for (size_t i = 0; i < ARRAY_SIZE(cgroups); i++) {
		cgroup_make(&cgroups[i], i == sizeof(u64) ? cgroups : NULL, &"abcdefghi"[i]);
		ASSERT_RECORD(&ring, &record, CGROUP, "a new cgroup generates a CGROUP record");
		EXPECT_VALUE((ino_t)record.cgroup_id, cgroups[i].id,
			     "the record has the cgroup id");
		EXPECT_VALUE(record.name, cgroups[i].name, "the record has the cgroup path");
		EXPECT_VALUE(record.origin.tid, gettid(), "the record has sample_id");
	}
	ASSERT_RECORD(&ring, NULL, NONE, "a new cgroup generates only one record");
}

TEST(sample_has_the_cgroup)
{
	struct cgroup cgroups[2];
	struct record record;
	struct ring ring;
	struct event e;

	REQUIRE(cgroup);
	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_CGROUP);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	for (size_t i = 0; i < ARRAY_SIZE(cgroups); i++) {
		cgroup_make(&cgroups[i], i ? cgroups : NULL, "name");
		cgroup_enter(&cgroups[i], 0);
		ASSERT_OK(event_enable(&e));
		work_touch_pages(e.attr.sample_period);
		ASSERT_OK(event_disable(&e));
		ASSERT_RECORD(&ring, &record, SAMPLE, "each sample_period generates a sample");
		EXPECT_VALUE((ino_t)record.sample.cgroup, cgroups[i].id,
			     "PERF_SAMPLE_CGROUP is the task's cgroup id");
		count_records(&ring, PERF_RECORD_SAMPLE);
	}
}

TEST_HARNESS_MAIN
