// SPDX-License-Identifier: GPL-2.0
/* What x86's drivers take from config and the other attributes, and what they reject. */
#include "lib/require/privilege.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "tests/common/caps.h"
#include "tests/common/x86.h"

#define SYSTEM_CALLS 1000
/* getppid() takes fewer instructions than this in user space, and more in the kernel. */
#define SYSTEM_CALL_INSTRUCTIONS 30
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

TEST_F(config, os_bit_is_ignored)
{
	make_raw(&self->e, INSTRUCTIONS_CODE | EVTSEL_OS);
	open_enabled(&self->e);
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
	make_raw(&self->e, INSTRUCTIONS_CODE | EVTSEL_USR);
	open_enabled(&self->e);
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, value, 0, "config cannot override exclude_user");
}

TEST_F(config, bits_without_a_format_are_ignored)
{
	/* INT and EN are the driver's, and no core has a field at the top. */
	u64 bits = 1 << 20 | 1 << 22 | 0xffULL << 56;
	struct ring ring;

	/* GuestOnly and HostOnly, or in_tx and in_tx_cp. */
	if (cpuid_is_zen())
		bits |= 3ULL << 40;
	else if (arch_perfmon_version() && !cpuid_has_tsx())
		bits |= 3ULL << 32;
	event_init_sampler(&self->e, &source_instructions, 0);
	make_raw(&self->e, INSTRUCTIONS_CODE | bits);
	ASSERT_OK(event_open(&self->e));
	ring_attach(&ring, &self->e, RING_BYTES);
	ASSERT_OK(event_enable(&self->e));
	source_work(&source_instructions, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "bits that no format has do not reach the counter");
	EXPECT_THAT(work_until_record(&self->e, &ring), "nor do they keep it from sampling");
}

/* It counts the other thread of the core, whoever runs there. */
TEST_F(config, any_thread_needs_privilege)
{
	if (arch_perfmon_version() < 3)
		case_skip("needs version 3 of Intel's PMU");
	if (has_capabilities(CAPABILITY(PERFMON)) && sysctl_get("perf_event_paranoid") > 2)
		ASSERT_OK(sysctl_set("perf_event_paranoid", 2));
	if (!geteuid())
		drop_privilege(0);
	make_raw(&self->e, INSTRUCTIONS_CODE);
	ASSERT_OK(event_open(&self->e));
	self->e.attr.config |= EVTSEL_ANY;
	EXPECT_ERRNO(event_open(&self->e), perf_is_permitted(0) ? 0 : EACCES,
		     "AnyThread needs the permission for a CPU-wide event");
}

TEST_F(config, branch_stack_needs_hardware)
{
	if (pmu_capability("branches"))
		case_skip("needs a PMU without a branch stack");
	self->e.attr.sample_period = SEC;
	self->e.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	self->e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	EXPECT_ERRNO(event_open(&self->e), EOPNOTSUPP, "a branch stack needs caps/branches");
}

TEST_F(config, freeze_on_smi_is_a_flag)
{
	char *path = xasprintf("%s/freeze_on_smi", target_pmu()->path);
	long value, seen;

	if (pmu_file_read_number(&value, "%s", path))
		case_skip("needs Intel's freeze_on_smi");
	for (int i = 0; i < 2; i++) {
		value = !value;
		ASSERT_OK(system_set(path, "%ld", value));
		ASSERT_OK(pmu_file_read_number(&seen, "%s", path));
		EXPECT_VALUE(seen, value, "freeze_on_smi reads back");
	}
	EXPECT_ERRNO(system_write(path, "2"), EINVAL, "freeze_on_smi is 0 or 1");
	EXPECT_ERRNO(system_write(path, "on"), EINVAL, "freeze_on_smi is a number");
	EXPECT_ERRNO(system_write(path, value ? "1" : "0"), 0, "its present value may be written");
}

TEST_F(config, generic_events_are_those_in_sysfs)
{
	for (int i = 0; i < PERF_COUNT_HW_MAX; i++) {
		bool listed = is_listed(generic_names[i]);

		make_generic(&self->e, i);
		EXPECT_ERRNO(event_open(&self->e), listed ? 0 : ENOENT,
			     "%s opens exactly if sysfs lists it", generic_names[i]);
		event_close(&self->e);
	}
	make_generic(&self->e, PERF_COUNT_HW_MAX);
	EXPECT_ERRNO(event_open(&self->e), EINVAL, "the generic events end at PERF_COUNT_HW_MAX");
}

/* Its encoding has a umask, and may be one that Linux has made up for the fixed counter. */
TEST_F(config, ref_cycles_count_by_either_name)
{
	const struct named_event *listed;

	if (!pmu_file_exists("%s/events/ref-cycles", target_pmu()->path))
		case_skip("sysfs does not list ref-cycles");
	listed = must(case_event(xasprintf("%s/ref-cycles/", target_pmu()->name), NULL));
	make_generic(&self->e, PERF_COUNT_HW_REF_CPU_CYCLES);
	self->e.attr.disabled = 0;
	for (int by_sysfs = 0; by_sysfs < 2; by_sysfs++) {
		u64 begin = clock_ns(CLOCK_MONOTONIC);

		if (by_sysfs) {
			self->e.attr.type = listed->event.attr.type;
			self->e.attr.config = listed->event.attr.config;
		}
		ASSERT_OK(event_open(&self->e));
		source_work(&source_instructions, 1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_RESULT(&self->e, value,
			      between(source_cycles.per_unit / MAX_TURBO_RATIO,
				      (clock_ns(CLOCK_MONOTONIC) - begin) * MAX_CYCLES_PER_NS),
			      "ref-cycles follow the time in user space");
		event_close(&self->e);
	}
}

/* AMD's GuestOnly bit has no effect in a guest, so only Intel's driver is given it alone. */
TEST_F(config, exclude_host_counts_nothing)
{
	/* On a fixed counter, and on a general one. */
	for (int round = 0; round < (arch_fixed_counters() ? 4 : 2); round++) {
		struct event excluding;

		event_init_source(&self->e, round % 2 ? &source_branches : &source_instructions);
		excluding = self->e;
		excluding.attr.exclude_host = 1;
		excluding.attr.exclude_guest = round < 2;
		excluding.attr.disabled = self->e.attr.disabled = 0;
		ASSERT_OK(event_open(&excluding));
		source_work(&source_instructions, 1);
		ASSERT_OK(event_read(&excluding));
		EXPECT_RESULT(&excluding, value, 0, "exclude_host leaves out all that is no guest");
		event_close(&excluding);

		ASSERT_OK(event_open(&self->e));
		source_work(&source_instructions, 1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_NOISY_COUNT(&self->e, 1, "a counter does not keep its last exclude_host");
		event_close(&self->e);
	}
}

TEST_F(config, exclude_host_spares_the_others)
{
	struct event excluding[2], general;

	need_fixed_counters(1);
	source_need_events(&source_branches, 3);
	event_init_source(&general, &source_branches);
	excluding[0] = general;
	excluding[1] = self->e;
	event_init_sampler(&self->e, &source_instructions, 0);
	for (int i = 0; i < 2; i++) {
		excluding[i].attr.exclude_host = 1;
		excluding[i].attr.exclude_guest = 0;
		open_enabled(&excluding[i]);
	}
	open_enabled(&general);
	open_enabled(&self->e);
	source_work(&source_instructions, 2);
	ASSERT_OK(event_read(&general));
	EXPECT_NOISY_COUNT(&general, 2, "exclude_host stops only its own counter");
	read_each(excluding, 2);
	for (int i = 0; i < 2; i++)
		EXPECT_RESULT(&excluding[i], value, 0, "exclude_host outlasts another's overflow");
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
	long max = pmu_capability("max_precise");

	if (pmu_find(machine_pmus(), "ibs_op"))
		case_skip("IBS takes the precise events");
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
	self->e.attr.sample_type = PERF_SAMPLE_REGS_USER;
	self->e.attr.sample_regs_intr = 0;
	self->e.attr.sample_regs_user = XMM0;
	EXPECT_THAT(event_open(&self->e) && (errno == EINVAL || errno == EOPNOTSUPP),
		    "sample_regs_user has no XMM registers");
	if (!core_is(SKYLAKE))
		return;
	self->e.attr.precise_ip = 1;
	self->e.attr.sample_type = PERF_SAMPLE_REGS_INTR;
	self->e.attr.sample_regs_intr = XMM0;
	self->e.attr.sample_regs_user = 0;
	EXPECT_THAT(event_open(&self->e) && (errno == EINVAL || errno == EOPNOTSUPP),
		    "Skylake's PEBS record has no XMM registers");
}

/* A group, or all of a core's events, shares two MSR_OFFCORE_RSP registers. */
TEST_F(config, offcore_registers_are_shared)
{
	/* Up to Ice Lake and on Atom, and from Golden Cove on. */
	static const u64 codes[] = { 0x01b7, 0x012a };
	struct event *leader = &self->e, same, second, sibling;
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
	open_with_extra_register(leader);
	sibling = *leader;
	sibling.attr.disabled = 0;
	same = second = sibling;
	EXPECT_ERRNO(event_open_with_group(&same, leader->fd), 0,
		     "two events with one offcore_rsp share a register");
	second.attr.config1 = 2;
	EXPECT_ERRNO(event_open_with_group(&second, leader->fd), 0,
		     "another offcore_rsp takes the second register");
	sibling.attr.config1 = 3;
	EXPECT_ERRNO(event_open_with_group(&sibling, leader->fd), EINVAL,
		     "a third offcore_rsp has no register");
	event_close(&same);
	event_close(&second);
	for (sibling.attr.config1 = 1; sibling.attr.config1 <= 3; sibling.attr.config1++) {
		ASSERT_OK(event_open(&sibling));
		ASSERT_OK(event_read(&sibling));
		EXPECT_RESULT(&sibling, running, at_least(1), "a closed event frees its register");
		event_close(&sibling);
	}
}

/* The NMI handler does nothing while the driver counts no event, so a wrong count silences it. */
TEST_F(config, refused_and_closed_events_leave_no_trace)
{
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_instructions, 0);
	open_enabled(&e);
	ring_attach(&ring, &e, RING_BYTES);
	for (int round = 0; round < 6; round++) {
		struct event other = { .attr = e.attr };

		other.attr.disabled = 1;
		if (round % 2 && pmu_capability("branches")) {
			other.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
			other.attr.branch_sample_type =
				PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
			if (!event_open(&other))
				event_close(&other);
		} else {
			make_generic(&other, PERF_COUNT_HW_MAX);
			EXPECT_ERRNO(event_open(&other), EINVAL,
				     "an unknown generic event is refused");
		}
		count_records(&ring, PERF_RECORD_SAMPLE);
		EXPECT_THAT(work_until_record(&e, &ring), "an event samples whatever others do");
	}
}

TEST_HARNESS_MAIN
