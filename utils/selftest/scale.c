// SPDX-License-Identifier: GPL-2.0
/* Scaling by the enabled and running times is exact wherever its result has 64 bits. */
#include "kselftest_harness.h"

#include "pmu/event.h"
#include "utils/selftest/lib/random.h"

#define TOP (1ULL << 63)
#define UNTOUCHED 77

static int error_of(const struct event_result *result, unsigned long long *scaled)
{
	*scaled = UNTOUCHED;
	return event_scale(result, scaled) == -1 ? errno : 0;
}

TEST(edges)
{
	static const struct {
		struct event_result result;
		unsigned long long scaled;
		int error;
	} rows[] = {
		{ { 100, 30, 10 }, 300 },
		{ { 10, 2, 3 }, 6 },
		{ { 0, 10, 1 }, 0 },
		{ { 0, 10, 0 }, UNTOUCHED, ENODATA },
		{ { 5, 0, 0 }, UNTOUCHED, ENODATA },
		{ { UINT64_MAX, 1, 1 }, UINT64_MAX },
		{ { UINT64_MAX, UINT64_MAX, UINT64_MAX }, UINT64_MAX },
		{ { UINT64_MAX - 1, UINT64_MAX, UINT64_MAX - 1 }, UINT64_MAX },
		{ { UINT64_MAX, UINT64_MAX, UINT64_MAX - 1 }, UNTOUCHED, ERANGE },
		{ { UINT64_MAX, UINT64_MAX - 1, UINT64_MAX }, UINT64_MAX - 1 },
		{ { 1, UINT64_MAX, 1 }, UINT64_MAX },
		{ { TOP - 1, 2, 1 }, UINT64_MAX - 1 },
		{ { TOP, 2, 1 }, UNTOUCHED, ERANGE },
		{ { 1ULL << 32, 1ULL << 32, 2 }, TOP },
		/* A double would round this one. */
		{ { (1ULL << 53) + 1, 3000000000, 1000000000 }, (3ULL << 53) + 3 },
	};
	unsigned long long scaled;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		EXPECT_EQ(rows[i].error, error_of(&rows[i].result, &scaled)) TH_LOG("row %zu", i);
		EXPECT_EQ(rows[i].scaled, scaled) TH_LOG("row %zu", i);
	}
}

#ifdef __SIZEOF_INT128__
TEST(agrees_with_128_bits)
{
	unsigned int too_large = 0, wide_products = 0;

	for (int round = 0; round < 300000; round++) {
		struct event_result result = { 0 };
		unsigned __int128 product, expected;
		unsigned long long scaled;
		bool fits;

		result.value = random_magnitude();
		result.enabled = random_magnitude();
		result.running = random_magnitude();
		if (!result.running)
			continue;
		product = (unsigned __int128)result.value * result.enabled;
		expected = product / result.running;
		fits = expected <= UINT64_MAX;
		ASSERT_EQ(fits ? 0 : ERANGE, error_of(&result, &scaled)) TH_LOG("round %d", round);
		ASSERT_EQ(fits ? (uint64_t)expected : UNTOUCHED, scaled) TH_LOG("round %d", round);
		too_large += !fits;
		wide_products += fits && product > UINT64_MAX;
	}
	EXPECT_LT(10000, too_large);
	EXPECT_LT(10000, wide_products);
}
#endif

TEST_HARNESS_MAIN
