// SPDX-License-Identifier: GPL-2.0
/*
 * Anyone may count a tracepoint. Its fields need privilege, whether a sample shows them or a filter
 * tests them: a filter turns the count into an answer about a field.
 */
#include "lib/require/privilege.h"
#include "lib/source/trace.h"
#include "lib/test.h"

FIXTURE(caller)
{
	struct event e;
	/* What perf_allow_kernel() and perf_allow_tracepoint() must say. */
	bool allow_kernel, allow_tracepoint;
};

FIXTURE_VARIANT(caller)
{
	long paranoid;
	u64 capabilities;
};

FIXTURE_VARIANT_ADD(caller, unrestricted) { -1 };
FIXTURE_VARIANT_ADD(caller, paranoid_0) { 0 };
FIXTURE_VARIANT_ADD(caller, paranoid_1) { 1 };
FIXTURE_VARIANT_ADD(caller, paranoid_2) { 2 };
FIXTURE_VARIANT_ADD(caller, perfmon) { 2, CAPABILITY(PERFMON) };

FIXTURE_SETUP(caller)
{
	source_need_time_to_close(&source_tracepoint);
	event_init_source(&self->e, &source_tracepoint);
	self->e.attr.exclude_kernel = 1;
	if (sysctl_get("perf_event_paranoid") != variant->paranoid)
		ASSERT_OK(sysctl_set("perf_event_paranoid", variant->paranoid));
	self->allow_kernel = variant->capabilities || variant->paranoid <= 1;
	self->allow_tracepoint = variant->capabilities || variant->paranoid < 0;
}

FIXTURE_TEARDOWN(caller)
{
}

static int set_filter(struct event *e, const char *filter)
{
	return event_ioctl(e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter);
}

TEST_F(caller, samples_raw_data)
{
	struct event *e = &self->e;

	drop_privilege(variant->capabilities);
	EXPECT_ERRNO(event_open(e), 0, "counting a tracepoint needs no privilege");
	e->attr.sample_type = PERF_SAMPLE_RAW;
	EXPECT_ERRNO(event_open(e), self->allow_tracepoint ? 0 : EPERM,
		     "PERF_SAMPLE_RAW needs perf_allow_tracepoint()");
}

/* TRACE_EVENT_FL_CAP_ANY: a task's own arguments are no secret to it. */
TEST_F(caller, samples_system_calls)
{
	struct event *e = &self->e;

	e->attr.config = tracepoint_id("raw_syscalls/sys_enter");
	e->attr.sample_type = PERF_SAMPLE_RAW;
	drop_privilege(variant->capabilities);
	EXPECT_ERRNO(event_open(e), 0, "the raw data of a task's system calls needs no privilege");
	if (variant->capabilities || variant->paranoid <= 0)
		EXPECT_ERRNO(event_open_with_cpu(e, target_cpu()),
			     self->allow_tracepoint ? 0 : EPERM,
			     "the raw data of a CPU's system calls needs perf_allow_tracepoint()");
}

TEST_F(caller, filters)
{
	struct event *e = &self->e;

	/* The caller of the ioctl counts, not the one who opened the event. */
	ASSERT_OK(event_open(e));
	drop_privilege(variant->capabilities);
	EXPECT_ERRNO(set_filter(e, "newcomm == \"a\""), self->allow_kernel ? 0 : EACCES,
		     "a filter needs perf_allow_kernel()");
	ASSERT_OK(event_open(e));
	EXPECT_ERRNO(set_filter(e, "common_pid == 1"), self->allow_kernel ? 0 : EACCES,
		     "a filter needs perf_allow_kernel()");
}

/* The field s is a pointer, so the filter would read the kernel's memory. */
TEST_F(caller, filters_on_a_kernel_string)
{
	static const char *const filters[] = {
		"s == \"a\"",
		"s ~ \"a*\"",
		"common_pid == 1 || s != \"a\"",
		"!(s == \"a\") && common_pid == 1",
	};
	int error = self->allow_tracepoint ? 0 : self->allow_kernel ? EPERM : EACCES;
	struct event *e = &self->e;

	e->attr.config = tracepoint_id("rcu/rcu_utilization");
	drop_privilege(variant->capabilities);
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		ASSERT_OK(event_open(e));
		if (!EXPECT_ERRNO(set_filter(e, filters[i]), error,
				  "a filter on a kernel string needs perf_allow_tracepoint(): %s",
				  filters[i]))
			return;
	}
	if (error == EPERM)
		EXPECT_ERRNO(set_filter(e, "common_pid == 1"), 0, "a rejected filter is not kept");
}

/* It hits in the page fault handler, where reading user memory would fault again. */
TEST(function_trace_is_restricted)
{
	struct event e;

	/* An open that succeeds patches each function of the kernel. */
	REQUIRE(intrusive);
	REQUIRE(registers);
	event_init_sampler(&e, &source_tracepoint, PERF_SAMPLE_CALLCHAIN);
	e.attr.config = tracepoint_id("ftrace/function");
	EXPECT_ERRNO(event_open(&e), EINVAL,
		     "sampling ftrace:function needs exclude_callchain_user");
	e.attr.exclude_callchain_user = 1;
	e.attr.sample_type = PERF_SAMPLE_STACK_USER;
	e.attr.sample_stack_user = sizeof(u64);
	EXPECT_ERRNO(event_open(&e), EINVAL, "ftrace:function rejects PERF_SAMPLE_STACK_USER");

	ASSERT_OK(sysctl_set("perf_event_paranoid", 0));
	e.attr.sample_type = e.attr.sample_period = 0;
	drop_privilege(0);
	EXPECT_ERRNO(event_open(&e), EPERM,
		     "counting ftrace:function needs perf_allow_tracepoint()");
}

TEST_HARNESS_MAIN
