// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/case/case.h"
#include "lib/base/clock.h"
#include "lib/case/limits.h"
#include "lib/base/dummy.h"
#include "lib/base/settings.h"
#include "pmu/file.h"
#include "pmu/ring.h"

#define MIB (1024 * 1024UL)
#define LARGE_RING (MIB / 4)
#define DEFAULT_TIMER_SLACK (50 * USEC)
/* A case, the process of its fixture, and its children. */
#define TASKS_OF_A_CASE 8

static bool lacks_tasks;

static struct limit {
	int resource;
	/* No case runs with less than @min. With less than @enough, a call may fail with @errors. */
	rlim_t min, enough;
	int errors[2];
	const char *remedy;
	rlim_t inherited;
} limits[] = {
	{ RLIMIT_NOFILE, 24, 4096, { EMFILE }, "too few file descriptors: raise ulimit -n" },
	{ RLIMIT_NPROC, 0, 1024, { EAGAIN }, "too few processes: raise ulimit -u or pids.max" },
	/* A thread that gets no stack fails with EAGAIN. */
	{ RLIMIT_AS,
	  64 * MIB,
	  2048 * MIB,
	  { ENOMEM, EAGAIN },
	  "too little address space: raise ulimit -v" },
	{ RLIMIT_DATA,
	  64 * MIB,
	  2048 * MIB,
	  { ENOMEM, EAGAIN },
	  "too little memory: raise ulimit -d" },
	{ RLIMIT_STACK, MIB, 8 * MIB, { 0 }, "too small a stack: raise ulimit -s" },
	{ RLIMIT_SIGPENDING, 256, 4096, { 0 }, "too few pending signals: raise ulimit -i" },
	{ RLIMIT_MEMLOCK, 0, 8 * MIB },
};

/* A pipe of ours must not become one of the standard descriptors. */
static void reset_descriptors(void)
{
	int flags = fcntl(STDOUT_FILENO, F_GETFL), fd;

	if (flags < 0)
		die("standard output is closed");
	/* Otherwise a slow reader loses lines. */
	fcntl(STDOUT_FILENO, F_SETFL, flags & ~O_NONBLOCK);
	/* A bare board may have no /dev/null. */
	do
		fd = open("/", O_PATH);
	while (fd >= 0 && fd <= STDERR_FILENO);
	close(fd);
}

static void raise_limit(struct limit *limit)
{
	struct rlimit now;

	getrlimit(limit->resource, &now);
	now.rlim_cur = MAX(now.rlim_cur, MIN(now.rlim_max, limit->enough));
	setrlimit(limit->resource, &now);
	limit->inherited = now.rlim_cur;
}

void limits_reset(void)
{
	const struct sched_param no_priority = { 0 };

	reset_descriptors();
	/* A real-time task is never preempted by its own child. musl's wrapper does nothing. */
	syscall(SYS_sched_setscheduler, 0, SCHED_OTHER, &no_priority);
	prctl(PR_SET_TIMERSLACK, (unsigned long)DEFAULT_TIMER_SLACK);
	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		raise_limit(&limits[i]);
}

/* Unlike fork(), this copies no page tables, which is slow under an emulator. */
static pid_t make_zombie(void)
{
	/* NOLINTNEXTLINE(bugprone-unsafe-functions,clang-analyzer-security.insecureAPI.vfork) */
	pid_t pid = vfork();

	if (!pid)
		_exit(0);
	return pid;
}

void limits_probe(void)
{
	/* One more is the binary that a runner starts. */
	pid_t pids[TASKS_OF_A_CASE + 1];
	size_t count = 0;

	if (setting_get("HAS_TASKS"))
		return;
	/* Each counts against the limit until we wait for it. */
	while (count < ARRAY_SIZE(pids) && (pids[count] = make_zombie()) > 0)
		count++;
	lacks_tasks = count < TASKS_OF_A_CASE;
	if (count > TASKS_OF_A_CASE)
		setting_set("HAS_TASKS", "1");
	while (count)
		waitpid(pids[--count], NULL, 0);
}

void limits_require(void)
{
	if (lacks_tasks)
		case_skip("%s", limits_remedy(EAGAIN));
	if (!pmu_file_exists("/proc/self/exe"))
		case_skip("/proc is not mounted: mount -t proc proc /proc");
	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		if (limits[i].inherited < limits[i].min)
			case_skip("%s", limits[i].remedy);
}

const char *limits_remedy(int error)
{
	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		if (limits[i].errors[0] == error)
			return limits[i].remedy;
	return strerror(error);
}

/* A user's rings share perf_event_mlock_kb. Beyond that, each process has RLIMIT_MEMLOCK. */
static bool is_out_of_locked_memory(void)
{
	struct rlimit limit;
	struct ring ring;
	struct event e;

	getrlimit(RLIMIT_MEMLOCK, &limit);
	event_init_dummy(&e);
	return limit.rlim_cur < 8 * MIB && !event_open(&e) &&
	       ring_map(&ring, &e, LARGE_RING / getpagesize(), false) && errno == EPERM;
}

void limits_skip_if_cause(int error)
{
	if (error == ENOENT && !pmu_file_exists("%s/bus/event_source", settings.sysfs))
		case_skip(NO_SYSFS);
	if (error == EPERM && is_out_of_locked_memory())
		case_skip("out of locked memory: raise ulimit -l or kernel.perf_event_mlock_kb");
	for (size_t i = 0; error && i < ARRAY_SIZE(limits); i++)
		if ((limits[i].errors[0] == error || limits[i].errors[1] == error) &&
		    limits[i].inherited && limits[i].inherited < limits[i].enough)
			case_skip("%s", limits[i].remedy);
}
