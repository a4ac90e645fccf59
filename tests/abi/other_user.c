// SPDX-License-Identifier: GPL-2.0
/*
 * Monitoring another task needs ptrace access to it or CAP_PERFMON. With attr.sigtrap, CAP_PERFMON
 * also needs CAP_KILL.
 */
#include <sys/prctl.h>

#include "lib/require/privilege.h"
#include "lib/test.h"
#include "pmu/file.h"

struct attempt {
	pid_t target;
	u64 capabilities;
	bool may_count, may_sigtrap;
};

FIXTURE(other_user) {};

FIXTURE_SETUP(other_user)
{
	if (sysctl_get("perf_event_paranoid") > 2)
		ASSERT_OK(sysctl_set("perf_event_paranoid", 2));
}

FIXTURE_TEARDOWN(other_user)
{
}

static void try_target(void *data)
{
	const struct attempt *attempt = data;

	drop_privilege(attempt->capabilities);
	for (int sigtrap = 0; sigtrap <= 1; sigtrap++) {
		bool allowed = sigtrap ? attempt->may_sigtrap : attempt->may_count;
		const char *mode = sigtrap ? "with sigtrap" : "without sigtrap";
		struct event e;

		event_init_dummy(&e);
		e.attr.sigtrap = e.attr.remove_on_exec = sigtrap;
		EXPECT_ERRNO(event_open_with_pid(&e, attempt->target), allowed ? 0 : EACCES,
			     "an open %s is %s with capabilities %#llx", mode,
			     allowed ? "allowed" : "denied", attempt->capabilities);
	}
}

static void attempt(struct attempt attempt)
{
	struct child *child = child_start();

	child_call(child, try_target, &attempt);
	child_finish(child);
}

TEST_F(other_user, task_of_root)
{
	if (geteuid())
		case_skip("needs two users: run as root");
	attempt((struct attempt) { getpid() });
	attempt((struct attempt) { getpid(), CAPABILITY(KILL) });
	attempt((struct attempt) { getpid(), CAPABILITY(PERFMON), .may_count = true });
	attempt((struct attempt) { getpid(), CAPABILITY(PERFMON) | CAPABILITY(KILL),
				   .may_count = true, .may_sigtrap = true });
}

static void clear_dumpable(void *unused)
{
	ASSERT_OK(prctl(PR_SET_DUMPABLE, 0));
}

static void try_own_child(void *unused)
{
	struct child *child;

	drop_privilege(0);
	child = child_start();
	try_target(&(struct attempt) { child->pid, .may_count = true,
				       .may_sigtrap = !pmu_file_exists("/proc/sys/kernel/yama") ||
						      sysctl_get("yama/ptrace_scope") < 2 });
	child_call(child, clear_dumpable, NULL);
	try_target(&(struct attempt) { child->pid });
	child_finish(child);
}

TEST_F(other_user, own_child)
{
	child_call(child_start(), try_own_child, NULL);
}

static void become_nobody(void *unused)
{
	drop_privilege(0);
}

static void try_as_a_setuid_program(void *target)
{
	struct event e;

	ASSERT_OK(setresgid(NOBODY, NOBODY, NOBODY));
	ASSERT_OK(setresuid(NOBODY - 1, NOBODY, NOBODY));
	event_init_dummy(&e);
	EXPECT_ERRNO(event_open_with_pid(&e, ((struct child *)target)->pid), EACCES,
		     "the ptrace access check uses the real UID, not the effective UID");
}

TEST_F(other_user, task_of_the_effective_user)
{
	struct child target;

	if (geteuid())
		case_skip("needs two users: run as root");
	target = *child_start();
	child_call(&target, become_nobody, NULL);
	child_call(child_start(), try_as_a_setuid_program, &target);
}

TEST_HARNESS_MAIN
