// SPDX-License-Identifier: GPL-2.0
/* Each field of a generic event is checked whole, and one that has no meaning changes no count. */
#include "lib/test.h"
#include "tests/common/x86.h"

FIXTURE(fields)
{
	struct event e;
};

FIXTURE_SETUP(fields)
{
	event_init_source(&self->e, &source_branches);
	target_need_x86_pmu();
}

FIXTURE_TEARDOWN(fields)
{
}

TEST_F(fields, generic_id_is_not_truncated)
{
	for (int bit = 4; bit < PERF_PMU_TYPE_SHIFT; bit++) {
		make_generic(&self->e, PERF_COUNT_HW_INSTRUCTIONS | 1ULL << bit);
		EXPECT_ERRNO(event_open(&self->e), EINVAL, "no generic event has bit %d", bit);
	}
}

TEST_F(fields, cache_ids_end_at_their_max)
{
	static const u64 limits[] = { PERF_COUNT_HW_CACHE_MAX, PERF_COUNT_HW_CACHE_OP_MAX,
				      PERF_COUNT_HW_CACHE_RESULT_MAX };

	for (size_t byte = 0; byte < ARRAY_SIZE(limits); byte++) {
		for (u64 id = limits[byte]; id <= 0xff; id = id == limits[byte] ? 0x10 : 2 * id) {
			make_cache_event(&self->e, id << 8 * byte);
			EXPECT_ERRNO(event_open(&self->e), EINVAL,
				     "byte %zu of a cache event cannot be %#llx", byte, id);
		}
	}
}

/* The driver's table has the value for the extra register. */
TEST_F(fields, cache_event_ignores_config1)
{
	for (u64 cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++) {
		struct event e = self->e;
		int error;

		make_cache_event(&e, cache);
		error = event_open(&e) ? errno : 0;
		event_close(&e);
		e.attr.config1 = ~0ULL;
		EXPECT_ERRNO(event_open(&e), error, "config1 means nothing for cache %llu", cache);
		event_close(&e);
	}
}

TEST_F(fields, zen_has_no_other_cache_events)
{
	if (!cpuid_is_zen())
		case_skip("needs AMD's Zen");
	for (u64 cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++) {
		bool in_core = cache != PERF_COUNT_HW_CACHE_LL && cache != PERF_COUNT_HW_CACHE_NODE;

		for (u64 result = 0; result < PERF_COUNT_HW_CACHE_RESULT_MAX; result++) {
			u64 config = cache | result << 16;

			make_cache_event(&self->e, config);
			EXPECT_ERRNO(event_open(&self->e), in_core ? 0 : ENOENT,
				     "read event %#llx exists exactly if its cache is the core's",
				     config);
			event_close(&self->e);
			make_cache_event(&self->e, config | PERF_COUNT_HW_CACHE_OP_WRITE << 8);
			EXPECT_THAT(event_open(&self->e) && (errno == ENOENT || errno == EINVAL),
				    "Zen counts no writes to cache %llu", cache);
		}
	}
}

TEST_F(fields, other_exclude_bits_keep_the_count)
{
	/* On a fixed counter, and on a general one. */
	for (unsigned int bits = 0; bits < 16; bits++) {
		struct event e;

		event_init_source(&e, bits & 8 ? &source_branches : &source_instructions);
		e.attr.exclude_guest = bits & 1;
		e.attr.exclude_hv = bits >> 1 & 1;
		e.attr.exclude_idle = bits >> 2 & 1;
		open_enabled(&e);
		source_work(&source_branches, 1);
		ASSERT_OK(event_read(&e));
		EXPECT_NOISY_COUNT(
			&e, 1, "exclude_guest, exclude_hv and exclude_idle leave user space in");
		event_close(&e);
	}
}

TEST_F(fields, exclude_host_covers_the_kernel)
{
	REQUIRE(kernel_counting);
	for (int general = 0; general < 2; general++) {
		struct event e;

		event_init_source(&e, general ? &source_branches : &source_instructions);
		e.attr.exclude_kernel = 0;
		e.attr.exclude_host = e.attr.exclude_guest = 1;
		open_enabled(&e);
		leave_cpu();
		ASSERT_OK(event_read(&e));
		EXPECT_RESULT(&e, value, 0, "exclude_host and exclude_guest leave no kernel in");
		event_close(&e);
	}
}

TEST_HARNESS_MAIN
