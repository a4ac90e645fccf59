// SPDX-License-Identifier: GPL-2.0
/* A hardware breakpoint counts only accesses of its bp_type to the bp_len bytes at bp_addr. */
#include <linux/hw_breakpoint.h>

#include "lib/require/privilege.h"
#include "lib/test.h"

#define TIMES 3

static void touch_byte(size_t offset, bool store)
{
	volatile char *byte = (volatile char *)watched_word() + offset;

	if (store)
		*byte = 1;
	else
		(void)*byte;
}

static u64 read_delta(struct event *e)
{
	u64 before = e->result.value;

	ASSERT_OK(event_read(e));
	return e->result.value - before;
}

static void init_breakpoint(struct event *e, int type, size_t offset, size_t length)
{
	event_init_source(e, &source_watchpoint);
	e->attr.disabled = 0;
	e->attr.bp_type = type;
	e->attr.bp_addr += offset;
	e->attr.bp_len = length;
}

/* Returns false if the open fails with @error. Any other errno fails the case. */
static bool open_unless(struct event *e, int error)
{
	int opened = event_open(e);

	if (opened && errno == error)
		return false;
	ASSERT_OK(opened);
	return true;
}

TEST(loads_and_stores)
{
	for (int type = HW_BREAKPOINT_R; type <= HW_BREAKPOINT_RW; type++) {
		struct event e;

		init_breakpoint(&e, type, 0, 1);
		/* x86 cannot watch loads alone. */
		if (!open_unless(&e,
				 type == HW_BREAKPOINT_R && !ARCH_WATCHES_LOADS_ALONE ? EINVAL : 0))
			continue;
		for (int i = 0; i < TIMES; i++)
			touch_byte(0, false);
		EXPECT_VALUE(read_delta(&e), type & HW_BREAKPOINT_R ? TIMES : 0,
			     "bp_type %d counts loads only with HW_BREAKPOINT_R", type);
		for (int i = 0; i < TIMES; i++)
			touch_byte(0, true);
		EXPECT_VALUE(read_delta(&e), type & HW_BREAKPOINT_W ? TIMES : 0,
			     "bp_type %d counts stores only with HW_BREAKPOINT_W", type);
		event_close(&e);
	}
}

TEST(lengths)
{
	for (size_t length = 1; length <= sizeof(long); length *= 2) {
		/* Not at the start of a word, where that is possible. */
		size_t first = 8 + (length < 8 ? 4 : 0);
		struct event e;

		init_breakpoint(&e, HW_BREAKPOINT_W, first, length);
		ASSERT_OK(event_open(&e));
		for (size_t offset = 7; offset <= 16; offset++) {
			touch_byte(offset, true);
			EXPECT_VALUE(read_delta(&e), offset >= first && offset < first + length,
				     "a store to byte %zu hits only within %zu bytes from %zu",
				     offset, length, first);
		}
		event_close(&e);
	}
}

TEST(neighbours)
{
	struct event events[2];

	source_need_events(&source_watchpoint, 2);
	for (size_t i = 0; i < 2; i++) {
		init_breakpoint(&events[i], HW_BREAKPOINT_W, 2 * i, 2);
		ASSERT_OK(event_open(&events[i]));
	}
	for (size_t offset = 0; offset < 4; offset++) {
		touch_byte(offset, true);
		for (size_t i = 0; i < 2; i++)
			EXPECT_VALUE(read_delta(&events[i]), offset / 2 == i,
				     "a store counts for its own watchpoint only");
	}
}

TEST(each_slot_has_its_own_address)
{
	unsigned int slots = source_capacity(&source_watchpoint);
	struct event events[MAX_COUNTERS];

	for (size_t i = 0; i < slots; i++) {
		init_breakpoint(&events[i], HW_BREAKPOINT_W, 64 * i, 1);
		ASSERT_OK(event_open(&events[i]));
	}
	for (size_t touched = 0; touched < slots; touched++) {
		/* A hit re-arms all debug registers, which would hide one that sched-in missed. */
		leave_cpu();
		touch_byte(64 * touched, true);
		for (size_t i = 0; i < slots; i++)
			EXPECT_VALUE(read_delta(&events[i]), i == touched,
				     "slot %zu counts its own address", i);
	}
}

TEST(two_kinds_at_one_address)
{
	struct event stores, others;

	source_need_events(&source_watchpoint, 2);
	init_breakpoint(&stores, HW_BREAKPOINT_W, 0, 1);
	init_breakpoint(&others, ARCH_WATCHES_LOADS_ALONE ? HW_BREAKPOINT_R : HW_BREAKPOINT_RW, 0,
			1);
	ASSERT_OK(event_open(&stores));
	ASSERT_OK(event_open(&others));
	for (int store = 0; store <= 1; store++) {
		touch_byte(0, store);
		EXPECT_VALUE(read_delta(&stores), store, "each watchpoint counts its own bp_type");
		EXPECT_VALUE(read_delta(&others), !store || !ARCH_WATCHES_LOADS_ALONE,
			     "each watchpoint counts its own bp_type");
	}
}

TEST(across_a_boundary)
{
	struct event e;

	init_breakpoint(&e, HW_BREAKPOINT_W, 6, 4);
	if (event_open(&e)) {
		EXPECT_ERRNO(-1, EINVAL, "a range that the CPU cannot watch is rejected");
		return;
	}
	touch_byte(9, true);
	EXPECT_VALUE(read_delta(&e), 1, "an accepted range is watched to its last byte");
}

/* An architecture that guarantees watchpoints guarantees as many breakpoints. */
static void out_of_slots(void)
{
	if (!ARCH_MIN_WATCHPOINTS || other_perf_user())
		case_skip("too few free breakpoint slots");
	case_broken("breakpoint slots are lost: ENOSPC, though no process holds any");
}

TEST(execution)
{
	void (*volatile functions[2])(u64) = { work_loop, work_store };
	struct event events[2], watch;
	struct record record;
	struct ring ring;

	if (!ARCH_BREAKS_ON_EXECUTION)
		case_skip("this architecture has no execute breakpoints");
	for (int i = 0; i < 2; i++) {
		init_breakpoint(&events[i], HW_BREAKPOINT_X, 0,
				is_compat_task() ? 8 : sizeof(long));
		events[i].attr.bp_addr = (uintptr_t)functions[i];
		events[i].attr.sample_period = 1;
		events[i].attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR;
		if (!open_unless(&events[i], ENOSPC))
			out_of_slots();
	}
	init_breakpoint(&watch, HW_BREAKPOINT_W, 0, 4);
	ASSERT_OK(event_open(&watch));
	ring_attach(&ring, events, 1);
	for (int i = 0; i < TIMES; i++) {
		functions[0](1);
		functions[1](2);
		functions[1](0);
	}
	EXPECT_VALUE(read_delta(&events[0]), TIMES,
		     "each execution of the instruction counts once");
	EXPECT_VALUE(read_delta(&events[1]), 2 * TIMES,
		     "each execution of the instruction counts once");
	EXPECT_VALUE(read_delta(&watch), 2 * TIMES,
		     "a watchpoint counts while execute breakpoints are set");
	ASSERT_RECORD(&ring, &record, SAMPLE, "a breakpoint hit generates a sample");
	EXPECT_VALUE(record.sample.ip, events->attr.bp_addr, "PERF_SAMPLE_IP is bp_addr");
	EXPECT_VALUE(record.sample.addr, events->attr.bp_addr, "PERF_SAMPLE_ADDR is bp_addr");
}

TEST(by_the_kernel)
{
	struct event e;

	init_breakpoint(&e, HW_BREAKPOINT_W, 0, 1);
	ASSERT_OK(event_open(&e));
	for (int i = 0; i < TIMES; i++) {
		ASSERT_OK(uname((void *)watched_word()));
		EXPECT_VALUE(read_delta(&e), 0, "exclude_kernel excludes kernel stores");
		touch_byte(0, true);
		EXPECT_VALUE(read_delta(&e), 1, "a watchpoint still counts after a kernel access");
	}
}

TEST(by_the_user_left_out)
{
	struct event e;

	init_breakpoint(&e, HW_BREAKPOINT_W, 0, 1);
	e.attr.exclude_user = 1;
	ASSERT_OK(event_open(&e));
	touch_byte(0, true);
	EXPECT_VALUE(read_delta(&e), 0, "exclude_user excludes user stores");
}

/* No loop, so the instruction after the store, which x86 reports, runs once too. */
static __attribute__((noinline)) void store_once(volatile unsigned int *word)
{
	*word = 1;
}

TEST(all_at_one_instruction)
{
	struct event watch, breakpoints[MAX_COUNTERS];
	unsigned int count;
	struct record record;
	struct ring ring;

	if (!ARCH_BREAKS_ON_EXECUTION)
		case_skip("this architecture has no execute breakpoints");
	source_need_events(&source_watchpoint, 3);
	init_breakpoint(&watch, HW_BREAKPOINT_W, 0, 4);
	watch.attr.sample_period = 1;
	watch.attr.sample_type = PERF_SAMPLE_IP;
	ASSERT_OK(event_open(&watch));
	ring_attach(&ring, &watch, 1);
	store_once(watched_word());
	ASSERT_RECORD(&ring, &record, SAMPLE, "a watchpoint hit generates a sample");
	for (count = 0; count < MAX_COUNTERS; count++) {
		init_breakpoint(&breakpoints[count], HW_BREAKPOINT_X, 0,
				is_compat_task() ? 8 : sizeof(long));
		breakpoints[count].attr.bp_addr = record.sample.ip;
		if (!open_unless(&breakpoints[count], ENOSPC))
			break;
	}
	if (!count)
		out_of_slots();
	for (int i = 0; i < TIMES; i++)
		store_once(watched_word());
	EXPECT_VALUE(read_delta(&watch), 1 + TIMES,
		     "a watchpoint counts on an instruction with a breakpoint");
	for (unsigned int i = 0; i < count; i++)
		EXPECT_VALUE(read_delta(&breakpoints[i]), TIMES, "breakpoint %u of %u counts",
			     i + 1, count);
}

TEST_HARNESS_MAIN
