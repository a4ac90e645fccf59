// SPDX-License-Identifier: GPL-2.0
/* Sets of CPUs, and the kernel's list format. */
#include <sched.h>

#include "kselftest_harness.h"

#include "pmu/cpus.h"

TEST(lists)
{
	static const struct {
		const char *list;
		int count, cpus[6];
	} rows[] = {
		{ "", 0 },
		{ "0", 1, { 0 } },
		{ "0-3,8", 5, { 0, 1, 2, 3, 8 } },
		{ "5-5", 1, { 5 } },
		{ "8,1-2,2", 3, { 1, 2, 8 } },
		{ " 1 , 3 - 4 ", 3, { 1, 3, 4 } },
		{ "010", 1, { 10 } },
		{ "31-32,63-64", 4, { 31, 32, 63, 64 } },
		{ "1023-1024,8191", 3, { 1023, 1024, 8191 } },
	};
	struct cpu_mask mask;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		int seen = 0;

		memset(&mask, 0xff, sizeof(mask));
		ASSERT_EQ(0, cpu_mask_parse(&mask, rows[i].list)) TH_LOG("'%s'", rows[i].list);
		ASSERT_EQ(rows[i].count, cpu_mask_count(&mask)) TH_LOG("'%s'", rows[i].list);
		for_each_cpu_in(cpu, &mask) {
			ASSERT_EQ(rows[i].cpus[seen++], cpu) TH_LOG("'%s'", rows[i].list);
		}
		EXPECT_EQ(rows[i].count, seen);
	}
}

static int error_of(const char *list)
{
	struct cpu_mask mask;

	return cpu_mask_parse(&mask, list) == -1 ? errno : 0;
}

TEST(bad_lists)
{
	static const char *const malformed[] = { ",",	"1,",  ",1",  "1,,2",  "-1",  "1-", "3-2",
						 "1 2", "0x1", "one", "1-2-3", "1\n", "+1", " " };

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++) {
		EXPECT_EQ(EINVAL, error_of(malformed[i])) TH_LOG("'%s'", malformed[i]);
	}
	EXPECT_EQ(0, error_of("0-8191"));
	EXPECT_EQ(ERANGE, error_of("0-8192"));
	EXPECT_EQ(ERANGE, error_of("8192"));
	EXPECT_EQ(ERANGE, error_of("4294967296"));
	EXPECT_EQ(ERANGE, error_of("18446744073709551617"));
}

TEST(nothing_lies_outside)
{
	struct cpu_mask all;

	ASSERT_EQ(0, cpu_mask_parse(&all, "0-8191"));
	EXPECT_EQ(CPU_MASK_BITS, cpu_mask_count(&all));
	EXPECT_FALSE(cpu_mask_has(&all, -1));
	EXPECT_TRUE(cpu_mask_has(&all, CPU_MASK_BITS - 1));
	EXPECT_FALSE(cpu_mask_has(&all, CPU_MASK_BITS));
	EXPECT_EQ(-1, cpu_mask_next(&all, CPU_MASK_BITS - 1));
}

/* libc's macros for large sets are the reference, also on the layout. */
TEST(agrees_with_libc)
{
	unsigned short seed[3] = { 1 };

	for (int round = 0; round < 100; round++) {
		struct cpu_mask masks[2] = { 0 };
		cpu_set_t sets[2][sizeof(*masks) / sizeof(cpu_set_t)] = { 0 };
		int next = -1;

		for (int i = 0; i < round * round; i++) {
			int cpu = nrand48(seed) % CPU_MASK_BITS;

			cpu_mask_add(&masks[i % 2], cpu);
			CPU_SET_S(cpu, sizeof(*sets), sets[i % 2]);
		}
		cpu_mask_intersect(&masks[0], &masks[1]);
		CPU_AND_S(sizeof(*sets), sets[0], sets[0], sets[1]);
		ASSERT_EQ(0, memcmp(masks, sets, sizeof(masks)));
		ASSERT_EQ(CPU_COUNT_S(sizeof(*sets), sets[0]), cpu_mask_count(masks));
		for (int cpu = CPU_MASK_BITS - 1; cpu >= 0; cpu--) {
			bool has = CPU_ISSET_S(cpu, sizeof(*sets), sets[0]);

			ASSERT_EQ(has, cpu_mask_has(masks, cpu));
			ASSERT_EQ(next, cpu_mask_next(masks, cpu));
			next = has ? cpu : next;
		}
	}
}

TEST_HARNESS_MAIN
