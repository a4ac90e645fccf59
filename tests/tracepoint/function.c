// SPDX-License-Identifier: GPL-2.0
/* ftrace:function counts and samples the calls of the kernel functions that its filter names. */
#include "lib/source/trace.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/raw.h"

#define FUNCTION "ftrace/function"
#define CALLS 10
/* The traced address lies after a function's landing pad, or after POWER's global entry. */
#define MAX_ENTRY_BYTES 32

TEST(filter_selects_a_function)
{
	struct record record;
	struct ring ring;
	struct event e;
	u64 address;

	/* The open patches each function of the kernel, which takes an emulator seconds. */
	REQUIRE(intrusive);
	REQUIRE(long);
	event_init_sampler(&e, &source_tracepoint, PERF_SAMPLE_RAW);
	address = kernel_function_address();
	e.attr.config = tracepoint_id(FUNCTION);
	e.attr.sample_period = 1;
	e.attr.exclude_callchain_user = 1;
	if (!pmu_file_exists("/proc/sys/kernel/ftrace_enabled") || !sysctl_get("ftrace_enabled"))
		case_skip("needs CONFIG_FUNCTION_TRACER, and kernel.ftrace_enabled=1");
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)"parent_ip == 1"),
		     EINVAL, "only ip can be filtered");
	ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)"ip == " KERNEL_FUNCTION));

	emit_comms(0, CALLS);
	ASSERT_OK(event_enable(&e));
	emit_comms(0, CALLS);
	child_work(child_start(), &source_tracepoint, 1);
	ASSERT_OK(event_disable(&e));
	emit_comms(0, CALLS);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, CALLS, "the task's own calls count, while the event is enabled");
	for (int i = 0; i < CALLS; i++) {
		ASSERT_RECORD(&ring, &record, SAMPLE, "each call generates a sample");
		EXPECT_VALUE(raw_number(&record, tracepoint_field(FUNCTION, " ip;"), sizeof(u64)),
			     around(address, MAX_ENTRY_BYTES),
			     "the raw data has the function's ip");
	}
	ASSERT_RECORD(&ring, NULL, NONE, "no other function generates a sample");
}

TEST_HARNESS_MAIN
