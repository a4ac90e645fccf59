// SPDX-License-Identifier: GPL-2.0
/* The PMU stands still while a group is scheduled, and a group that does not fit leaves no trace. */
#include "lib/test.h"
#include "tests/common/caps.h"
#include "tests/common/x86.h"

/* Scheduling one of these takes the kernel more than two branches. */
#define FILLERS 200ULL
#define ROUNDS 4
#define PERIODS 8
/* Far more than there are counters, as other failures to schedule leave n_pair below 0. */
#define CANCELS 200
/* The distances from an overflow to a disable that are tried, up to more than an NMI's skid. */
#define DISTANCES 24
#define DISTANCE_STEP 37

FIXTURE(transaction)
{
	/* For the kernel's branches, at the two ends of a long group. */
	struct event first, last;
};

FIXTURE_SETUP(transaction)
{
	event_init_source(&self->first, &source_branches);
	target_need_x86_pmu();
	source_need_events(&source_branches, 3);
}

FIXTURE_TEARDOWN(transaction)
{
}

static void open_long_group(FIXTURE_DATA(transaction) * self, struct event *sampler)
{
	struct event filler;

	REQUIRE(kernel_counting);
	self->first.attr.exclude_kernel = 0;
	self->last = self->first;
	event_init_source(&filler, &source_page_faults);
	filler.attr.disabled = sampler->attr.disabled = self->last.attr.disabled = 0;
	ASSERT_OK(event_open(&self->first));
	ASSERT_OK(event_open_with_group(sampler, self->first.fd));
	for (u64 i = 0; i < FILLERS; i++)
		ASSERT_OK(event_open_with_group(&filler, self->first.fd));
	ASSERT_OK(event_open_with_group(&self->last, self->first.fd));
}

/* Disables the group, and returns by how much its ends have drifted apart since the last call. */
static u64 stop_for_skew(FIXTURE_DATA(transaction) * self)
{
	u64 first = self->first.result.value, last = self->last.result.value;

	ASSERT_OK(event_disable(&self->first));
	ASSERT_OK(event_read(&self->first));
	ASSERT_OK(event_read(&self->last));
	return abs_diff(self->first.result.value - first, self->last.result.value - last);
}

/* Without a global control register, an NMI between two writes adds to the skew. */
TEST_F(transaction, no_counter_runs_while_a_group_stops)
{
	u64 plain = ~0ULL, after_nmi = ~0ULL;
	struct event sampler, gap = self->first;
	struct ring ring;

	source_need_events(&source_branches, 4);
	event_init_sampler(&sampler, &source_instructions, 0);
	open_long_group(self, &sampler);
	ring_attach(&ring, &sampler, 1);
	/* The members keep their counters, above an unused one. */
	open_pinned(&gap);
	ASSERT_OK(event_enable(&self->first));
	event_close(&gap);
	stop_for_skew(self);
	for (int round = 0; round < ROUNDS; round++) {
		u64 skew;

		ASSERT_OK(event_enable(&self->first));
		skew = stop_for_skew(self);
		plain = MIN(plain, skew);
		ASSERT_OK(event_enable(&self->first));
		count_records(&ring, PERF_RECORD_SAMPLE);
		EXPECT_THAT(work_until_record(&sampler, &ring), "a sibling overflows");
		skew = stop_for_skew(self);
		after_nmi = MIN(after_nmi, skew);
	}
	EXPECT_VALUE(plain, between(0, 2 * FILLERS),
		     "the last member does not count while the others are scheduled");
	EXPECT_VALUE(after_nmi, between(0, 2 * FILLERS), "nor does it after an NMI");
}

TEST_F(transaction, late_nmi_does_not_start_the_pmu)
{
	struct event sampler;
	u64 length = 0;

	REQUIRE(intrusive);
	if (!has_global_control())
		case_skip("needs a PMU with a global control register");
	event_init_sampler(&sampler, &source_instructions, 0);
	sampler.attr.sample_period = SEC;
	sampler.attr.exclude_kernel = 0;
	open_long_group(self, &sampler);
	for (u64 i = 0; i < ROUNDS + DISTANCES && !case_record->failures; i++) {
		u64 before = read_mark(&sampler).value, distance = (i - ROUNDS) * DISTANCE_STEP;

		if (i >= ROUNDS && distance + MAX_SHORTEST_PERIOD < length)
			ASSERT_OK(event_set_period(&sampler, length - distance));
		ASSERT_OK(event_enable(&self->first));
		EXPECT_VALUE(stop_for_skew(self), between(0, MAX_GLOBAL_SKEW),
			     "an NMI leaves a disabled PMU disabled");
		ASSERT_OK(event_read(&sampler));
		/* The first rounds measure the instructions from an enable to a disable. */
		if (i < ROUNDS && (!length || sampler.result.value - before < length))
			length = sampler.result.value - before;
	}
}

/* Pinned events leave one general counter. The members of @group follow @model. */
static unsigned int block_group(struct event *pinned, struct event *group,
				const struct event *model)
{
	unsigned int held = source_capacity(&source_branches) - 1;

	require_result(source_probe_unshared(&source_branches));
	group_init_source(group, 3, &source_branches);
	group->attr = model->attr;
	group_open(group, 3);
	for (unsigned int i = 0; i < held; i++) {
		event_init_source(&pinned[i], &source_branches);
		pinned[i].attr.pinned = 1;
		open_enabled(&pinned[i]);
	}
	return held;
}

TEST_F(transaction, cancel_spares_the_running_events)
{
	struct event pinned[MAX_COUNTERS], group[3], *single = &self->first;
	unsigned int held = block_group(pinned, group, single);

	for (int round = 0; round < ROUNDS; round++) {
		ASSERT_OK(event_enable(group));
		source_work(&source_branches, 1);
		ASSERT_OK(event_disable(group));
	}
	read_each(group, 3);
	for (int i = 0; i < 3; i++)
		EXPECT_RESULT(&group[i], value, 0, "a member of a cancelled group counts nothing");
	read_each(pinned, held);
	for (unsigned int i = 0; i < held; i++)
		EXPECT_NOISY_COUNT(&pinned[i], ROUNDS, "others count on through a cancel");
	open_enabled(single);
	source_work(&source_branches, 1);
	ASSERT_OK(event_read(single));
	EXPECT_NOISY_COUNT(single, 1, "the counter that a cancelled leader had is free");
}

/* The driver counts the pairs on a CPU, and hands out one counter less for each. */
TEST_F(transaction, cancel_forgets_a_counter_pair)
{
	struct event pinned[MAX_COUNTERS], group[3], *flops = &self->first;
	unsigned int held;

	if (!cpuid_is_zen())
		case_skip("needs AMD's Zen");
	source_need_events(&source_branches, 4);
	make_raw(flops, AMD_FLOPS_CODE);
	held = block_group(pinned, group, flops);
	for (int round = 0; round < CANCELS; round++) {
		ASSERT_OK(event_enable(group));
		ASSERT_OK(event_disable(group));
	}
	overhead_restart();
	event_init_source(&pinned[held], &source_branches);
	open_enabled(&pinned[held]);
	source_work(&source_branches, 1);
	ASSERT_OK(event_read(&pinned[held]));
	EXPECT_NOISY_COUNT(&pinned[held], 1, "a cancelled pair leaves the last counter free");
}

/* One precise event with wakeup_events makes each record of its CPU interrupt. */
TEST_F(transaction, cancel_forgets_a_precise_member)
{
	struct event pinned[MAX_COUNTERS], group[3], prompt, batched;
	unsigned int held;
	struct ring ring;
	u64 before;

	need_pebs();
	event_init_sampler(&batched, &source_instructions, PERF_SAMPLE_IP);
	batched.attr.precise_ip = 1;
	prompt = batched;
	prompt.attr.wakeup_events = 1;
	held = block_group(pinned, group, &prompt);
	ASSERT_OK(event_enable(group));
	ASSERT_OK(event_disable(group));
	while (held)
		event_close(&pinned[--held]);
	ASSERT_OK(event_open(&batched));
	ring_attach(&ring, &batched, 1);
	before = pmi_count();
	ASSERT_OK(event_enable(&batched));
	work_counted_loop((2 * PERIODS + 1) * batched.attr.sample_period / 2 / LOOP_INSTRUCTIONS);
	ASSERT_OK(event_disable(&batched));
	/* The watchdog may add one. The ring tells nothing: the cancel leaves a rotation pending. */
	EXPECT_VALUE(pmi_count() - before, between(0, 1),
		     "a cancelled event leaves the buffer large");
	EXPECT_VALUE(count_records(&ring, PERF_RECORD_SAMPLE), between(PERIODS - 1, PERIODS),
		     "the disable drains the records");
}

TEST_HARNESS_MAIN
