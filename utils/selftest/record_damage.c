// SPDX-License-Identifier: GPL-2.0
/* A truncated or mutated record gives an error, or fields that lie inside it. */
#include "kselftest_harness.h"

#include "utils/selftest/lib/examples.h"
#include "utils/selftest/lib/random.h"

static bool is_rejected(const struct built *built, size_t size)
{
	size_t parsed = 0;

	return !broken_by_parser(&built->attr, built->bytes, size, &parsed) && !parsed;
}

TEST(cut_short)
{
	for (int i = 0; i < 2 * EXAMPLES; i++) {
		struct built built = build_example(i / 2, i % 2);

		ASSERT_FALSE(is_rejected(&built, built.header.size)) TH_LOG("example %d", i / 2);
		for (size_t size = 0; size < built.header.size; size++) {
			ASSERT_TRUE(is_rejected(&built, size)) TH_LOG("example %d", i / 2);
		}
	}
}

TEST(size_differs_from_the_fields)
{
	for (int which = 0; which < AUX; which++) {
		struct built built = build_example(which, false);
		size_t right = built.header.size;

		/* These may have one word more or less. */
		if (which == EMPTY_SAMPLE || which == NO_BRANCHES_BUT_INDEX)
			continue;
		for (size_t size = 0; size <= right + 2 * WORD; size++) {
			built.header.size = size;
			ASSERT_EQ(size != right, is_rejected(&built, size < WORD ? WORD : size))
			TH_LOG("example %d, %zu bytes", which, size);
		}
	}
}

TEST(nonsense_of_the_right_size)
{
	static const struct example rows[] = {
		/* A name without its end. */
		{ PERF_RECORD_COMM, 0, { U64(1), TEXT(8, "12345678") } },
		{ PERF_RECORD_MMAP2,
		  PERF_RECORD_MISC_MMAP_BUILD_ID,
		  { MAPPING, TEXT(24, "\25"), U64(0), TEXT(8, "/") } },
		/* Lengths whose size in bytes wraps to what is there. */
		{ PERF_RECORD_NAMESPACES, 0, { U64(1), U64(1ULL << 60) } },
		{ PERF_RECORD_SAMPLE,
		  0,
		  { U64(1ULL << 61) },
		  { .sample_type = PERF_SAMPLE_CALLCHAIN } },
		/* More of the stack than there is room for. */
		{ PERF_RECORD_SAMPLE,
		  0,
		  { U64(8), U64(0), U64(9) },
		  { .sample_type = PERF_SAMPLE_STACK_USER } },
		/* The reserved half of a word. */
		{ PERF_RECORD_SAMPLE, 0, { U32(1), U32(1) }, { .sample_type = PERF_SAMPLE_CPU } },
		/* No room for the sample_id. */
		{ PERF_RECORD_AUX,
		  0,
		  { { 0 } },
		  { .sample_type = PERF_SAMPLE_TID, .sample_id_all = 1 } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct built built = build_record(&rows[i]);

		EXPECT_TRUE(is_rejected(&built, built.header.size)) TH_LOG("row %zu", i);
	}
}

static void mutate(struct built *built, size_t size)
{
	uint64_t bit = 1ULL << random_below(26);

	switch (random_below(6)) {
	case 0:
		built->bytes[random_below(size)] ^= 1 << random_below(8);
		break;
	case 1:
		built->words[random_below(size / WORD)] = random_magnitude();
		break;
	case 2:
		built->header.size = random_below(size / WORD + 1) * WORD;
		break;
	case 3:
		built->header.type = random_below(PERF_RECORD_MAX + 1);
		break;
	case 4:
		built->attr.sample_type ^= bit;
		break;
	default:
		built->attr.read_format = random_below(PERF_FORMAT_MAX);
		built->attr.branch_sample_type ^= bit;
		built->attr.sample_regs_user ^= bit;
	}
}

TEST(mutated)
{
	const size_t rounds = 200000;
	size_t parsed = 0;

	for (size_t round = 0; round < rounds; round++) {
		/* Samples have most of the fields that can go wrong. */
		struct built built =
			build_example(round % 2 ? FULL_SAMPLE : random_below(EXAMPLES), round % 4);
		size_t size = built.header.size;
		const char *broken;

		for (int i = random_below(3); i >= 0; i--)
			mutate(&built, size);
		if (built.header.size < size && built.header.size >= WORD)
			size = built.header.size;
		broken = broken_by_parser(&built.attr, built.bytes, size, &parsed);
		ASSERT_EQ(NULL, broken) TH_LOG("round %zu breaks: %s", round, broken);
	}
	/* Both outcomes were tried often. */
	EXPECT_LT(rounds / 10, parsed);
	EXPECT_GT(rounds - rounds / 10, parsed);
}

TEST_HARNESS_MAIN
