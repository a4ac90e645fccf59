// SPDX-License-Identifier: GPL-2.0
/*
 * Counts extend past 32 bits, whether the event is read periodically or the driver must handle the
 * counter's wraparound on its own.
 */
#include "lib/test.h"

#define PAST_32_BITS (33ULL << 27)
#define READS 10

/* A sampling event starts just short of a carry. */
static void probe_carry(struct probe_result *result, const void *subject)
{
	struct event e;

	source_describe(&source_instructions, &e);
	if (event_counter_width(&e) != 32 || !widen_counter(&e))
		return;
	e.attr.disabled = 0;
	e.attr.sample_period = source_instructions.per_unit / 2;
	if (event_open(&e))
		return;
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&e));
	if (e.result.value >> 32)
		probe_broken(result, "a chained pair of counters does not carry");
	event_close(&e);
}

/* For a PMU that chains two 32-bit counters into a 64-bit one. */
static const struct probe_result *find_carry(void)
{
	REQUIRE(hardware);
	return probe_once(probe_carry, NULL, target_cpu());
}

SOURCE_FIXTURE(wide, HARDWARE_SOURCES);

TEST_F(wide, by_work)
{
	u64 units = PAST_32_BITS / variant->source->per_unit;
	const struct probe_result *carry;
	struct event members[2];

	if (variant->source == &source_branches)
		case_skip("2^32 branches would take minutes");
	REQUIRE(long);
	carry = find_carry();
	group_init_source(members, 2, variant->source);
	if (widen_counter(&members[1]))
		source_need_events(variant->source, 3);
	group_open(members, 2);
	ASSERT_OK(event_enable(members));
	source_work(variant->source, units);
	ASSERT_OK(event_disable(members));
	read_each(members, 2);
	EXPECT_NOISY_COUNT(&members[0], units, "a count extends past 32 bits");
	require_result(carry);
	EXPECT_NOISY_SAME(&members[1], members, "a 64-bit counter matches the default counter");
}

TEST_F(wide, counters_count_alike)
{
	struct event events[MAX_COUNTERS];
	unsigned int count;

	/* A 64-bit event may take two counters. */
	source_need_events(variant->source, 2);
	count = source_capacity(variant->source) / 2;
	for (int round = 0; round < 2; round++) {
		for (unsigned int i = 0; i < count; i++) {
			event_init_source(&events[i], variant->source);
			events[i].attr.disabled = 0;
			if ((i || round) && !widen_counter(&events[i]))
				case_skip("the PMU has only one counter width");
		}
		for (unsigned int i = 0; i < count; i++)
			ASSERT_OK(event_open(&events[i]));
		source_work(variant->source, 1);
		leave_cpu();
		source_work(variant->source, 1);
		read_each(events, count);
		for (unsigned int i = 0; i < count; i++) {
			EXPECT_NOISY_COUNT(&events[i], 2,
					   "64-bit and 32-bit counters count the same");
			event_close(&events[i]);
		}
	}
}

/* An emulator counts cycles while idle, and its idle time takes no host time. */
TEST(by_idling)
{
	struct event members[4], *often_read = &members[3];
	const struct probe_result *carry;

	if (!settings.guest)
		REQUIRE(long);
	if (settings.timeout_seconds * SEC < PAST_32_BITS + SEC / 2)
		case_skip("takes several seconds by this machine's clock: raise --timeout");
	REQUIRE(cpu_wide);
	carry = find_carry();
	group_init_source(members, ARRAY_SIZE(members), &source_cycles);
	if (widen_counter(&members[2]))
		source_need_events(&source_cycles, ARRAY_SIZE(members) + 1);
	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		members[i].attr.exclude_kernel = 0;
		ASSERT_OK(event_open_with_options(&members[i], -1, target_cpu(), members->fd));
	}
	ASSERT_OK(event_enable(members));
	for (int i = 0; i < READS; i++) {
		struct event_result mark = read_mark(often_read);

		work_sleep(PAST_32_BITS / READS);
		ASSERT_OK(event_read(often_read));
		EXPECT_RESULT(often_read, value,
			      between(mark.value, mark.value + elapsed_ns() * MAX_CYCLES_PER_NS),
			      "a count is monotonic and does not jump");
	}
	ASSERT_OK(event_disable(members));
	read_each(members, ARRAY_SIZE(members));
	if (!settings.guest && !(often_read->result.value >> 32))
		case_skip("the CPU does not count cycles while idle");
	for (size_t i = 0; i < 2; i++)
		EXPECT_NOISY_SAME(&members[i], often_read, "an unread counter loses no counts");
	require_result(carry);
	EXPECT_NOISY_SAME(&members[2], often_read, "an unread 64-bit counter loses no counts");
}

TEST_HARNESS_MAIN
