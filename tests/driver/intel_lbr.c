// SPDX-License-Identifier: GPL-2.0
/* The LBR has the branches that branch_sample_type selects, in order and with their types. */
#include <sched.h>

#include "lib/test.h"
#include "tests/common/caps.h"
#include "tests/common/hotplug.h"
#include "tests/common/intel_lbr.h"
#include "tests/common/x86.h"

#define TOP_SAMPLES 8
#define OVERLAPS 8

static const unsigned int types[BRANCHES] = {
	PERF_BR_CALL, PERF_BR_RET,    PERF_BR_IND_CALL, PERF_BR_RET,
	PERF_BR_IND,  PERF_BR_UNCOND, PERF_BR_CALL,	PERF_BR_COND,
};

FIXTURE(lbr)
{
	struct event e;
	long depth;
};

FIXTURE_VARIANT(lbr)
{
	u64 filter;
	/* A bit for each branch that it selects. */
	unsigned int selected;
	int precise_ip;
};

#define FILTER(name, bit, mask)                \
	FIXTURE_VARIANT_ADD(lbr, name)         \
	{                                      \
		PERF_SAMPLE_BRANCH_##bit, mask \
	}

#define DIRECT_CALLS (1 << CALL | 1 << ZERO_LENGTH_CALL)
FILTER(any, ANY, (1 << BRANCHES) - 1);
FILTER(any_call, ANY_CALL, DIRECT_CALLS | 1 << INDIRECT_CALL);
FILTER(any_return, ANY_RETURN, 1 << RETURN | 1 << SECOND_RETURN);
FILTER(call, CALL, DIRECT_CALLS);
FILTER(ind_call, IND_CALL, 1 << INDIRECT_CALL);
FILTER(ind_jump, IND_JUMP, 1 << INDIRECT_JUMP);
FILTER(cond, COND, 1 << CONDITIONAL);
FILTER(call_or_cond, CALL | PERF_SAMPLE_BRANCH_COND, DIRECT_CALLS | 1 << CONDITIONAL);
FILTER(cond_no_tx, COND | PERF_SAMPLE_BRANCH_NO_TX, 1 << CONDITIONAL);
FIXTURE_VARIANT_ADD(lbr, with_pebs) { PERF_SAMPLE_BRANCH_ANY, (1 << BRANCHES) - 1, 2 };

FIXTURE_SETUP(lbr)
{
	self->depth = init_lbr(&self->e, PERF_SAMPLE_BRANCH_TYPE_SAVE |
						 PERF_SAMPLE_BRANCH_HW_INDEX | variant->filter);
	self->e.attr.precise_ip = variant->precise_ip;
	if (variant->precise_ip)
		need_pebs();
}

FIXTURE_TEARDOWN(lbr)
{
}

/* The selected branch that the loop takes before @branch. */
static unsigned int previous(unsigned int branch, unsigned int selected)
{
	do
		branch = (branch + BRANCHES - 1) % BRANCHES;
	while (!(selected >> branch & 1));
	return branch;
}

TEST_F(lbr, has_the_selected_branches)
{
	const struct perf_branch_entry *entries;
	u64 switches = context_switches();
	unsigned int branch = 0;
	struct record record;
	struct ring ring;
	size_t count;

	start_lbr(&self->e, &ring, 1);
	take_each_branch(LBR_ITERATIONS);
	if (context_switches() != switches)
		case_too_noisy("a context switch has emptied the branch stack");
	ASSERT_RECORD(&ring, &record, SAMPLE, "the loop generates a sample");
	entries = entries_of(&record, &count);
	/* What the hardware cannot filter, the driver drops afterwards. */
	if (!EXPECT_VALUE(count, between(MAX(1, self->depth / BRANCHES - 1), self->depth),
			  "the stack has the last branches, up to caps/branches"))
		return;
	/* Architectural LBR has no top of stack, and gives -1. */
	EXPECT_VALUE(record.sample.branch_hw_index + 1, between(0, self->depth),
		     "hw_idx is an index of the stack");
	while (branch < BRANCHES &&
	       (branches[branch].from != entries->from || !(variant->selected >> branch & 1)))
		branch++;
	if (!EXPECT_THAT(branch < BRANCHES, "the newest entry is a selected branch of the loop"))
		return;
	for (size_t i = 0; i < count; i++, branch = previous(branch, variant->selected))
		if (!EXPECT_VALUE(entries[i].from, branches[branch].from,
				  "entry %zu is the selected branch before the one above it", i) ||
		    !EXPECT_VALUE(entries[i].to, branches[branch].to, "an entry has its target") ||
		    !EXPECT_VALUE((u64)entries[i].type, types[branch], "an entry has its type") ||
		    !EXPECT_VALUE(entries[i].predicted + entries[i].mispred, 1,
				  "a branch is predicted or mispredicted") ||
		    !EXPECT_THAT(!entries[i].in_tx && !entries[i].abort,
				 "the loop is in no transaction"))
			return;
}

/* The NMI handler returns at once if it takes the number of active events for 0. */
TEST(overlapping_users_leave_interrupts_working)
{
	struct event users[2], plain;
	struct ring ring;

	init_lbr(&users[0], PERF_SAMPLE_BRANCH_ANY);
	users[1] = users[0];
	event_init_sampler(&plain, &source_instructions, 0);
	ASSERT_OK(event_open(&plain));
	ring_attach(&ring, &plain, RING_BYTES);
	for (int round = 0; round < OVERLAPS; round++) {
		ASSERT_OK(event_open(&users[0]));
		ASSERT_OK(event_open(&users[1]));
		event_close(&users[0]);
		event_close(&users[1]);
		ASSERT_OK(event_ioctl(&plain, PERF_EVENT_IOC_REFRESH, 1));
		if (!EXPECT_THAT(work_until_record(&plain, &ring),
				 "an event still interrupts when the LBR's users have gone"))
			return;
		count_records(&ring, PERF_RECORD_SAMPLE);
	}
}

TEST(group_has_one_filter)
{
	struct event leader, sibling;

	init_lbr(&leader, PERF_SAMPLE_BRANCH_ANY);
	sibling = leader;
	ASSERT_OK(event_open(&leader));
	EXPECT_ERRNO(event_open_with_group(&sibling, leader.fd), 0,
		     "two events with one filter share the LBR");
	init_lbr(&sibling, PERF_SAMPLE_BRANCH_COND);
	EXPECT_ERRNO(event_open_with_group(&sibling, leader.fd), EINVAL,
		     "the LBR has one filter at a time");
}

TEST(user_stack_has_no_kernel_address)
{
	struct ring ring;
	struct event e;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY);
	start_lbr(&e, &ring, 1);
	for (int i = 0; i < LBR_PERIOD; i++)
		getppid();
	EXPECT_VALUE(count_entries(&ring, is_kernel_address), 0,
		     "PERF_SAMPLE_BRANCH_USER shows no address of the kernel");
}

TEST(interrupt_freezes_the_stack)
{
	struct ring ring;
	struct event e;
	long depth = init_lbr(&e, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_KERNEL);

	REQUIRE(kernel_counting);
	start_lbr(&e, &ring, 3);
	take_each_branch(LBR_ITERATIONS);
	/* Another interrupt may come just before one of the samples. */
	EXPECT_VALUE(count_entries(&ring, is_in_loop), between(depth, 3 * depth),
		     "the PMI's handler does not overwrite the stack");
}

/* The newest entry of the next sample, which must have one. */
static struct perf_branch_entry newest_entry(struct ring *ring, struct record *record)
{
	const struct perf_branch_entry *entries;
	size_t count;

	ASSERT_RECORD(ring, record, SAMPLE, "the workload generates a sample");
	entries = entries_of(record, &count);
	if (!EXPECT_VALUE(count, at_least(1), "the stack has a branch"))
		case_stop();
	return *entries;
}

TEST(return_from_the_kernel_has_its_type)
{
	static const u64 filters[] = { PERF_SAMPLE_BRANCH_ANY, PERF_SAMPLE_BRANCH_ANY_RETURN };

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		struct perf_branch_entry newest;
		struct record record;
		struct ring ring;
		struct event e;

		init_lbr(&e, filters[i] | PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_TYPE_SAVE);
		REQUIRE(kernel_counting);
		need_skylake_lbr();
		start_lbr(&e, &ring, 1);
		yield_in_a_call();
		newest = newest_entry(&ring, &record);
		/* The entry into the NMI handler can precede the freeze. */
		if (newest.type == PERF_BR_IRQ)
			continue;
		EXPECT_THAT(is_kernel_address(newest.from) && !is_kernel_address(newest.to),
			    "with both levels, the stack has the return to user space");
		EXPECT_THAT(newest.type == PERF_BR_SYSRET || newest.type == PERF_BR_ERET,
			    "a return from the kernel has its type, not %d", (int)newest.type);
		ring_unmap(&ring);
		event_close(&e);
	}
}

TEST(entry_has_only_what_is_asked_for)
{
	struct perf_branch_entry newest;
	struct record record;
	struct ring ring;
	struct event e;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_NO_FLAGS |
			     PERF_SAMPLE_BRANCH_NO_CYCLES);
	need_skylake_lbr();
	start_lbr(&e, &ring, 1);
	take_each_branch(LBR_ITERATIONS);
	newest = newest_entry(&ring, &record);
	EXPECT_THAT(!newest.predicted && !newest.mispred && !newest.cycles,
		    "NO_FLAGS with NO_CYCLES leaves LBR_INFO unread");
	EXPECT_VALUE((u64)newest.type, PERF_BR_UNKNOWN,
		     "a type needs PERF_SAMPLE_BRANCH_TYPE_SAVE");
	e.attr.branch_sample_type |= PERF_SAMPLE_BRANCH_COUNTERS;
	EXPECT_ERRNO(event_open(&e), EINVAL, "branch counters need an LBR that logs them");
}

TEST(flags_come_without_the_cycles)
{
	struct perf_branch_entry newest;
	struct record record;
	struct ring ring;
	struct event e;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_NO_CYCLES);
	start_lbr(&e, &ring, 1);
	take_each_branch(LBR_ITERATIONS);
	newest = newest_entry(&ring, &record);
	EXPECT_VALUE(newest.predicted + newest.mispred, 1, "NO_CYCLES alone keeps the flags");
}

TEST(transaction_filters_leave_nothing)
{
	static const u64 filters[] = { PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_IN_TX,
				       PERF_SAMPLE_BRANCH_ABORT_TX };

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		struct ring ring;
		struct event e;

		init_lbr(&e, filters[i]);
		start_lbr(&e, &ring, 1);
		take_each_branch(LBR_ITERATIONS);
		EXPECT_VALUE(count_entries(&ring, is_in_loop), 0,
			     "filter %#llx passes no branch outside a transaction", filters[i]);
		ring_unmap(&ring);
		event_close(&e);
	}
}

TEST(hw_idx_follows_the_top_of_the_stack)
{
	struct record record;
	struct ring ring;
	struct event e;
	u64 seen = 0;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_HW_INDEX);
	need_skylake_lbr();
	start_lbr(&e, &ring, TOP_SAMPLES);
	take_each_branch(LBR_ITERATIONS);
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE))
		seen |= 1ULL << record.sample.branch_hw_index % 64;
	EXPECT_VALUE(__builtin_popcountll(seen), between(2, TOP_SAMPLES),
		     "hw_idx moves on with the branches");
}

TEST(kernel_stack_has_no_user_branch)
{
	struct ring ring;
	struct event e;

	init_lbr(&e, 0);
	REQUIRE(kernel_counting);
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_ANY;
	start_lbr(&e, &ring, 1);
	take_each_branch(LBR_ITERATIONS);
	/* An interrupt has its source there. */
	EXPECT_VALUE(count_entries(&ring, is_in_loop), between(0, 1),
		     "PERF_SAMPLE_BRANCH_KERNEL leaves out the branches of user space");
}

TEST(each_sample_has_a_new_stack)
{
	unsigned int samples = 0;
	struct record record;
	struct ring ring;
	struct event e;
	size_t count;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY);
	e.attr.sample_type |= PERF_SAMPLE_IP;
	start_lbr(&e, &ring, 4);
	take_each_branch(LBR_PERIOD / BRANCHES);
	work_loop(4 * LBR_PERIOD / LOOP_INSTRUCTIONS);
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE)) {
		const struct perf_branch_entry *newest = entries_of(&record, &count);

		samples += count && is_workload_address(newest->from);
	}
	EXPECT_VALUE(samples, between(1, 3), "the LBR records again after each PMI");
}

TEST(filter_is_held_until_its_last_event_goes)
{
	struct event first, second, other, sibling;
	long depth = init_lbr(&first, PERF_SAMPLE_BRANCH_COND);
	struct ring ring;

	source_need_events(&source_instructions, 3);
	first.attr.sample_period = SEC;
	sibling = second = other = first;
	other.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	if (!open_pinned(&first))
		case_skip("another program holds the LBR");
	EXPECT_THAT(open_pinned(&second), "two events with one filter share the LBR");
	/* Validating a group must not touch the register that its running leader holds. */
	ASSERT_OK(event_open_with_group(&sibling, second.fd));
	event_close(&sibling);
	event_close(&first);
	EXPECT_THAT(!open_pinned(&other), "another filter waits for the last of them");
	event_close(&other);
	event_close(&second);
	other.attr.disabled = 1;
	ASSERT_OK(event_open(&other));
	ring_attach(&ring, &other, RING_BYTES);
	expect_fresh_stack(&other, &ring, depth, "the next event gets its own filter");
}

TEST(outlasts_another_user)
{
	struct event e, other;
	long depth = init_lbr(&e, PERF_SAMPLE_BRANCH_ANY);
	struct ring ring;

	source_need_events(&source_instructions, 2);
	e.attr.sample_period = SEC;
	other = e;
	open_pinned(&e);
	ring_attach(&ring, &e, RING_BYTES);
	open_enabled(&other);
	event_close(&other);
	expect_fresh_stack(&e, &ring, depth, "closing one event leaves the LBR to the other");
}

/* The driver leaves the LBR off for a counting member of such a group. */
TEST(comes_with_sample_read)
{
	struct record record;
	struct ring ring;
	struct event e;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY);
	e.attr.sample_type |= PERF_SAMPLE_READ;
	start_lbr(&e, &ring, 1);
	take_each_branch(LBR_ITERATIONS);
	EXPECT_THAT(is_in_loop(newest_entry(&ring, &record).to),
		    "a sample with PERF_SAMPLE_READ has its branches");
}

TEST(survives_hotplug)
{
	struct ring ring;
	struct event e;
	long depth = init_lbr(&e, PERF_SAMPLE_BRANCH_ANY);

	cpu_restart_and_enter();
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	expect_fresh_stack(&e, &ring, depth, "the LBR works on a CPU that has been offline");
}

TEST(call_stack_takes_no_other_filter)
{
	struct event e;

	init_lbr(&e, PERF_SAMPLE_BRANCH_CALL_STACK);
	if (event_open(&e) && errno == EOPNOTSUPP)
		case_skip("needs the LBR's call stack mode");
	e.attr.branch_sample_type |= PERF_SAMPLE_BRANCH_COND;
	EXPECT_ERRNO(event_open(&e), EINVAL, "a call stack has no conditional branches");
}

static void work_past_the_skid(void)
{
	work_events(&source_instructions, MAX_SKID(source_period(&source_instructions)));
}

TEST(new_event_starts_with_an_empty_stack)
{
	struct event earlier, e;
	struct ring ring;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY);
	e.attr.sample_period = MAX_SHORTEST_PERIOD;
	start_recording(&earlier, PERF_SAMPLE_BRANCH_ANY);
	take_each_branch(LBR_ITERATIONS / 100);
	event_close(&earlier);
	start_lbr(&e, &ring, 1);
	work_past_the_skid();
	EXPECT_VALUE(count_entries(&ring, is_in_loop), 0,
		     "a stack has no branch from before its event");
}

TEST(disabled_event_records_nothing)
{
	struct ring ring;
	struct event e;

	start_recording(&e, PERF_SAMPLE_BRANCH_ANY);
	ring_attach(&ring, &e, RING_BYTES);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_set_period(&e, MAX_SHORTEST_PERIOD));
	take_each_branch(LBR_ITERATIONS / 100);
	ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_REFRESH, 1));
	work_past_the_skid();
	EXPECT_VALUE(count_entries(&ring, is_in_loop), 0,
		     "a stack has no branch from while its event was disabled");
}

static void expect_no_branch_of_a_child(uintptr_t childs_filter)
{
	struct child *child;
	struct ring ring;
	struct event e;

	init_lbr(&e, PERF_SAMPLE_BRANCH_ANY);
	e.attr.sample_period = MAX_SHORTEST_PERIOD;
	child = child_start();
	child_begin_call(child, fill_the_stack_and_yield, (void *)childs_filter);
	start_lbr(&e, &ring, YIELDS);
	for (int i = 0; i < YIELDS; i++) {
		sched_yield();
		work_loop(1);
	}
	work_past_the_skid();
	child_end_call(child);
	EXPECT_VALUE(count_entries(&ring, is_in_loop), 0, "a stack has no branch of another task");
}

TEST(context_switch_empties_the_stack)
{
	expect_no_branch_of_a_child(PERF_SAMPLE_BRANCH_ANY);
}

/* The driver saves such a stack at a switch, and leaves it in the registers. */
TEST(context_switch_hides_a_call_stack)
{
	need_lbr();
	need_skylake_lbr();
	expect_no_branch_of_a_child(PERF_SAMPLE_BRANCH_CALL_STACK);
}

/* The task then has room for a saved stack, and the driver takes another path to empty the LBR. */
TEST(context_switch_empties_it_beside_a_disabled_call_stack)
{
	struct event disabled;

	init_lbr(&disabled, PERF_SAMPLE_BRANCH_CALL_STACK);
	need_skylake_lbr();
	ASSERT_OK(event_open(&disabled));
	expect_no_branch_of_a_child(PERF_SAMPLE_BRANCH_ANY);
}

TEST(call_stack_survives_a_context_switch)
{
	struct child *child;
	struct ring ring;
	struct event e;

	init_lbr(&e, PERF_SAMPLE_BRANCH_CALL_STACK);
	if (event_open(&e) && errno == EOPNOTSUPP)
		case_skip("needs the LBR's call stack mode");
	ring_attach(&ring, &e, RING_BYTES);
	child = child_start();
	child_begin_call(child, fill_the_stack_and_yield, (void *)PERF_SAMPLE_BRANCH_ANY);
	/* The scheduler need not run the child at each yield. */
	for (int i = 0; i < YIELDS; i++) {
		struct record record;

		ASSERT_OK(event_set_period(&e, LBR_PERIOD));
		ASSERT_OK(event_ioctl(&e, PERF_EVENT_IOC_REFRESH, 1));
		yield_in_a_call();
		if (!EXPECT_VALUE(newest_entry(&ring, &record).from, branches[BRANCHES].from,
				  "the last call tops the stack after a context switch"))
			break;
	}
	child_end_call(child);
}

TEST_HARNESS_MAIN
