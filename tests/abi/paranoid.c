// SPDX-License-Identifier: GPL-2.0
/* Each perf_event_paranoid level denies what it documents, unless the caller has CAP_PERFMON. */
#include <sched.h>

#include "lib/require/privilege.h"
#include "lib/test.h"

#define NEVER INT_MIN

/* Each request is allowed while perf_event_paranoid <= @max_level. */
static const struct request {
	const char *what;
	int max_level;
	struct perf_event_attr attr;
	bool in_kernel, cpu_wide;
} requests[] = {
	{ "user-only counting", 2 },
	{ "exclude_kernel=0", 1, .in_kernel = true },
	{ "PERF_SAMPLE_PHYS_ADDR", 1, { .sample_type = PERF_SAMPLE_PHYS_ADDR } },
	{ "CPU-wide events", 0, .cpu_wide = true },
	{ "attr.namespaces", NEVER, { .namespaces = 1 } },
};

struct caller {
	long level;
	u64 capabilities;
	/* It has all capabilities too, but in a user namespace of its own. */
	bool in_namespace;
};

static void try_branches(const struct caller *caller, bool allowed, u64 priv_levels, bool in_kernel)
{
	struct event e;

	event_init_dummy(&e);
	e.attr.exclude_hv = !in_kernel;
	e.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	e.attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | priv_levels;
	/* Permission is checked first, so EOPNOTSUPP from the software PMU means allowed. */
	EXPECT_ERRNO(event_open(&e), allowed ? EOPNOTSUPP : EACCES,
		     "branch privilege mask %#llx obeys perf_event_paranoid=%ld", priv_levels,
		     caller->level);
}

static void try_request(const struct caller *caller, const struct request *request, int group_fd)
{
	struct event e;
	int opened;

	event_init_dummy_with(&e, &request->attr);
	e.attr.exclude_kernel = !request->in_kernel;
	opened = event_open_with_options(&e, -request->cpu_wide, target_cpu(), group_fd);
	if (caller->capabilities || caller->level <= request->max_level)
		EXPECT_ERRNO(opened, 0, "perf_event_paranoid=%ld allows %s with capabilities %#llx",
			     caller->level, request->what, caller->capabilities);
	else
		EXPECT_ERRNO(opened, EACCES, "perf_event_paranoid=%ld denies %s", caller->level,
			     request->what);
}

static void try_requests(void *data)
{
	const struct caller *caller = data;
	bool kernel_allowed = caller->capabilities || caller->level <= 1;
	struct event leader;

	drop_privilege(caller->capabilities);
	if (caller->in_namespace && unshare(CLONE_NEWUSER))
		case_skip("needs CONFIG_USER_NS, and user namespaces for ordinary users");
	event_init_dummy(&leader);
	ASSERT_OK(event_open_with_options(&leader, 0, target_cpu(), -1));
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		try_request(caller, &requests[i], -1);
		if (!requests[i].cpu_wide)
			try_request(caller, &requests[i], leader.fd);
	}
	try_branches(caller, true, PERF_SAMPLE_BRANCH_USER, true);
	try_branches(caller, true, 0, false);
	try_branches(caller, kernel_allowed, 0, true);
	try_branches(caller, kernel_allowed, PERF_SAMPLE_BRANCH_KERNEL, false);
	try_branches(caller, kernel_allowed, PERF_SAMPLE_BRANCH_HV, false);
}

static void try_as(long level, u64 capabilities)
{
	struct caller caller = { level, capabilities };
	struct child *child;

	target_enter(false);
	child = child_start();
	child_call(child, try_requests, &caller);
	child_finish(child);
}

TEST(present_level)
{
	long level = sysctl_get("perf_event_paranoid");

	if (level > 2)
		case_skip(
			"levels above 2 differ between distributions: set kernel.perf_event_paranoid to 2");
	try_as(level, 0);
}

TEST(each_level)
{
	for (long level = -1; level <= 2; level++) {
		ASSERT_OK(sysctl_set("perf_event_paranoid", level));
		try_as(level, 0);
	}
	try_as(2, CAPABILITY(PERFMON));
	try_as(2, CAPABILITY(SYS_ADMIN));
}

TEST(user_namespace_grants_nothing)
{
	target_enter(false);
	ASSERT_OK(sysctl_set("perf_event_paranoid", 2));
	try_requests(&(struct caller) { .level = 2, .in_namespace = true });
}

static void try_above_two(void *unused)
{
	struct event e;

	drop_privilege(0);
	event_init_dummy(&e);
	e.attr.exclude_kernel = 0;
	EXPECT_ERRNO(event_open(&e), EACCES, "perf_event_paranoid > 2 is at least as strict as 2");
}

TEST(above_two)
{
	ASSERT_OK(sysctl_set("perf_event_paranoid", 3));
	child_call(child_start(), try_above_two, NULL);
}

TEST_HARNESS_MAIN
