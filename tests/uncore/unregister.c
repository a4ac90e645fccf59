// SPDX-License-Identifier: GPL-2.0
/* A PMU that is unregistered revokes its open events: they keep their counts, and refuse the rest. */
#include <poll.h>

#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/tracer.h"
#include "tests/common/uncore.h"

FIXTURE(revoked)
{
	struct event e;
	int cpu;
};

FIXTURE_SETUP(revoked)
{
	self->cpu = event_init_test_uncore(&self->e);
	REQUIRE(intrusive);
	self->e.attr.disabled = 0;
	ASSERT_OK(event_open_with_cpu(&self->e, self->cpu));
}

FIXTURE_TEARDOWN(revoked)
{
}

TEST_F(revoked, keeps_its_count_for_good)
{
	struct event *e = &self->e, fresh = *e;
	struct event_result mark;

	test_pmu_count(1);
	test_pmu_set_registered(false);
	mark = read_mark(e);
	EXPECT_RESULT(e, value, 1, "a revoked event keeps its count");
	test_pmu_count(10);
	test_pmu_set_registered(true);
	ASSERT_OK(event_open_with_cpu(&fresh, self->cpu));
	test_pmu_count(100);
	ASSERT_OK(event_read(e));
	ASSERT_OK(event_read(&fresh));
	EXPECT_FROZEN(e, mark, "a revoked event does not come back with its PMU");
	EXPECT_RESULT(&fresh, value, 100, "a new event counts once the PMU is back");
}

TEST_F(revoked, refuses_the_rest)
{
	struct event *e = &self->e, other = *e;
	struct ring ring;
	u64 id;

	test_pmu_set_registered(false);
	EXPECT_ERRNO(event_enable(e), ENODEV, "a revoked event takes no ioctl");
	EXPECT_ERRNO(event_id(e, &id), ENODEV, "a revoked event takes no ioctl");
	EXPECT_ERRNO(ring_map(&ring, e, 1, false), ENODEV, "a revoked event cannot be mapped");
	EXPECT_VALUE(poll_now(e), POLLERR, "a revoked event polls as an error");
	EXPECT_ERRNO(event_open_with_cpu(&other, self->cpu), ENOENT, "the PMU's type is gone");
	EXPECT_THAT(!pmu_file_exists("%s", pmu_find(machine_pmus(), e->name)->path),
		    "the PMU leaves sysfs");
	event_init_dummy(&other);
	EXPECT_ERRNO(event_open_with_options(&other, -1, self->cpu, e->fd), ENODEV,
		     "a revoked event takes no sibling");
}

static void await_error(void *e)
{
	expect_wakeup(e, POLLERR, "revoking an event ends a poll()");
}

TEST_F(revoked, wakes_a_sleeping_reader)
{
	struct child *reader;
	struct ring ring;

	ring_attach(&ring, &self->e, 1);
	reader = child_start_thread();
	child_begin_call(reader, await_error, &self->e);
	child_await_sleep(reader);
	test_pmu_set_registered(false);
	child_end_call(reader);
}

static void overflow(void *unused)
{
	test_pmu_overflow(0);
}

TEST_F(revoked, has_its_childrens_counts)
{
	struct child *child;
	struct event e;

	event_init_test_sampler(&e, 0, 0);
	e.attr.disabled = 0;
	e.attr.inherit = 1;
	ASSERT_OK(event_open(&e));
	child = child_start();
	child_call(child, overflow, NULL);
	overflow(NULL);
	test_pmu_set_registered(false);
	child_finish(child_start());
	child_finish(child);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 2, "a revoked event has the counts of its inherited events");
}

TEST_F(revoked, leaves_its_trace_mapped)
{
	const size_t bytes = 1000;
	struct tracer tracer;

	tracer_init_known(&tracer);
	tracer_start(&tracer, false);
	tracer_work(&tracer, bytes);
	test_pmu_set_registered(false);
	tracer_work(&tracer, bytes);
	EXPECT_VALUE(aux_head(&tracer), bytes, "revoking an AUX event publishes its trace");
	expect_trace_at(&tracer, 0, bytes, 0, "the AUX area outlives the PMU");
	tracer_close(&tracer);
}

/* It is scheduled through its leader's PMU. Whether it counts on is left open. */
TEST_F(revoked, leaves_a_software_sibling_harmless)
{
	struct event sibling, later;

	event_init_dummy(&sibling);
	later = sibling;
	ASSERT_OK(event_open_with_options(&sibling, -1, self->cpu, self->e.fd));
	test_pmu_set_registered(false);
	ASSERT_OK(event_read(&sibling));
	EXPECT_RESULT(&sibling, running, between(1, sibling.result.enabled),
		      "a software sibling keeps its times");
	event_close(&sibling);
	EXPECT_ERRNO(event_open_with_cpu(&later, self->cpu), 0, "its CPU still takes events");
}

TEST_HARNESS_MAIN
