// SPDX-License-Identifier: GPL-2.0
/*
 * If the PMU supports them, precise_ip samples are exact, all there and in the workload loop, and
 * PERF_SAMPLE_BRANCH_STACK has the loop's branch.
 */
#include "lib/source/trace.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/caps.h"

#define UNITS 4
#define PRECISE_PERIODS 16

/* attr.config2 */
#define IBS_SWFILT 1
#define IBS_MAX_PRECISE 2
/* The bits of a period that IBS ignores. */
#define IBS_PERIOD_MASK 0xfULL

static void sample_the_loop(struct event *e, struct ring *ring)
{
	ring_attach(ring, e, RING_BYTES);
	ASSERT_OK(event_enable(e));
	work_loop(UNITS * e->attr.sample_period / ARCH_MIN_LOOP_CYCLES);
	ASSERT_OK(event_disable(e));
}

/* Drivers use different errnos for an unsupported feature. One that is @advertised must open. */
static bool is_unsupported(struct event *e, bool advertised)
{
	int opened = event_open(e);

	if (opened && !advertised && (errno == EOPNOTSUPP || errno == EINVAL || errno == ENOENT))
		return true;
	return ASSERT_OK(opened);
}

/*
 * AMD's driver forwards a precise event to IBS, which rejects exclude_guest, and the other
 * exclude_* bits without swfilt. Returns whether it has that, and so also takes a task's event.
 */
static bool suit_ibs(struct event *e, const struct pmu *ibs)
{
	e->attr.exclude_guest = 0;
	if (pmu_file_exists("%s/format/swfilt", ibs->path)) {
		e->attr.config2 = IBS_SWFILT;
		return true;
	}
	REQUIRE(kernel_counting);
	e->attr.exclude_kernel = e->attr.exclude_hv = 0;
	return false;
}

struct tally {
	unsigned int samples, inexact, elsewhere;
};

static struct tally tally_samples(struct event *e, struct ring *ring)
{
	struct tally tally = { 0 };
	struct record record;

	while (next_record_of(ring, &record, PERF_RECORD_SAMPLE)) {
		if (!e->attr.exclude_kernel &&
		    (record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
			continue;
		tally.samples++;
		tally.inexact += !(record.header.misc & PERF_RECORD_MISC_EXACT_IP);
		tally.elsewhere += !is_workload_address(record.sample.ip);
	}
	return tally;
}

/* Some drivers accept precise_ip and ignore it, so only what sysfs advertises must be precise. */
static void expect_precise_samples(struct event *e, bool is_ibs, bool is_pebs)
{
	u64 period = e->attr.sample_period, switches = context_switches();
	unsigned int units = howmany(PRECISE_PERIODS * period, source_cycles.per_unit);
	struct tally tally;
	struct ring ring;

	ring_attach(&ring, e, RING_BYTES);
	overhead_restart();
	ASSERT_OK(event_enable(e));
	source_work(&source_cycles, units);
	ASSERT_OK(event_disable(e));
	overhead.preemptions += context_switches() - switches;
	ASSERT_OK(event_read(e));
	tally = tally_samples(e, &ring);
	ring_unmap(&ring);

	EXPECT_VALUE(tally.samples, at_least(1), "the workload generates precise samples");
	EXPECT_VALUE(tally.elsewhere, between(0, 1), "a precise sample's ip is in the loop");
	if (is_pebs) {
		EXPECT_NOISY_COUNT(e, units, "a precise event counts as any other");
		EXPECT_NOISY(e, tally.samples, overflow_bound(e, e->result.value, period),
			     "a precise event writes one sample per sample_period");
	}
	/* IBS drops a sample whose op does not retire, which in this loop is rare. */
	if (is_ibs)
		EXPECT_VALUE(tally.samples,
			     between(PRECISE_PERIODS / 2,
				     e->result.value / (period & ~IBS_PERIOD_MASK) + 1),
			     "IBS tags one op per sample_period");
	/* On rare occasions IBS records no valid rip. */
	if (e->attr.precise_ip > 1 && (is_pebs || is_ibs))
		EXPECT_VALUE(tally.inexact, between(0, is_ibs),
			     "from precise_ip=2 on, a sample has PERF_RECORD_MISC_EXACT_IP");
}

TEST(precise_ip)
{
	const struct pmu *ibs = pmu_find(machine_pmus(), "ibs_op");

	for (int level = 1; level <= 3; level++) {
		bool advertised;
		struct event e;

		event_init_sampler(&e, &source_cycles, PERF_SAMPLE_IP);
		e.attr.precise_ip = level;
		if (ibs)
			advertised = suit_ibs(&e, ibs) && level <= IBS_MAX_PRECISE;
		else
			advertised = level <= pmu_capability("max_precise");
		if (is_unsupported(&e, advertised)) {
			if (level > 1)
				break;
			case_skip("the PMU does not support precise_ip for a task");
		}
		expect_precise_samples(&e, ibs, advertised && !ibs);
		event_close(&e);
	}
}

TEST(branch_stack)
{
	unsigned int loops = 0, wrong = 0;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_cycles, PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK);
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	/* AMD BRS works only with its own taken-branches event. */
	if (is_unsupported(&e,
			   pmu_capability("branches") &&
				   !pmu_file_exists("%s/events/branch-brs", target_pmu()->path)))
		case_skip("the PMU has no branch stack for cycles");
	prepare_for_branch_stacks();
	sample_the_loop(&e, &ring);
	while (next_record_of(&ring, &record, PERF_RECORD_SAMPLE)) {
		const struct perf_branch_entry *newest = (const void *)record.sample.branches.words;
		const void *end = record.sample.branches.words + record.sample.branches.count;

		if (!is_workload_address(record.sample.ip) || !record.sample.branches.count)
			continue;
		/* Skip interrupt entries and returns: branches with one end in the loop. */
		while ((const void *)(newest + 1) < end &&
		       is_workload_address(newest->from) != is_workload_address(newest->to))
			newest++;
		if (is_workload_address(newest->from) && is_workload_address(newest->to) &&
		    newest->to < newest->from)
			loops++;
		else
			wrong++;
	}
	EXPECT_VALUE(loops, at_least(1), "samples in the loop record its backward branch");
	EXPECT_VALUE(wrong, between(0, 1), "the newest branch entry is the loop's backward branch");
}

#define BRANCHLESS_SOURCES(X, f) SOFTWARE_SOURCES(X, f) X(f, uprobe) X(f, kprobe)
SOURCE_FIXTURE(software, BRANCHLESS_SOURCES);

TEST_F(software, has_no_branch_stack)
{
	struct event e;

	event_init_sampler(&e, variant->source, PERF_SAMPLE_BRANCH_STACK);
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	EXPECT_ERRNO(event_open(&e), EOPNOTSUPP, "software events reject PERF_SAMPLE_BRANCH_STACK");
}

TEST_HARNESS_MAIN
