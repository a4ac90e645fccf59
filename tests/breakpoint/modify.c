// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_EVENT_IOC_MODIFY_ATTRIBUTES changes bp_addr, bp_len, bp_type and disabled of a breakpoint
 * and of its inherited events, and rejects any other change.
 */
#include <linux/hw_breakpoint.h>

#include "lib/test.h"

FIXTURE(modify)
{
	struct event e;
	/* The attr that the kernel currently holds. */
	struct perf_event_attr attr;
};

FIXTURE_SETUP(modify)
{
	event_init_source(&self->e, &source_watchpoint);
	self->e.attr.disabled = 0;
	self->e.attr.inherit = 1;
	ASSERT_OK(event_open(&self->e));
	prevent_context_swap();
	self->attr = self->e.attr;
}

FIXTURE_TEARDOWN(modify)
{
}

static int modify(struct event *e, const struct perf_event_attr *attr)
{
	return event_ioctl(e, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, (uintptr_t)attr);
}

/* Each access is repeated a different power of two times, so the count shows which ones hit. */
static void touch_around(void *unused)
{
	volatile unsigned int *word = watched_word();

	word[0] = 1;
	for (int i = 0; i < 2; i++)
		((volatile char *)&word[2])[0] = 1;
	for (int i = 0; i < 4; i++)
		((volatile char *)&word[2])[3] = 1;
	for (int i = 0; i < 8; i++)
		(void)((volatile char *)&word[2])[0];
}

static void expect_hits(struct event *e, struct child *child, u64 hits, const char *rule)
{
	struct event_result mark = read_mark(e);

	touch_around(NULL);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, mark.value + hits, "%s", rule);
	child_call(child, touch_around, NULL);
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, mark.value + 2 * hits, "%s, in an inherited event too", rule);
}

TEST_F(modify, address_length_type_and_state)
{
	struct child *child;

	/* Neither the first child nor the last. */
	child_start();
	child = child_start();
	child_start_thread();
	expect_hits(&self->e, child, 1, "a watchpoint counts its word");
	self->attr.bp_addr += 2 * sizeof(int);
	ASSERT_OK(modify(&self->e, &self->attr));
	expect_hits(&self->e, child, 2 + 4, "MODIFY_ATTRIBUTES changes bp_addr");
	self->attr.bp_len = 1;
	ASSERT_OK(modify(&self->e, &self->attr));
	expect_hits(&self->e, child, 2, "MODIFY_ATTRIBUTES changes bp_len");
	self->attr.bp_type = HW_BREAKPOINT_RW;
	ASSERT_OK(modify(&self->e, &self->attr));
	expect_hits(&self->e, child_start(), 2 + 8,
		    "MODIFY_ATTRIBUTES changes bp_type, also for later children");
	self->attr.disabled = 1;
	ASSERT_OK(modify(&self->e, &self->attr));
	expect_hits(&self->e, child, 0, "MODIFY_ATTRIBUTES can disable the event");
	self->attr.disabled = 0;
	ASSERT_OK(modify(&self->e, &self->attr));
	expect_hits(&self->e, child, 2 + 8, "MODIFY_ATTRIBUTES can enable the event");
	EXPECT_RESULT(&self->e, value, 2 * (1 + 6 + 2 + 10 + 10),
		      "MODIFY_ATTRIBUTES keeps the count");
}

TEST_F(modify, refusals)
{
	struct perf_event_attr attr = self->attr;
	struct event dummy;

	attr.bp_addr += 2 * sizeof(int);
	attr.sample_period = 1;
	EXPECT_ERRNO(modify(&self->e, &attr), EINVAL,
		     "MODIFY_ATTRIBUTES cannot change other fields");
	attr.sample_period = 0;
	attr.bp_len = 0;
	EXPECT_ERRNO(modify(&self->e, &attr), EINVAL, "an invalid new bp_len is rejected");
	EXPECT_ERRNO(modify(&self->e, NULL), EFAULT, "a NULL attr is rejected");
	event_init_dummy(&dummy);
	ASSERT_OK(event_open(&dummy));
	EXPECT_ERRNO(modify(&dummy, &self->attr), EINVAL, "attr.type cannot change");
	EXPECT_ERRNO(modify(&dummy, &dummy.attr), EOPNOTSUPP,
		     "only breakpoints support MODIFY_ATTRIBUTES");
	expect_hits(&self->e, child_start(), 1, "a failed MODIFY_ATTRIBUTES changes nothing");
}

TEST_F(modify, moves_the_slot)
{
	struct event code = self->e, last = { .fd = -1 };

	if (!ARCH_BREAKS_ON_EXECUTION)
		case_skip("this architecture has no execute breakpoints");
	code.attr.bp_type = HW_BREAKPOINT_X;
	code.attr.bp_addr = (uintptr_t)work_touch_pages;
	code.attr.bp_len = sizeof(long);
	/* If data and execute breakpoints share slots, MODIFY_ATTRIBUTES reuses the event's own. */
	if (!open_until_error(&code, 0, &last))
		case_skip("too few free breakpoint slots");
	if (!open_until_error(&self->e, 0, NULL)) {
		ASSERT_OK(modify(&self->e, &code.attr));
		EXPECT_ERRNO(event_open(&code), ENOSPC, "a bp_type change frees no shared slot");
		return;
	}
	EXPECT_ERRNO(modify(&self->e, &code.attr), ENOSPC,
		     "a bp_type change needs a slot of the new type");
	EXPECT_VALUE(open_until_error(&self->e, 0, NULL), 0,
		     "a failed bp_type change keeps the old slot");
	event_close(&last);
	ASSERT_OK(modify(&self->e, &code.attr));
	EXPECT_ERRNO(event_open(&code), ENOSPC, "a bp_type change takes a slot of the new type");
	EXPECT_VALUE(open_until_error(&self->e, 0, NULL), 1, "a bp_type change frees the old slot");
}

TEST_HARNESS_MAIN
