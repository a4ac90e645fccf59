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

/* MODIFY_ATTRIBUTES validates by a path of its own. A kernel that arms the address can crash. */
TEST_F(refused, when_moved_into_the_kernel)
{
	struct event events[2] = { self->good, self->good };

	REQUIRE(intrusive);
	REQUIRE(kernel_counting);
	source_need_events(&source_watchpoint, 2);
	if (sizeof(long) < 8)
		case_skip("a 32-bit program does not know the kernel's address range");
	for (int i = 0; i < 2; i++) {
		events[i].attr.exclude_kernel = !i;
		events[i].attr.disabled = 0;
		ASSERT_OK(event_open(&events[i]));
	}
	drop_privilege(CAPABILITY(PERFMON));

	for (int i = 0; i < 4; i++) {
		struct perf_event_attr attr = events[i % 2].attr;
		int modified;

		attr.bp_addr = KERNEL_ADDRESS;
		attr.disabled = i / 2;
		modified = event_ioctl(&events[i % 2], PERF_EVENT_IOC_MODIFY_ATTRIBUTES,
				       (uintptr_t)&attr);
		/* arm64 has no kernel breakpoints for a task, and says so first. */
		EXPECT_THAT(
			modified && (errno == EINVAL || (!attr.exclude_kernel && errno == EPERM)),
			"MODIFY_ATTRIBUTES rejects a kernel bp_addr, with exclude_kernel %d and disabled %d",
			!(i % 2), i / 2);
	}
	source_work(&source_watchpoint, 1);
	read_each(events, 2);
	for (int i = 0; i < 2; i++)
		EXPECT_NOISY_COUNT(&events[i], 1, "a failed MODIFY_ATTRIBUTES changes nothing");
}

TEST_F(refused, after_it_has_its_slot)
{
	struct event e = self->good, leader;

	event_init_dummy(&leader);
	ASSERT_OK(event_open_with_options(&leader, 0, target_cpu(), -1));
	EXPECT_ERRNO(event_open_with_group(&e, leader.fd), EINVAL, "a group has one CPU");
	expect_all_slots(self);
}

TEST_HARNESS_MAIN
