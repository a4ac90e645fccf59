// SPDX-License-Identifier: GPL-2.0
/* A kprobe event counts each entry to a kernel function, and a kretprobe event each return. */
#include <linux/hw_breakpoint.h>

#include "lib/require/privilege.h"
#include "lib/source/trace.h"
#include "lib/test.h"
#include "tests/common/trace.h"

TEST(obeys_the_general_rules)
{
	expect_trace_rules(&source_kprobe);
}

TEST(entry_and_return)
{
	struct event entry, retprobe;
	struct record record;
	struct ring ring;

	event_init_sampler(&entry, &source_kprobe, PERF_SAMPLE_ID);
	entry.attr.sample_period = 1;
	entry.attr.disabled = 0;
	retprobe = entry;
	retprobe.attr.config = PROBE_RETURN;
	/* The probed function emits PERF_RECORD_COMM between its entry and its return. */
	entry.attr.comm = 1;
	ASSERT_OK(event_open(&entry));
	ring_attach(&ring, &entry, 1);
	ASSERT_OK(event_open(&retprobe));
	ASSERT_OK(event_ioctl(&retprobe, PERF_EVENT_IOC_SET_OUTPUT, entry.fd));
	for (unsigned int call = 0; call < 3; call++) {
		emit_comm(call);
		ASSERT_RECORD(&ring, &record, SAMPLE, "a kprobe hit generates a sample");
		EXPECT_VALUE(record.origin.id, id_of(&entry), "the kprobe sample comes first");
		EXPECT_VALUE(record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK,
			     PERF_RECORD_MISC_KERNEL, "the sample has PERF_RECORD_MISC_KERNEL");
		ASSERT_COMMS(&ring, call, call, "the probed function still emits its COMM record");
		ASSERT_RECORD(&ring, &record, SAMPLE, "a kretprobe hit generates a sample");
		EXPECT_VALUE(record.origin.id, id_of(&retprobe), "the kretprobe sample comes last");
	}
}

/* One case for both, to share the slow kallsyms lookup. */
TEST(by_address_and_as_a_breakpoint)
{
	struct bound bound = { exactly(source_kprobe.per_unit), .evidence = "another task ran" };
	struct event probe, breakpoint;
	u64 switches;

	/* POWER has no execute breakpoints, and local calls skip a symbol's global entry point. */
	if (!ARCH_BREAKS_ON_EXECUTION || sizeof(long) < 8)
		case_skip("needs a 64-bit architecture with execute breakpoints");
	event_init_source(&probe, &source_kprobe);
	probe.attr.kprobe_func = 0;
	probe.attr.kprobe_addr = kernel_function_address();
	probe.attr.disabled = 0;
	ASSERT_OK(event_open(&probe));
	source_work(&source_kprobe, 1);
	ASSERT_OK(event_read(&probe));
	EXPECT_NOISY_COUNT(&probe, 1, "a kprobe can be placed by kprobe_addr");
	event_close(&probe);
	if (!HAVE(watchpoint))
		return;

	event_init_source(&breakpoint, &source_watchpoint);
	breakpoint.attr.bp_type = HW_BREAKPOINT_X;
	breakpoint.attr.bp_addr = probe.attr.kprobe_addr;
	breakpoint.attr.bp_len = sizeof(long);
	breakpoint.attr.exclude_kernel = 0;
	breakpoint.attr.disabled = 0;
	switches = context_switches();
	ASSERT_OK(event_open_with_cpu(&breakpoint, target_cpu()));
	source_work(&source_kprobe, 1);
	ASSERT_OK(event_read(&breakpoint));
	bound.above = context_switches() - switches;
	/* Another task on this CPU may have changed its comm too. */
	EXPECT_NOISY(&breakpoint, breakpoint.result.value, bound,
		     "an execute breakpoint counts a kernel function");
}

TEST(refusals)
{
	struct event e, good;

	event_init_source(&good, &source_kprobe);
	e = good;
	e.attr.kprobe_func = (uintptr_t)"no_such_function";
	EXPECT_ERRNO(event_open(&e), ENOENT, "an unknown kprobe_func is rejected");
	e.attr.kprobe_func = 1;
	EXPECT_ERRNO(event_open(&e), EFAULT, "a bad kprobe_func pointer is rejected");
	/* So that EACCES can only come from the kprobe PMU's own check. */
	good.attr.exclude_kernel = 1;
	drop_privilege(0);
	EXPECT_ERRNO(event_open(&good), EACCES, "a kprobe event needs CAP_PERFMON");
}

TEST_HARNESS_MAIN
