// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>

#include "lib/base/clock.h"
#include "lib/base/procfs.h"
#include "lib/harness/stopped.h"
#include "pmu/file.h"

/* Both are directories of /proc. */
static bool descends_from(long task, pid_t ancestor)
{
	while (task && task != ancestor)
		if (pmu_file_read_field(&task, "PPid", "/proc/%ld/status", task))
			return false;
	return task;
}

static bool is_stopped(long task)
{
	char stat[1024];
	const char *state;

	if (pmu_file_read(stat, sizeof(stat), "/proc/%ld/stat", task))
		return false;
	state = strrchr(stat, ')');
	return state && (skip_prefix(state, ") T") || skip_prefix(state, ") t"));
}

/* Under strace a task is stopped most of the time, but never for long. */
static bool stays_stopped(long task)
{
	const struct timespec pause = timespec_from_ns(20 * MSEC);
	long before, after;

	if (pmu_file_read_field(&before, "voluntary_ctxt_switches", "/proc/%ld/status", task))
		return false;
	nanosleep(&pause, NULL);
	return !pmu_file_read_field(&after, "voluntary_ctxt_switches", "/proc/%ld/status", task) &&
	       after == before;
}

bool has_stopped_task(pid_t process)
{
	pid_t top = pid_to_procfs(process);
	DIR *proc = opendir("/proc");
	struct dirent *entry;
	bool found = false;

	while (proc && !found && (entry = readdir(proc))) {
		long task = strtol(entry->d_name, NULL, 10), tracer;

		/* A case may trace its own child. */
		found = task && is_stopped(task) && descends_from(task, top) &&
			!pmu_file_read_field(&tracer, "TracerPid", "/proc/%ld/status", task) &&
			!descends_from(tracer, top) && stays_stopped(task);
	}
	if (proc)
		closedir(proc);
	return found;
}
