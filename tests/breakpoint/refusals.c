// SPDX-License-Identifier: GPL-2.0
/*
 * An invalid breakpoint, or one on a kernel address without permission, is rejected and leaks no
 * slot.
 */
#include <linux/hw_breakpoint.h>

#include "lib/require/privilege.h"
#include "lib/test.h"

/* In the upper half of the address space on every architecture. */
#define KERNEL_ADDRESS (-4096UL * 4096)

FIXTURE(refused)
{
	struct event good;
	unsigned int slots;
};

FIXTURE_SETUP(refused)
{
	self->slots = source_capacity(&source_watchpoint);
	event_init_source(&self->good, &source_watchpoint);
}

FIXTURE_TEARDOWN(refused)
{
}

static void expect_all_slots(FIXTURE_DATA(refused) * self)
{
	for (unsigned int i = 0; i < self->slots; i++)
		EXPECT_ERRNO(event_open(&self->good), 0, "a failed open leaks no slot");
}

TEST_F(refused, nonsense)
{
	static const int types[] = { HW_BREAKPOINT_EMPTY, HW_BREAKPOINT_INVALID,
				     HW_BREAKPOINT_X | HW_BREAKPOINT_W, 8 };
	struct event e = self->good;

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		e.attr.bp_type = types[i];
		/* POWER checks only the R and W bits. */
		if (ARCH_BREAKS_ON_EXECUTION || !(types[i] & HW_BREAKPOINT_RW) ||
		    types[i] == HW_BREAKPOINT_INVALID)
			EXPECT_ERRNO(event_open(&e), EINVAL, "bp_type %d is rejected", types[i]);
	}
	e = self->good;
	e.attr.bp_len = 0;
	EXPECT_ERRNO(event_open(&e), EINVAL, "bp_len 0 is rejected");
	e.attr.bp_len = 4097;
	EXPECT_ERRNO(event_open(&e), EINVAL, "an unsupported bp_len is rejected");
	expect_all_slots(self);
}

TEST_F(refused, in_the_kernel)
{
	struct event e = self->good;

	e.attr.bp_addr = KERNEL_ADDRESS;
	if (sizeof(long) < 8)
		case_skip("a 32-bit program does not know the kernel's address range");
	EXPECT_ERRNO(event_open(&e), EINVAL, "a kernel bp_addr is rejected with exclude_kernel");
	/* Intrusive: it reserves a slot on the CPU, for all tasks, before it is rejected. */
	if (HAVE(cpu_wide) && settings.intrusive)
		EXPECT_ERRNO(event_open_with_cpu(&e, target_cpu()), EINVAL,
			     "a CPU-wide kernel bp_addr is rejected with exclude_kernel");
	expect_all_slots(self);
}

TEST_F(refused, in_the_kernel_without_privilege)
{
	struct event e = self->good;

	REQUIRE(cpu_wide);
	if (sizeof(long) < 8)
		case_skip("a 32-bit program does not know the kernel's address range");
	ASSERT_OK(sysctl_set("perf_event_paranoid", 2));
	e.attr.bp_addr = KERNEL_ADDRESS;
	e.attr.exclude_kernel = 0;
	ASSERT_OK(event_open_with_cpu(&e, target_cpu()));
	event_close(&e);
	drop_privilege(CAPABILITY(PERFMON));
	EXPECT_ERRNO(event_open_with_cpu(&e, target_cpu()), EPERM,
		     "a kernel bp_addr needs CAP_SYS_ADMIN");
	expect_all_slots(self);
}

TEST_HARNESS_MAIN
