// SPDX-License-Identifier: GPL-2.0
/* What x86's drivers take from config and the other attributes, and what they reject. */
#include "lib/test.h"
#include "pmu/file.h"

/* Intel's and AMD's event select registers agree in these. */
#define INSTRUCTIONS_CODE 0xc0
#define EVTSEL_USR (1 << 16)
#define EVTSEL_OS (1 << 17)

#define SYSTEM_CALLS 1000
/* getppid() takes fewer instructions than this in user space, and more in the kernel. */
#define SYSTEM_CALL_INSTRUCTIONS 30
/* Broadwell's limit_period, which is the longest. */
#define MAX_SHORTEST_PERIOD 128
/* PERF_REG_X86_XMM0, which takes two bits. */
#define XMM0 (3ULL << 32)

FIXTURE(config)
{
	struct event e;
};

FIXTURE_SETUP(config)
{
	event_init_source(&self->e, &source_instructions);
	target_need_x86_pmu();
}

FIXTURE_TEARDOWN(config)
{
}

static void open_raw(struct event *e, u64 config)
{
	e->attr.type = target_pmu()->type;
	e->attr.config = config;
	e->attr.disabled = 0;
	ASSERT_OK(event_open(e));
}

TEST_F(config, os_bit_is_ignored)
{
	open_raw(&self->e, INSTRUCTIONS_CODE | EVTSEL_OS);
	source_work(&source_instructions, 1);
	for (int i = 0; i < SYSTEM_CALLS; i++)
		getppid();
	overhead_add_calls(SYSTEM_CALLS * SYSTEM_CALL_INSTRUCTIONS / CALL_INSTRUCTIONS);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "config cannot override exclude_kernel");
}

TEST_F(config, usr_bit_is_ignored)
{
	self->e.attr.exclude_user = 1;
	open_raw(&self->e, INSTRUCTIONS_CODE | EVTSEL_USR);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, value, 0, "config cannot override exclude_user");
}

TEST_F(config, generic_event_must_exist)
{
	struct perf_event_attr *attr = &self->e.attr;

	attr->config = (attr->config & ~PERF_HW_EVENT_MASK) | PERF_COUNT_HW_MAX;
	EXPECT_ERRNO(event_open(&self->e), EINVAL, "the generic events end at PERF_COUNT_HW_MAX");
}

TEST_F(config, ioctl_has_the_same_shortest_period)
{
	struct event open;

	event_init_sampler(&open, &source_instructions, 0);
	ASSERT_OK(event_open(&open));
	for (u64 period = 1; period <= MAX_SHORTEST_PERIOD; period *= 2) {
		int error;

		self->e.attr.sample_period = period;
		error = event_open(&self->e) ? errno : 0;
		event_close(&self->e);
		EXPECT_ERRNO(event_set_period(&open, period), error,
			     "PERF_EVENT_IOC_PERIOD and perf_event_open() agree on %llu", period);
	}
}

TEST_F(config, precise_ip_ends_at_max_precise)
{
	struct event *e = &self->e;
	long max;

	if (pmu_find(machine_pmus(), "ibs_op"))
		case_skip("IBS takes the precise events");
	ASSERT_OK(pmu_file_read_number(&max, "%s/caps/max_precise", target_pmu()->path));
	for (int level = 1; level <= 3; level++) {
		e->attr.precise_ip = level;
		e->attr.sample_period = 0;
		EXPECT_ERRNO(event_open(e), level > max ? EOPNOTSUPP : EINVAL,
			     "a counting event cannot have precise_ip=%d", level);
		e->attr.sample_period = SEC;
		EXPECT_ERRNO(event_open(e), level > max ? EOPNOTSUPP : 0,
			     "precise_ip=%d needs as much in caps/max_precise", level);
		event_close(e);
	}
}

TEST_F(config, xmm_registers_need_pebs)
{
	self->e.attr.sample_period = SEC;
	self->e.attr.sample_type = PERF_SAMPLE_REGS_INTR;
	self->e.attr.sample_regs_intr = XMM0;
	EXPECT_THAT(event_open(&self->e) && (errno == EINVAL || errno == EOPNOTSUPP),
		    "only a precise event can sample the XMM registers");
}

/* A group, or all of a core's events, shares two MSR_OFFCORE_RSP registers. */
TEST_F(config, offcore_registers_are_shared)
{
	/* Up to Ice Lake and on Atom, and from Golden Cove on. */
	static const u64 codes[] = { 0x01b7, 0x012a };
	struct event *leader = &self->e, sibling;
	size_t i = 0;

	if (arch_counters() < 4 || !pmu_file_exists("%s/format/offcore_rsp", target_pmu()->path))
		case_skip("needs Intel's offcore response events");
	leader->attr.type = target_pmu()->type;
	leader->attr.config1 = ~0ULL;
	do
		leader->attr.config = codes[i];
	while (!event_open(leader) && ++i < ARRAY_SIZE(codes));
	if (!EXPECT_THAT(i < ARRAY_SIZE(codes), "reserved bits of offcore_rsp are rejected"))
		return;
	leader->attr.config1 = 1;
	if (event_open(leader) && errno == ENXIO)
		case_skip("the hypervisor has no MSR_OFFCORE_RSP");
	sibling = *leader;
	sibling.attr.disabled = 0;
	EXPECT_ERRNO(event_open_with_group(&sibling, leader->fd), 0,
		     "two events with one offcore_rsp share a register");
	sibling.attr.config1 = 2;
	EXPECT_ERRNO(event_open_with_group(&sibling, leader->fd), 0,
		     "another offcore_rsp takes the second register");
	sibling.attr.config1 = 3;
	EXPECT_ERRNO(event_open_with_group(&sibling, leader->fd), EINVAL,
		     "a third offcore_rsp has no register");
}

TEST_HARNESS_MAIN
