// SPDX-License-Identifier: GPL-2.0
/* perf's sysctls and sysfs tunables validate their values, and the limits take effect. */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "pmu/file.h"

TEST(max_stack)
{
	long limit = sysctl_get("perf_event_max_stack");
	struct event e;

	event_init_dummy(&e);
	e.attr.sample_type = PERF_SAMPLE_CALLCHAIN;
	if (limit >= UINT16_MAX)
		case_skip("sample_max_stack cannot exceed this kernel.perf_event_max_stack");
	for (int open_events = 0; open_events < 2; open_events++) {
		e.attr.sample_max_stack = limit + 1;
		EXPECT_ERRNO(event_open(&e), EOVERFLOW,
			     "sample_max_stack > perf_event_max_stack is rejected");
		e.attr.sample_max_stack = limit;
		EXPECT_ERRNO(event_open(&e), 0, "sample_max_stack may equal perf_event_max_stack");
	}
}

TEST(max_stack_can_be_set)
{
	struct event e, rejected;
	struct record record;
	struct ring ring;

	REQUIRE(registers);
	if (sysctl_set("perf_event_max_stack", 1) && errno == EBUSY)
		case_skip("another program is sampling callchains");
	event_init_sampler(&e, &source_page_faults, PERF_SAMPLE_CALLCHAIN);
	e.attr.sample_period = 1;
	rejected = e;
	rejected.attr.sample_max_stack = 2;
	EXPECT_ERRNO(event_open(&rejected), EOVERFLOW, "a new perf_event_max_stack takes effect");
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	sample_load(&e, fresh_page(), 0);
	ASSERT_RECORD(&ring, &record, SAMPLE, "a page fault generates a sample");
	EXPECT_VALUE(record.sample.callchain.count, 2,
		     "sample_max_stack defaults to perf_event_max_stack");
	for (int limit = 0; limit <= 2; limit += 2)
		EXPECT_ERRNO(sysctl_set("perf_event_max_stack", limit), EBUSY,
			     "perf_event_max_stack is locked while callchain events exist");
	EXPECT_VALUE(sysctl_get("perf_event_max_stack"), 1, "a rejected write keeps the old value");
	ring_unmap(&ring);
	event_close(&e);
	EXPECT_ERRNO(sysctl_set("perf_event_max_stack", 2), 0,
		     "perf_event_max_stack is writable after the last callchain event closes");
	EXPECT_ERRNO(sysctl_set("perf_event_max_stack", -1), EINVAL,
		     "a negative perf_event_max_stack is rejected");
}

TEST(sample_rate)
{
	struct event e;

	ASSERT_OK(sysctl_set("perf_cpu_time_max_percent", 25));
	ASSERT_OK(sysctl_set("perf_event_max_sample_rate", 5000));
	event_init_dummy(&e);
	e.attr.freq = 1;
	e.attr.sample_freq = 5000;
	EXPECT_ERRNO(event_open(&e), 0, "perf_event_max_sample_rate limits sample_freq");
	e.attr.sample_freq++;
	EXPECT_ERRNO(event_open(&e), EINVAL, "perf_event_max_sample_rate limits sample_freq");
	EXPECT_ERRNO(sysctl_set("perf_event_max_sample_rate", 0), EINVAL,
		     "perf_event_max_sample_rate=0 is rejected");
	EXPECT_ERRNO(sysctl_set("perf_cpu_time_max_percent", 101), EINVAL,
		     "perf_cpu_time_max_percent > 100 is rejected");
	for (int percent = 0; percent <= 100; percent += 100) {
		ASSERT_OK(sysctl_set("perf_cpu_time_max_percent", percent));
		EXPECT_ERRNO(sysctl_set("perf_event_max_sample_rate", 6000), EINVAL,
			     "the max sample rate is read-only while dynamic throttling is off");
	}
	ASSERT_OK(sysctl_set("perf_cpu_time_max_percent", 25));
	EXPECT_VALUE(sysctl_get("perf_event_max_sample_rate"), 5000,
		     "a rejected write keeps the old value");
}

/*
 * Writes no valid value, which would hide the boot default from later cases. multiplex/rotation
 * writes one.
 */
TEST(rotation_interval)
{
	long before, after;
	const char *path;

	REQUIRE(hardware);
	path = settable_interval_file();
	ASSERT_OK(pmu_file_read_number(&before, "%s", path));
	EXPECT_ERRNO(system_set(path, "0"), EINVAL, "perf_event_mux_interval_ms=0 is rejected");
	EXPECT_ERRNO(system_set(path, "soon"), EINVAL,
		     "perf_event_mux_interval_ms must be a number");
	ASSERT_OK(pmu_file_read_number(&after, "%s", path));
	EXPECT_VALUE(after, before, "a rejected write keeps the old value");
}

TEST_HARNESS_MAIN
