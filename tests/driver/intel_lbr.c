// SPDX-License-Identifier: GPL-2.0
/* The LBR has the branches that branch_sample_type selects, in order and with their types. */
#include "lib/test.h"
#include "pmu/file.h"

/* Enough for a full stack of the rarest branch. The event takes one overflow. */
#define PERIOD 2000
#define ITERATIONS 2000

/* In the order in which the loop takes them. */
enum {
	CALL,
	RETURN,
	INDIRECT_CALL,
	SECOND_RETURN,
	INDIRECT_JUMP,
	JUMP,
	CONDITIONAL,
	BRANCHES
};

static const unsigned int types[BRANCHES] = {
	PERF_BR_CALL, PERF_BR_RET,    PERF_BR_IND_CALL, PERF_BR_RET,
	PERF_BR_IND,  PERF_BR_UNCOND, PERF_BR_COND,
};

struct branch {
	unsigned long from, to;
};

#ifdef __x86_64__
void take_each_branch(unsigned long iterations);
extern const struct branch branches[BRANCHES];

/* No branch goes to the instruction after it. */
asm(".pushsection .text\n"
    "take_each_branch: lea 21f(%rip), %rax; lea 14f(%rip), %rdx\n"
    "10: call 20f\n"
    "11: call *%rax\n"
    "12: nop\n"
    "13: jmp *%rdx\n"
    "    .fill 8, 1, 0xcc\n"
    "14: jmp 15f\n"
    "    .fill 8, 1, 0xcc\n"
    "15: dec %rdi\n"
    "16: jnz 10b\n"
    "    ret\n"
    "20: ret\n"
    "21: ret\n"
    ".section .data.rel.ro\n"
    ".balign 8\n"
    "branches: .quad 10b, 20b, 20b, 11b, 11b, 21b, 21b, 12b, 13b, 14b, 14b, 15b, 16b, 10b\n"
    ".popsection");
#else
static const struct branch branches[BRANCHES];

static void take_each_branch(unsigned long iterations)
{
	case_skip("needs a 64-bit program");
}
#endif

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
};

#define FILTER(name, bit, mask)                \
	FIXTURE_VARIANT_ADD(lbr, name)         \
	{                                      \
		PERF_SAMPLE_BRANCH_##bit, mask \
	}

FILTER(any, ANY, (1 << BRANCHES) - 1);
FILTER(any_call, ANY_CALL, 1 << CALL | 1 << INDIRECT_CALL);
FILTER(any_return, ANY_RETURN, 1 << RETURN | 1 << SECOND_RETURN);
FILTER(call, CALL, 1 << CALL);
FILTER(ind_call, IND_CALL, 1 << INDIRECT_CALL);
FILTER(ind_jump, IND_JUMP, 1 << INDIRECT_JUMP);
FILTER(cond, COND, 1 << CONDITIONAL);

FIXTURE_SETUP(lbr)
{
	event_init_sampler(&self->e, &source_instructions, PERF_SAMPLE_BRANCH_STACK);
	target_need_x86_pmu();
	if (!arch_fixed_counters() ||
	    pmu_file_read_number(&self->depth, "%s/caps/branches", target_pmu()->path) ||
	    !self->depth)
		case_skip("needs Intel's LBR");
	self->e.attr.sample_period = PERIOD;
	self->e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_TYPE_SAVE |
					  PERF_SAMPLE_BRANCH_HW_INDEX | variant->filter;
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

	ASSERT_OK(event_open(&self->e));
	ring_attach(&ring, &self->e, RING_BYTES);
	ASSERT_OK(event_ioctl(&self->e, PERF_EVENT_IOC_REFRESH, 1));
	take_each_branch(ITERATIONS);
	if (context_switches() != switches)
		case_too_noisy("a context switch has emptied the branch stack");
	ASSERT_RECORD(&ring, &record, SAMPLE, "the loop generates a sample");
	entries = (const void *)record.sample.branches.words;
	count = record.sample.branches.count * sizeof(u64) / sizeof(*entries);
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
		    !EXPECT_VALUE((u64)entries[i].type, types[branch], "an entry has its type"))
			return;
}

TEST_F(lbr, group_has_one_filter)
{
	struct event *leader = &self->e, sibling = *leader;

	ASSERT_OK(event_open(leader));
	EXPECT_ERRNO(event_open_with_group(&sibling, leader->fd), 0,
		     "two events with one filter share the LBR");
	sibling.attr.branch_sample_type ^= variant->filter;
	sibling.attr.branch_sample_type |= variant->filter == PERF_SAMPLE_BRANCH_COND ?
						   PERF_SAMPLE_BRANCH_ANY :
						   PERF_SAMPLE_BRANCH_COND;
	EXPECT_ERRNO(event_open_with_group(&sibling, leader->fd), EINVAL,
		     "the LBR has one filter at a time");
}

TEST_HARNESS_MAIN
