// SPDX-License-Identifier: GPL-2.0
/*
 * Reserved or conflicting perf_event_attr values are rejected; the nearest valid ones are accepted.
 */
#include "lib/fixture/newer.h"
#include "lib/test.h"

#define REGS_USER .sample_type = PERF_SAMPLE_REGS_USER
#define REGS_INTR .sample_type = PERF_SAMPLE_REGS_INTR
#define STACK .sample_type = PERF_SAMPLE_STACK_USER
#define BRANCHES .sample_type = PERF_SAMPLE_BRANCH_STACK
#define ALL_THREE(user, stack, intr)                                                           \
	.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR, \
	.sample_regs_user = (user), .sample_stack_user = (stack), .sample_regs_intr = (intr)

struct row {
	const char *rule;
	int error;
	struct perf_event_attr attr;
};

static void try_rows(const struct row *rows, size_t count)
{
	for (const struct row *row = rows; row < rows + count; row++) {
		struct event e;

		event_init_dummy_with(&e, &row->attr);
		EXPECT_ERRNO(event_open(&e), row->error, "%s", row->rule);
		event_close(&e);
	}
}

/* Use the highest bits: newer kernels allocate the lowest ones. */
TEST(reserved)
{
	static const struct row rows[] = {
		{ "attr.__reserved_2 must be zero", EINVAL, { .__reserved_2 = 1 } },
		{ "unknown sample_type bits are rejected", EINVAL, { .sample_type = 1ULL << 63 } },
		{ "unknown sample_type bits are rejected", EINVAL, { .sample_type = 1ULL << 31 } },
		{ "unknown read_format bits are rejected", EINVAL, { .read_format = 1ULL << 63 } },
		{ "all known read_format bits are accepted",
		  0,
		  { .read_format = PERF_FORMAT_MAX - 1 } },
		{ "PERF_FORMAT_MAX is rejected", EINVAL, { .read_format = PERF_FORMAT_MAX } },
		{ "PERF_SAMPLE_MAX is rejected", EINVAL, { .sample_type = PERF_SAMPLE_MAX } },
		{ "unknown branch_sample_type bits are rejected",
		  EINVAL,
		  { BRANCHES, .branch_sample_type = 1ULL << 63 | PERF_SAMPLE_BRANCH_ANY } },
	};
	const __u32 action = 1U << 31;
	struct event e;

	try_rows(rows, ARRAY_SIZE(rows));
	/* The width of __reserved_1 depends on the header. */
	event_init_dummy(&e);
	e.attr.__reserved_1--;
	e.attr.__reserved_1 ^= e.attr.__reserved_1 >> 1;
	EXPECT_ERRNO(event_open(&e), EINVAL, "attr.__reserved_1 must be zero");
	/* The Linux 6.12.0 header does not name aux_action, the u32 before sig_data. */
	event_init_dummy(&e);
	memcpy(e.attr_padding + offsetof(struct perf_event_attr, sig_data) - sizeof(action),
	       &action, sizeof(action));
	EXPECT_ERRNO(event_open(&e), EINVAL, "reserved aux_action bits are rejected");
}

TEST(contradictions)
{
	static const struct row rows[] = {
		{ "inherit_thread needs inherit", EINVAL, { .inherit_thread = 1 } },
		{ "inherit_thread is valid with inherit",
		  0,
		  { .inherit_thread = 1, .inherit = 1 } },
		{ "sigtrap needs remove_on_exec", EINVAL, { .sigtrap = 1 } },
		{ "sigtrap is valid with remove_on_exec",
		  0,
		  { .sigtrap = 1, .remove_on_exec = 1 } },
		{ "PERF_SAMPLE_WEIGHT and PERF_SAMPLE_WEIGHT_STRUCT are exclusive",
		  EINVAL,
		  { .sample_type = PERF_SAMPLE_WEIGHT_TYPE } },
		{ "sample_period is limited to 63 bits", EINVAL, { .sample_period = 1ULL << 63 } },
		{ "sample_period is limited to 63 bits", 0, { .sample_period = INT64_MAX } },
		{ "branch_sample_type needs more than a privilege level",
		  EINVAL,
		  { BRANCHES, .branch_sample_type = PERF_SAMPLE_BRANCH_USER } },
		{ "branch_sample_type is ignored without PERF_SAMPLE_BRANCH_STACK",
		  0,
		  { .branch_sample_type = PERF_SAMPLE_BRANCH_ANY } },
		{ "aux_output needs a PMU that supports it", EOPNOTSUPP, { .aux_output = 1 } },
		{ "aux_sample_size needs an AUX event as group leader",
		  EINVAL,
		  { .sample_type = PERF_SAMPLE_AUX, .aux_sample_size = 8 } },
	};

	try_rows(rows, ARRAY_SIZE(rows));
}

TEST(registers_and_stack)
{
	static const struct row rows[] = {
		{ "sample_regs_user must not be 0", EINVAL, { REGS_USER } },
		{ "a valid sample_regs_user is accepted", 0, { REGS_USER, .sample_regs_user = 1 } },
		{ "sample_regs_intr must not be 0", EINVAL, { REGS_INTR } },
		{ "a valid sample_regs_intr is accepted", 0, { REGS_INTR, .sample_regs_intr = 1 } },
		{ "sample_stack_user is a multiple of 8",
		  EINVAL,
		  { STACK, .sample_stack_user = 12 } },
		{ "sample_stack_user is below 65536",
		  EINVAL,
		  { STACK, .sample_stack_user = 65536 } },
		{ "sample_stack_user may be 65528", 0, { STACK, .sample_stack_user = 65528 } },
	};
	struct event e;

	REQUIRE(interrupted_registers);
	try_rows(rows, ARRAY_SIZE(rows));
	for (int intr = 0; intr <= 1; intr++) {
		event_init_dummy(&e);
		e.attr.sample_type = intr ? PERF_SAMPLE_REGS_INTR : PERF_SAMPLE_REGS_USER;
		e.attr.sample_regs_user = e.attr.sample_regs_intr = 1ULL << 63 | 1;
		/* x86 and POWER have such a register, but not for a software event. */
		EXPECT_THAT(event_open(&e) && (errno == EINVAL || errno == EOPNOTSUPP),
			    "an unsupported bit in the register mask is rejected");
	}
}

/* perf_copy_attr() checks these in sequence; a later success must not overwrite an error. */
TEST(one_bad_field_among_good_ones)
{
	static const struct row rows[] = {
		{ "REGS_USER, STACK_USER and REGS_INTR combine", 0, { ALL_THREE(1, 8, 1) } },
		{ "sample_regs_user must not be 0", EINVAL, { ALL_THREE(0, 8, 1) } },
		{ "sample_stack_user is a multiple of 8", EINVAL, { ALL_THREE(1, 12, 1) } },
		{ "sample_stack_user is below 65536", EINVAL, { ALL_THREE(1, 65536, 1) } },
		{ "sample_regs_intr must not be 0", EINVAL, { ALL_THREE(1, 8, 0) } },
	};

	REQUIRE(interrupted_registers);
	try_rows(rows, ARRAY_SIZE(rows));
}

TEST(unknown_events)
{
	struct event e;

	event_init_dummy(&e);
	for (e.attr.config = 0; e.attr.config < PERF_COUNT_SW_MAX; e.attr.config++) {
		EXPECT_ERRNO(event_open(&e), 0, "software event %llu exists", (u64)e.attr.config);
		event_close(&e);
	}
	EXPECT_ERRNO(event_open(&e), ENOENT, "PERF_COUNT_SW_MAX is rejected");
	e.attr.config = 1ULL << 32 | PERF_COUNT_SW_PAGE_FAULTS;
	EXPECT_ERRNO(event_open(&e), ENOENT, "all 64 bits of a software config are checked");
	e.attr.config = 0;
	e.attr.type = INT_MAX;
	EXPECT_ERRNO(event_open(&e), ENOENT, "an unknown attr.type is rejected");
}

TEST(extended_type_is_a_core_pmu)
{
	struct event e;

	REQUIRE(hardware);
	event_init_dummy(&e);
	e.attr.type = PERF_TYPE_HARDWARE;
	e.attr.config = (u64)PERF_TYPE_SOFTWARE << PERF_PMU_TYPE_SHIFT;
	EXPECT_ERRNO(event_open(&e), ENOENT, "an extended hardware type must be a core PMU");
}

/* The errno depends on the driver. */
static bool is_unknown(unsigned int type, u64 config)
{
	struct event e;

	event_init_opts(&e, pmu_generic_config(machine_pmus(), target_pmu(), config), type,
			"unknown");
	e.attr.exclude_kernel = 1;
	return event_open(&e) && (errno == EINVAL || errno == ENOENT || errno == EOPNOTSUPP);
}

TEST(unknown_hardware_events)
{
	REQUIRE(hardware);
	EXPECT_THAT(is_unknown(PERF_TYPE_HARDWARE, PERF_COUNT_HW_MAX),
		    "PERF_COUNT_HW_MAX is rejected");
	EXPECT_THAT(is_unknown(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_MAX),
		    "PERF_COUNT_HW_CACHE_MAX is rejected");
	EXPECT_THAT(is_unknown(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_OP_MAX << 8),
		    "PERF_COUNT_HW_CACHE_OP_MAX is rejected");
	EXPECT_THAT(is_unknown(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_RESULT_MAX << 16),
		    "PERF_COUNT_HW_CACHE_RESULT_MAX is rejected");
}

static int open_simd(u64 sample_type, bool enabled, __u16 reserved)
{
	struct newer_attr *attr;
	struct event e;

	event_init_dummy(&e);
	e.attr.sample_type = sample_type;
	e.attr.sample_regs_user = e.attr.sample_regs_intr = 1;
	attr = newer_attr(&e);
	attr->sample_simd_regs_enabled = enabled;
	attr->sample_simd_vec_reg_qwords = 2;
	attr->sample_simd_pred_reg_qwords = 1;
	attr->sample_simd_vec_reg_user = attr->sample_simd_vec_reg_intr = 1;
	attr->sample_simd_pred_reg_user = attr->sample_simd_pred_reg_intr = 1;
	attr->reserved_4 = reserved;
	return event_open(&e);
}

TEST(simd_registers)
{
	static const u64 fields[] = { PERF_SAMPLE_REGS_USER, PERF_SAMPLE_REGS_INTR };

	REQUIRE(interrupted_registers);
	if (kernel_attr_size() < ATTR_SIZE_SIMD)
		kernel_lacks("attr.sample_simd_regs_enabled", ATTR_SIZE_SIMD);
	EXPECT_ERRNO(open_simd(0, false, 1U << 15), EINVAL, "attr.__reserved_4 must be zero");
	EXPECT_ERRNO(open_simd(0, true, 0), 0, "the SIMD masks matter only to register samples");
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		EXPECT_ERRNO(open_simd(fields[i], false, 0), 0,
			     "the SIMD masks matter only with sample_simd_regs_enabled");
		/* The architecture rejects the masks, or else the PMU the feature. */
		EXPECT_THAT(open_simd(fields[i], true, 0) &&
				    (errno == EINVAL || errno == EOPNOTSUPP),
			    "a software event cannot sample SIMD registers");
	}
}

TEST_HARNESS_MAIN
