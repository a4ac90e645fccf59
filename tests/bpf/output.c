// SPDX-License-Identifier: GPL-2.0
/* bpf_perf_event_output() writes a program's data as the raw sample of a PERF_COUNT_SW_BPF_OUTPUT. */
#include <poll.h>

#include "lib/fixture/bpf.h"
#include "lib/test.h"

#define MAX_SIZE 63

static const struct bpf_insn write_words[] = {
	MOVE(BPF_REG_1, R_CONTEXT),    MOVE(BPF_REG_2, R_EVENTS),
	LOAD_SHARED(BPF_REG_3, flags), POINT_TO_SHARED(BPF_REG_4, words),
	LOAD_SHARED(BPF_REG_5, size),  ALU(AND, BPF_REG_5, MAX_SIZE),
	CALL(perf_event_output),       STORE_SHARED(result, BPF_REG_0),
};

FIXTURE(output)
{
	struct bpf_program program;
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(output)
{
	source_use(&source_page_faults);
	bpf_load(&self->program, BPF_PROG_TYPE_PERF_EVENT, BODY(write_words));
	event_init_dummy(&self->e);
	self->e.attr.config = PERF_COUNT_SW_BPF_OUTPUT;
	self->e.attr.sample_period = self->e.attr.wakeup_events = 1;
	self->e.attr.sample_type = PERF_SAMPLE_RAW | SAMPLE_ID_FIELDS;
	self->e.attr.read_format |= PERF_FORMAT_LOST;
	event_use_clock(&self->e, CLOCK_MONOTONIC_RAW);
}

FIXTURE_TEARDOWN(output)
{
}

static void open_output(FIXTURE_DATA(output) * self, pid_t pid, unsigned int index)
{
	ASSERT_OK(event_open_with_options(&self->e, pid, target_cpu(), -1));
	ring_attach(&self->ring, &self->e, 1);
	ASSERT_OK(bpf_set_event(&self->program, index, &self->e));
}

static long output(FIXTURE_DATA(output) * self, u64 flags, size_t size)
{
	self->program.shared->flags = flags;
	self->program.shared->size = size;
	return bpf_run(&self->program);
}

static void expect_each_padding(FIXTURE_DATA(output) * self, u64 flags)
{
	unsigned char *data = (unsigned char *)self->program.shared->words;

	for (size_t size = 0; size <= 2 * sizeof(u64); size++) {
		struct expected_sample_id id = { getpid(), gettid(), target_cpu(), { wall_ns() } };
		struct record record;

		for (size_t i = 0; i < size; i++)
			data[i] = 16 * size + i;
		EXPECT_ERRNO(output(self, flags, size), 0, "bpf_perf_event_output() succeeds");
		id.time.max = wall_ns();
		expect_wakeup(&self->e, POLLIN, "a program's sample wakes the reader");
		ASSERT_RECORD(&self->ring, &record, SAMPLE, "each call writes a sample");
		expect_sample_id(&self->e, &record, &id);
		if (EXPECT_VALUE(record.sample.raw.count,
				 roundup(size + sizeof(__u32), sizeof(u64)) - sizeof(__u32),
				 "the raw data is padded to end on a word"))
			EXPECT_THAT(!memcmp(record.sample.raw.bytes, data, size),
				    "the sample has the program's %zu bytes", size);
		ASSERT_RECORD(&self->ring, NULL, NONE, "each call writes one sample");
	}
}

TEST_F(output, to_a_task_by_index)
{
	open_output(self, 0, target_cpu() + 1);
	expect_each_padding(self, target_cpu() + 1);
}

TEST_F(output, to_the_current_cpu)
{
	REQUIRE(cpu_wide);
	open_output(self, -1, target_cpu());
	expect_each_padding(self, BPF_F_CURRENT_CPU);
}

TEST_F(output, to_a_full_ring_buffer)
{
	struct record record;
	unsigned int written = 0;

	open_output(self, 0, 0);
	while (!output(self, 0, MAX_SIZE) && written <= self->ring.size / MAX_SIZE)
		written++;
	EXPECT_ERRNO(output(self, 0, MAX_SIZE), ENOSPC, "a full ring buffer takes no sample");
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, lost, 2, "each failed call is a lost sample");
	EXPECT_VALUE(count_records(&self->ring, PERF_RECORD_SAMPLE), written,
		     "each call that succeeds has its sample");
	ASSERT_OK(output(self, 0, MAX_SIZE));
	ASSERT_RECORD(&self->ring, &record, LOST, "the next sample follows a LOST record");
	EXPECT_VALUE(record.lost.count, 2, "each failed call is a lost sample");
}

TEST_F(output, refusals)
{
	struct event dummy;

	EXPECT_ERRNO(output(self, 0, 1), ENOENT, "the index must have an event");
	EXPECT_ERRNO(output(self, self->program.event_count, 1), E2BIG,
		     "the index must be within the array");
	open_output(self, 0, 0);
	EXPECT_ERRNO(output(self, 1ULL << 63, 1), EINVAL, "unknown flags are rejected");
	ASSERT_OK(event_disable(&self->e));
	EXPECT_ERRNO(output(self, 0, 1), EOPNOTSUPP, "the event must be active on this CPU");
	event_init_dummy(&dummy);
	ASSERT_OK(event_open(&dummy));
	ASSERT_OK(bpf_set_event(&self->program, 0, &dummy));
	EXPECT_ERRNO(output(self, 0, 1), EINVAL, "the event must be PERF_COUNT_SW_BPF_OUTPUT");
	ASSERT_RECORD(&self->ring, NULL, NONE, "a call that fails writes no sample");
}

TEST_HARNESS_MAIN
