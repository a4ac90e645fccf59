// SPDX-License-Identifier: GPL-2.0
/* One NMI serves all the counters that have overflowed, fixed and general alike. */
#include "lib/test.h"

#define PERIODS 12

/* The target CPU's column of the PMI line. */
static u64 interrupts(void)
{
	FILE *file = must(fopen("/proc/interrupts", "re"));
	char *line = NULL, *next = NULL;
	u64 count = 0;
	size_t size;

	while (!next && getline(&line, &size, file) > 0)
		next = strstr(line, "PMI:");
	next = (char *)must(next) + strlen("PMI:");
	for_each_cpu_in(cpu, &machine_pmus()->online)
		if (cpu <= target_cpu())
			count = strtoull(next, &next, 10);
	free(line);
	fclose(file);
	return count;
}

TEST(simultaneous_overflows)
{
	struct event members[MAX_COUNTERS];
	struct ring rings[MAX_COUNTERS];
	unsigned int count;
	u64 before;

	source_use(&source_instructions);
	target_need_x86_pmu();
	source_need_every_overflow(&source_instructions);
	count = source_capacity(&source_instructions);
	/* A group starts at once, so that equal periods end together. */
	for (unsigned int i = 0; i < count; i++) {
		event_init_sampler(&members[i], &source_instructions, PERF_SAMPLE_IP);
		members[i].attr.disabled = !i;
	}
	group_open(members, count);
	for (unsigned int i = 0; i < count; i++)
		ring_attach(&rings[i], &members[i], 1);
	before = interrupts();
	ASSERT_OK(event_enable(members));
	work_until(members, members->attr.sample_period * (4 * PERIODS + 3) / 4);
	ASSERT_OK(event_disable(members));
	read_each(members, count);
	for (unsigned int i = 0; i < count; i++) {
		unsigned int samples = count_records(&rings[i], PERF_RECORD_SAMPLE);
		struct event *e = &members[i];

		EXPECT_NOISY(e, samples, overflow_bound(e, e->result.value, e->attr.sample_period),
			     "each counter that has overflowed gives a sample");
		/* Other users of the PMU add to the line. */
		if (!i)
			EXPECT_VALUE(interrupts() - before, at_least(samples),
				     "/proc/interrupts counts each PMI");
	}
}

/* AMD's first handler has no status register, and looks at the top bit of each counter. */
TEST(overflow_leaves_the_other_counters_alone)
{
	struct event frequent, rare, counting;
	struct ring ring;

	source_use(&source_instructions);
	target_need_x86_pmu();
	event_init_sampler(&frequent, &source_instructions, 0);
	source_need_events(&source_instructions, 3);
	frequent.attr.disabled = 0;
	rare = counting = frequent;
	rare.attr.sample_period = SEC;
	counting.attr.sample_period = 0;
	ASSERT_OK(event_open(&rare));
	ring_attach(&ring, &rare, 1);
	ASSERT_OK(event_open(&frequent));
	ASSERT_OK(event_open(&counting));
	source_work(&source_instructions, 3);
	ASSERT_OK(event_read(&rare));
	ASSERT_OK(event_read(&counting));
	ASSERT_RECORD(&ring, NULL, NONE, "another counter's overflow gives no sample");
	EXPECT_NOISY_COUNT(&rare, 3, "another counter's overflow keeps a sampling event's count");
	EXPECT_NOISY_COUNT(&counting, 3, "another counter's overflow keeps a count");
}

TEST_HARNESS_MAIN
