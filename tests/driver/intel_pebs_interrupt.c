// SPDX-License-Identifier: GPL-2.0
/* One PMI serves PEBS and the ordinary counters, and adds to a sample what its record lacks. */
#include "lib/test.h"
#include "tests/common/intel_pebs.h"
#include "tests/common/x86.h"

#define PERIODS 8
/* More than the stack frames between a case and its workload. */
#define MAX_FRAMES_SIZE 65536
/* PERF_REG_X86_SP */
#define STACK_POINTER (1 << 7)
/* PERF_REG_X86_CS and PERF_REG_X86_SS */
#define SEGMENT_REGISTERS (3 << 10)

FIXTURE(pmi)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(pmi)
{
	init_pebs(&self->e);
}

FIXTURE_TEARDOWN(pmi)
{
}

static void expect_each_overflow(struct event *e, struct ring *ring, const char *rule)
{
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, at_least(PERIODS * e->attr.sample_period), "%s", rule);
	EXPECT_NOISY(e, count_records(ring, PERF_RECORD_SAMPLE),
		     overflow_bound(e, e->result.value, e->attr.sample_period), "%s", rule);
}

/* One of the ordinary events has the fixed counter, and one a general counter. */
TEST_F(pmi, serves_a_record_and_overflows_together)
{
	struct event members[3] = { self->e, self->e, self->e };
	struct ring rings[3];

	source_need_events(&source_instructions, 3);
	members[0].attr.wakeup_events = 1;
	for (int i = 1; i < 3; i++)
		members[i].attr.precise_ip = members[i].attr.disabled = 0;
	group_open(members, 3);
	for (int i = 0; i < 3; i++)
		ring_attach(&rings[i], &members[i], RING_BYTES);
	ASSERT_OK(event_enable(members));
	work_periods(members, PERIODS);
	ASSERT_OK(event_disable(members));
	for (int i = 0; i < 3; i++)
		expect_each_overflow(&members[i], &rings[i], "each event samples once per period");
}

static void start_in_frequency_mode(struct event *e, struct ring *ring)
{
	REQUIRE(intrusive);
	e->attr.freq = 1;
	e->attr.sample_freq = MIN(max_sample_rate() / 12, 1000);
	start_pebs(e, ring);
}

/* Frequency mode sets a new period at each record, so it has no automatic reload. */
TEST_F(pmi, comes_for_each_record_in_frequency_mode)
{
	struct event *e = &self->e;
	unsigned int samples = 0;
	u64 before = pmi_count();

	start_in_frequency_mode(e, &self->ring);
	do {
		source_work(&source_instructions, 1);
		samples += count_records(&self->ring, PERF_RECORD_SAMPLE);
		ASSERT_OK(event_read(e));
	} while (samples < 4 * PERIODS && e->result.running < SEC);
	ASSERT_OK(event_disable(e));
	EXPECT_VALUE(samples, at_least(4ULL * PERIODS), "a precise attr.freq event keeps sampling");
	/* A read may drain a record whose PMI is still on its way. */
	EXPECT_VALUE(pmi_count() - before, at_least(samples / 2), "each of its records interrupts");
}

TEST_F(pmi, periods_add_up_in_frequency_mode)
{
	u64 sum = 0, longest = 0, samples = 0;
	struct event *e = &self->e;
	struct record record;

	e->attr.sample_type |= PERF_SAMPLE_PERIOD;
	start_in_frequency_mode(e, &self->ring);
	do {
		source_work(&source_instructions, 1);
		ASSERT_OK(event_read(e));
		for (; next_record_of(&self->ring, &record, PERF_RECORD_SAMPLE); samples++) {
			sum += record.sample.period;
			longest = MAX(longest, record.sample.period);
		}
	} while (samples < 4ULL * PERIODS && e->result.running < SEC);
	/* One period is under way, and a sample may have the next one in place of its own. */
	EXPECT_VALUE(sum, around(e->result.value, 3 * longest),
		     "the periods of precise samples add up to the count");
}

/* The handler stops the event itself, so it has to write PEBS_ENABLE too. */
TEST_F(pmi, counter_that_it_stops_is_handed_on_without_pebs)
{
	struct event *e = &self->e, ordinary;

	/* Never on a fixed counter. */
	event_init_sampler(e, &source_branches, 0);
	ordinary = *e;
	e->attr.precise_ip = 2;
	e->attr.wakeup_events = 1;
	ASSERT_OK(event_open(e));
	ring_attach(&self->ring, e, RING_BYTES);
	ASSERT_OK(event_ioctl(e, PERF_EVENT_IOC_REFRESH, 1));
	EXPECT_THAT(work_until_record(e, &self->ring), "the precise event samples");
	ring_unmap(&self->ring);
	event_close(e);
	start_pebs(&ordinary, &self->ring);
	work_events(&source_branches, PERIODS * ordinary.attr.sample_period);
	ASSERT_OK(event_disable(&ordinary));
	expect_each_overflow(&ordinary, &self->ring, "the counter's next event interrupts");
}

/* Before Ice Lake, its second bit in PEBS_ENABLE is that of a fixed counter in the status. */
TEST_F(pmi, load_latency_spares_the_fixed_counters)
{
	struct event *e = &self->e, loads = self->e;

	if (!core_is(SKYLAKE))
		case_skip("needs Skylake");
	make_raw(&loads, LOAD_LATENCY_CODE);
	loads.attr.config1 = 3;
	loads.attr.sample_period = SEC;
	loads.attr.disabled = 0;
	open_with_extra_register(&loads);
	e->attr.precise_ip = 0;
	start_pebs(e, &self->ring);
	work_periods(e, PERIODS);
	/* It finds the buffer empty, and updates each event that has a bit. */
	ASSERT_OK(event_read(&loads));
	ASSERT_OK(event_disable(e));
	expect_each_overflow(e, &self->ring, "a fixed counter samples beside mem-loads");
	EXPECT_ERRNO(event_read(&loads), 0, "mem-loads is read beside an idle fixed counter");
}

/* The read drains the buffer from within the drain. */
TEST_F(pmi, sample_reads_its_own_event)
{
	struct event *e = &self->e;
	u64 period = e->attr.sample_period;
	struct record record;

	e->attr.sample_type |= PERF_SAMPLE_READ;
	for (int reload = 0; reload < 2; reload++) {
		e->attr.wakeup_events = !reload;
		start_pebs(e, &self->ring);
		work_periods(e, PERIODS);
		ASSERT_OK(event_disable(e));
		for (u64 n = 1; n <= PERIODS; n++) {
			ASSERT_RECORD(&self->ring, &record, SAMPLE, "each period has a record");
			if (!EXPECT_VALUE(values_of(e, &record.sample.read, 0).value,
					  between(n * period, n * period + MAX_SKID(period)),
					  "a sample has the count at its interrupt"))
				return;
		}
		ASSERT_RECORD(&self->ring, NULL, NONE, "no record is drained twice");
		ring_unmap(&self->ring);
		event_close(e);
	}
}

/* The first sample of @e, which stays mapped. */
static struct record first_sample(struct event e, int precise_ip)
{
	struct record record;
	struct ring ring;

	e.attr.precise_ip = precise_ip;
	start_pebs(&e, &ring);
	work_periods(&e, 1);
	ASSERT_OK(event_disable(&e));
	ASSERT_RECORD(&ring, &record, SAMPLE, "each period has a sample");
	return record;
}

TEST_F(pmi, adds_the_segment_registers)
{
	struct event *e = &self->e;
	struct record ordinary, record;
	unsigned int same = 0;

	e->attr.sample_type |= PERF_SAMPLE_REGS_INTR;
	e->attr.sample_regs_intr = SEGMENT_REGISTERS;
	ordinary = first_sample(*e, 0);
	if (is_kernel_address(ordinary.sample.ip))
		case_too_noisy("the ordinary sample has skidded into the kernel");
	start_pebs(e, &self->ring);
	work_periods(e, PERIODS);
	ASSERT_OK(event_disable(e));
	while (next_record_of(&self->ring, &record, PERF_RECORD_SAMPLE))
		same += !memcmp(record.sample.interrupted_registers.values.words,
				ordinary.sample.interrupted_registers.values.words,
				2 * sizeof(u64));
	/* A PMI that skids into another interrupt's handler finds the kernel's SS. */
	EXPECT_VALUE(same, between(PERIODS / 2, PERIODS),
		     "CS and SS, which no record has, come from an interrupt");
}

/* The large buffer is drained without an interrupt, so only the record has them. */
TEST_F(pmi, is_not_needed_for_the_user_registers)
{
	u64 frame = (uintptr_t)__builtin_frame_address(0);
	struct record record;

	self->e.attr.sample_type |= PERF_SAMPLE_REGS_USER;
	self->e.attr.sample_regs_user = STACK_POINTER;
	record = first_sample(self->e, 2);
	EXPECT_VALUE(record.sample.user_registers.values.words[0],
		     between(frame - MAX_FRAMES_SIZE, frame),
		     "a sample from the large buffer has the task's stack pointer");
}

TEST_F(pmi, instruction_has_no_weight_or_data_source)
{
	struct record ordinary, precise;

	/* Later cores give latencies, and with TSX the weight is that of the last transaction. */
	if (!core_is(SKYLAKE) || cpuid_has_tsx())
		case_skip("needs Skylake without TSX");
	self->e.attr.sample_type |=
		PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_TRANSACTION;
	ordinary = first_sample(self->e, 0);
	precise = first_sample(self->e, 2);
	EXPECT_VALUE(precise.sample.weight, 0, "an instruction has no weight");
	EXPECT_VALUE(precise.sample.transaction, 0, "the loop is in no transaction");
	EXPECT_VALUE(precise.sample.data_source, ordinary.sample.data_source,
		     "each field of the data source is NA");
}

TEST_HARNESS_MAIN
