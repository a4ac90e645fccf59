// SPDX-License-Identifier: GPL-2.0
/* Each explanation of a failed open, on fake machines. */
#include "kselftest_harness.h"

#include "pmu/explain.h"

#define PERF .kernel_has_perf = true
#define SECCOMP .seccomp_filter = true
#define USER_ONLY .attr.exclude_kernel = 1
#define SOFTWARE .attr.type = PERF_TYPE_SOFTWARE

static const struct row {
	int error;
	const char *says;
	struct open_context context;
	struct event e;
} rows[] = {
	{ EPERM, "seccomp", { 3, SECCOMP } },
	{ EACCES, "forbids all events", { 3, SECCOMP } },
	{ EPERM, "lockdown", { 3, .lockdown = true } },
	{ EACCES, "forbids all events", { 3, .lockdown = true } },
	{ EPERM, "forbids all events", { 4 }, { USER_ONLY } },
	{ EACCES, "forbids CPU-wide events: set it to 0", { 2 }, { .pid = -1 } },
	{ EACCES, "forbids CPU-wide events", { 1 }, { .pid = -1 } },
	{ EACCES, "needs privilege", { 0 }, { .pid = -1 } },
	{ EACCES, "forbids counting the kernel: set it to 1", { 2 } },
	{ EACCES, "needs privilege", { 1 } },
	{ EACCES, "needs privilege", { 2 }, { USER_ONLY } },
	{ EACCES, "no permission to ptrace", { 2 }, { USER_ONLY, .pid = 1 } },
	{ EACCES, "seccomp", { -1, SECCOMP } },
	{ ENOSYS, "seccomp", { 2, PERF, SECCOMP } },
	{ ENOSYS, "does not implement", { 2, PERF } },
	{ ENOSYS, "CONFIG_PERF_EVENTS", { 2, SECCOMP } },
	{ ENOSYS, "CONFIG_PERF_EVENTS" },
	{ ENOENT, "no core PMU", { 2 }, { .attr.type = PERF_TYPE_HARDWARE } },
	{ ENOENT, "no core PMU", { 2 }, { .attr.type = PERF_TYPE_HW_CACHE } },
	{ ENOENT, "no core PMU", { 2 }, { .attr.type = PERF_TYPE_RAW } },
	{ ENOENT, "no PMU has this event", { 2 }, { SOFTWARE } },
	{ ENOENT, "no PMU has this event", { .has_core_pmu = true } },
	{ EMFILE, "ulimit -n" },
	{ ENFILE, "fs.file-max" },
	{ ENODEV, "offline" },
	{ EOPNOTSUPP, "the PMU lacks a feature" },
	{ ENOSPC, "breakpoint slot" },
	{ EBUSY, "exclusive use" },
	{ E2BIG, "newer than the kernel" },
	{ EINVAL, "does not fit its group", { 2 }, { .group_fd = 0 } },
	{ ESRCH, "No such process" },
};

TEST(each_cause)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const char *text =
			event_explain_open_in(&rows[i].context, &rows[i].e, rows[i].error);

		EXPECT_NE(NULL, strstr(text, rows[i].says)) TH_LOG("row %zu says: %s", i, text);
	}
}

TEST(on_this_machine)
{
	struct event e;
	const char *text;

	event_init(&e, 0);
	errno = EDOM;
	text = event_explain_open(&e, EINVAL);
	EXPECT_EQ(EDOM, errno);
	EXPECT_STREQ("the attributes are invalid", text);
}

TEST_HARNESS_MAIN
