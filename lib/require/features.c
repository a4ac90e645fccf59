// SPDX-License-Identifier: GPL-2.0
#include "lib/arch/arch.h"
#include "lib/base/dummy.h"
#include "lib/base/settings.h"
#include "lib/case/case.h"
#include "lib/require/features.h"
#include "lib/require/privilege.h"
#include "lib/require/target.h"
#include "pmu/explain.h"

/* @permitted: the user has the permission, so EACCES is a defect too. */
static void probe_open(struct probe_result *result, int cpu, bool exclude_kernel, bool permitted)
{
	struct event e;

	event_init_dummy(&e);
	e.attr.disabled = 1;
	e.attr.exclude_kernel = exclude_kernel;
	if (!event_open_with_options(&e, cpu < 0 ? 0 : -1, cpu, -1))
		event_close(&e);
	else if (errno == EACCES && permitted)
		probe_broken(result, "a permitted %s event fails with EACCES",
			     cpu < 0 ? "kernel" : "CPU-wide");
	else if (errno == EACCES || errno == EPERM || errno == ENOSYS)
		probe_unsupported(result, "%s", event_explain_open(&e, errno));
	else
		probe_broken(result, "the simplest software event does not open: %s",
			     errno_name(errno));
}

static void probe_perf(struct probe_result *result, const void *subject)
{
	probe_open(result, -1, true, false);
}
DEFINE_FEATURE(perf);

static void probe_cpu_wide(struct probe_result *result, const void *subject)
{
	probe_open(result, cpu_mask_next(usable_cpus(), -1), true, perf_is_permitted(0));
}
DEFINE_FEATURE(cpu_wide, .parent = &feature_perf);

static void probe_kernel_counting(struct probe_result *result, const void *subject)
{
	probe_open(result, -1, false, perf_is_permitted(1));
}
DEFINE_FEATURE(kernel_counting, .parent = &feature_perf);

static void probe_registers(struct probe_result *result, const void *subject)
{
	if (!ARCH_LOOP_IS_EXACT)
		probe_unsupported(result, "lib/arch does not know this architecture's registers");
}
DEFINE_FEATURE(registers, .parent = &feature_perf);

static void probe_interrupted_registers(struct probe_result *result, const void *subject)
{
	struct event e;

	event_init_dummy(&e);
	e.attr.sample_type = PERF_SAMPLE_REGS_INTR;
	e.attr.sample_regs_intr = 1;
	if (event_open(&e) && errno == EPERM && kernel_is_locked_down())
		probe_unsupported(result, EXPLAIN_LOCKDOWN);
	event_close(&e);
}
DEFINE_FEATURE(interrupted_registers, .parent = &feature_registers);

static void probe_smp(struct probe_result *result, const void *subject)
{
	if (cpu_mask_count(usable_cpus()) < 2)
		probe_unsupported(result, "needs two CPUs in the affinity mask");
}
DEFINE_FEATURE(smp);

int target_other_cpu(void)
{
	int cpu;

	target_enter(false);
	cpu = target_next_cpu();
	if (cpu < 0) {
		REQUIRE(smp);
		case_skip("needs two CPUs of one core PMU in the affinity mask");
	}
	return cpu;
}

static void probe_intrusive(struct probe_result *result, const void *subject)
{
	if (!settings.intrusive)
		probe_unsupported(result,
				  "changes the machine's state: run with --intrusive or --vm");
	else if (geteuid())
		probe_unsupported(result, "changes the machine's state: run as root");
}
DEFINE_FEATURE(intrusive);

static void probe_long(struct probe_result *result, const void *subject)
{
	if (!settings.long_run)
		probe_unsupported(result, "takes long: run with --long");
}
DEFINE_FEATURE(long);
