// SPDX-License-Identifier: GPL-2.0
/* An aux_output event writes to its leader's AUX area, as PEBS does to Intel PT's. */
#include "lib/test.h"
#include "tests/common/tracer.h"

#define HW_ID 0x123456789abcULL

FIXTURE(output)
{
	struct tracer tracer;
	struct event sampler;
};

FIXTURE_SETUP(output)
{
	tracer_init_known(&self->tracer);
	event_init_test_sampler(&self->sampler, 0, 0);
	self->sampler.attr.disabled = 0;
	self->sampler.attr.aux_output = 1;
	self->sampler.attr.config1 = HW_ID;
}

FIXTURE_TEARDOWN(output)
{
}

/* Both on the case's CPU, so that they can be inherited and mapped. */
static void start(FIXTURE_DATA(output) * self)
{
	struct event *leader = &self->tracer.e;

	ASSERT_OK(event_open_with_options(leader, 0, target_cpu(), -1));
	tracer_map(&self->tracer, false);
	ASSERT_OK(event_open_with_options(&self->sampler, 0, target_cpu(), leader->fd));
	ASSERT_OK(event_ioctl(&self->sampler, PERF_EVENT_IOC_SET_OUTPUT, leader->fd));
	ASSERT_OK(event_enable(leader));
}

static void overflow(void *unused)
{
	test_pmu_overflow(0);
}

TEST_F(output, goes_to_the_aux_area)
{
	struct ring *ring = &self->tracer.ring;

	start(self);
	overflow(NULL);
	EXPECT_VALUE(tracer_stop(&self->tracer), AUX_OUTPUT_BYTES, "the sample is in the trace");
	ASSERT_RECORD(ring, NULL, ITRACE_START, "the AUX event is scheduled first");
	ASSERT_RECORD(ring, NULL, AUX_OUTPUT_HW_ID, "the driver reports the event's hardware id");
	EXPECT_VALUE(*(const u64 *)record_body(ring), HW_ID, "the record has the driver's id");
}

TEST_F(output, is_inherited_with_its_leader)
{
	self->tracer.e.attr.inherit = self->sampler.attr.inherit = 1;
	start(self);
	prevent_context_swap();
	child_call(child_start(), overflow, NULL);
	EXPECT_VALUE(tracer_stop(&self->tracer), AUX_OUTPUT_BYTES,
		     "an inherited aux_output event is linked to the inherited leader");
}

TEST_F(output, ends_with_its_leader)
{
	start(self);
	tracer_close(&self->tracer);
	EXPECT_ERRNO(event_read(&self->sampler), ENODATA,
		     "closing the AUX event puts its aux_output events into error state");
}

TEST_F(output, refusals)
{
	struct event *e = &self->sampler, *leader = &self->tracer.e, other;

	event_init_dummy(&other);
	ASSERT_OK(event_open(&other));
	ASSERT_OK(event_open(leader));
	EXPECT_ERRNO(event_open(e), EINVAL, "aux_output needs a leader");
	EXPECT_ERRNO(event_open_with_group(e, other.fd), EINVAL, "aux_output needs an AUX leader");
	e->attr.aux_sample_size = 8;
	EXPECT_ERRNO(event_open_with_group(e, leader->fd), EINVAL,
		     "aux_output and aux_sample_size exclude each other");
}

TEST_HARNESS_MAIN
