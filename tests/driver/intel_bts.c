// SPDX-License-Identifier: GPL-2.0
/* Branches with a period of 1 use BTS. It takes no counter, and like the LBR excludes intel_bts. */
#include "lib/test.h"
#include "tests/common/caps.h"
#include "tests/common/intel_lbr.h"
#include "tests/common/x86.h"

/* The other cases skip without intel_bts, so a driver that loses BTS must fail here. */
TEST(opens_if_the_cpu_has_it)
{
	struct event e;

	event_init_source(&e, &source_branches);
	need_intel_core();
	REQUIRE(intrusive);
	e.attr.sample_period = 1;
	EXPECT_ERRNO(event_open(&e), cpuinfo_has("bts") && cpuinfo_has("dtes64") ? 0 : EOPNOTSUPP,
		     "BTS opens exactly if /proc/cpuinfo lists it");
}

FIXTURE(bts)
{
	struct event e, tracer;
};

FIXTURE_SETUP(bts)
{
	const struct pmu *pmu;

	event_init_source(&self->e, &source_branches);
	target_need_x86_pmu();
	self->e.attr.sample_period = 1;
	pmu = pmu_find(machine_pmus(), "intel_bts");
	if (!pmu)
		case_skip("needs the intel_bts PMU, which page table isolation rules out");
	REQUIRE(kernel_counting);
	event_init_opts(&self->tracer, 0, pmu->type, "intel_bts");
	self->tracer.attr.disabled = self->tracer.attr.exclude_kernel = 1;
	/* Its events would make another program's LBR events fail, and the reverse. */
	REQUIRE(intrusive);
}

FIXTURE_TEARDOWN(bts)
{
}

TEST_F(bts, takes_no_counter)
{
	unsigned int count = source_capacity(&source_branches);
	struct event members[MAX_COUNTERS], *bts = &self->e, twin;

	group_init_source(members, count, &source_branches);
	group_open(members, count);
	bts->attr.disabled = 0;
	twin = *bts;
	ASSERT_OK(event_open_with_group(bts, members->fd));
	EXPECT_ERRNO(event_open_with_group(&twin, members->fd), EINVAL, "a CPU has one BTS");
	ASSERT_OK(event_enable(members));
	source_work(&source_branches, 1);
	ASSERT_OK(event_disable(members));
	read_each(members, count);
	for (unsigned int i = 0; i < count; i++)
		EXPECT_NOISY_COUNT(&members[i], 1, "each counter counts beside BTS");
}

/* The PMI's handler stops BTS, drains its buffer and starts it again. */
TEST_F(bts, leaves_interrupts_working)
{
	struct event sampler;
	struct ring ring;

	allow_slow_interrupts();
	event_init_sampler(&sampler, &source_instructions, 0);
	open_enabled(&sampler);
	ring_attach(&ring, &sampler, RING_BYTES);
	for (int round = 0; round < 2; round++) {
		EXPECT_THAT(open_pinned(&self->e), "BTS runs beside a sampling event");
		count_records(&ring, PERF_RECORD_SAMPLE);
		EXPECT_THAT(work_until_record(&sampler, &ring), "an event samples beside BTS");
		event_close(&self->e);
		count_records(&ring, PERF_RECORD_SAMPLE);
		EXPECT_THAT(work_until_record(&sampler, &ring), "an event samples after BTS");
	}
}

TEST_F(bts, cannot_be_precise)
{
	self->e.attr.precise_ip = 1;
	EXPECT_ERRNO(event_open(&self->e), EOPNOTSUPP, "BTS does not go with PEBS");
}

static void expect_tracer(struct event *tracer, int error, const char *rule)
{
	EXPECT_ERRNO(event_open(tracer), error, "%s", rule);
	event_close(tracer);
}

static void expect_exclusion(struct event *e, struct event *tracer)
{
	struct event second = *e;

	ASSERT_OK(event_open(e));
	expect_tracer(tracer, EBUSY, "an event that uses BTS or the LBR excludes intel_bts");
	ASSERT_OK(event_open(&second));
	event_close(e);
	expect_tracer(tracer, EBUSY, "so does the second, when the first is closed");
	event_close(&second);
	if (!EXPECT_ERRNO(event_open(tracer), 0, "intel_bts opens when the last is closed"))
		return;
	EXPECT_ERRNO(event_open(e), EBUSY, "intel_bts excludes an event that uses BTS or the LBR");
	event_close(tracer);
	EXPECT_ERRNO(event_open(e), 0, "such an event opens when intel_bts is closed");
	event_close(e);
}

TEST_F(bts, excludes_the_tracer)
{
	expect_exclusion(&self->e, &self->tracer);
}

TEST_F(bts, lbr_excludes_the_tracer)
{
	init_lbr(&self->e, PERF_SAMPLE_BRANCH_ANY);
	expect_exclusion(&self->e, &self->tracer);
	/* It uses both, and takes one reference. */
	make_generic(&self->e, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
	self->e.attr.sample_period = 1;
	expect_exclusion(&self->e, &self->tracer);
}

TEST_F(bts, other_events_do_not_use_it)
{
	struct event others[3] = { self->e, self->e, self->e };

	others[0].attr.sample_period = MAX_SHORTEST_PERIOD;
	/* Frequency mode may start with a period of 1. */
	others[1].attr.freq = 1;
	make_generic(&others[2], PERF_COUNT_HW_CPU_CYCLES);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		/* The core may have a limit_period. */
		if (i == 2 && !core_is(INTEL_CORES))
			break;
		ASSERT_OK(event_open(&others[i]));
		expect_tracer(&self->tracer, 0, "only branches with a fixed period of 1 use BTS");
		event_close(&others[i]);
	}
}

TEST_F(bts, refused_event_excludes_nothing)
{
	struct event leader, sibling;

	init_lbr(&leader, PERF_SAMPLE_BRANCH_ANY);
	init_lbr(&sibling, PERF_SAMPLE_BRANCH_COND);
	ASSERT_OK(event_open(&leader));
	EXPECT_ERRNO(event_open_with_group(&sibling, leader.fd), EINVAL, "the LBR has one filter");
	event_close(&leader);
	self->e.attr.exclude_kernel = 0;
	EXPECT_ERRNO(event_open(&self->e), EOPNOTSUPP, "BTS does not trace the kernel");
	expect_tracer(&self->tracer, 0, "a refused event keeps no hold on BTS or the LBR");
}

TEST_HARNESS_MAIN
