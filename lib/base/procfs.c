// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <sys/syscall.h>

#include "lib/base/procfs.h"
#include "pmu/file.h"

/* MAX_PID_NS_LEVEL, and the initial namespace. */
#define MAX_LEVELS 33

/* The ids in NSpid, from the namespace of /proc inwards. Returns how many there are. */
static int read_ids(const char *directory, pid_t ids[MAX_LEVELS])
{
	char path[64], *line = NULL;
	int count = 0;
	size_t size;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%s/status", directory);
	file = fopen(path, "re");
	while (file && !count && getline(&line, &size, file) > 0) {
		char *rest = (char *)skip_prefix(line, "NSpid:");

		while (rest && *rest == '\t' && count < MAX_LEVELS)
			ids[count++] = strtol(rest, &rest, 10);
	}
	free(line);
	if (file)
		fclose(file);
	return count;
}

/* How far our namespace is below that of /proc. Without CONFIG_PID_NS there is no NSpid. */
static int own_level(void)
{
	static int level = -1;
	pid_t ids[MAX_LEVELS];

	if (level < 0)
		level = read_ids("self", ids) - 1;
	level = MAX(level, 0);
	return level;
}

pid_t pid_from_procfs(pid_t directory)
{
	pid_t ids[MAX_LEVELS];
	char name[16];

	if (!own_level())
		return directory;
	snprintf(name, sizeof(name), "%d", directory);
	return read_ids(name, ids) > own_level() ? ids[own_level()] : 0;
}

static pid_t find_thread(pid_t tid)
{
	DIR *threads = opendir("/proc/self/task");
	struct dirent *entry;
	pid_t found = 0;

	while (threads && !found && (entry = readdir(threads))) {
		pid_t directory = strtol(entry->d_name, NULL, 10);

		if (pid_from_procfs(directory) == tid)
			found = directory;
	}
	if (threads)
		closedir(threads);
	return found;
}

pid_t pid_to_procfs(pid_t pid)
{
	long directory = 0;
	int fd;

	if (!own_level())
		return pid;
	fd = syscall(SYS_pidfd_open, pid, 0);
	if (fd < 0)
		return find_thread(pid);
	pmu_file_read_field(&directory, "Pid", "/proc/self/fdinfo/%d", fd);
	close(fd);
	return directory;
}
