// SPDX-License-Identifier: GPL-2.0
/*
 * read() of an inactive cgroup event returns time_enabled as of the last rotation.
 * It mounts the perf_event controller and makes a cgroup: run it as root, in a virtual machine.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define ROOT "cgroup_stale.mount"
#define OWN ROOT "/cgroup_stale"
/* More than any PMU has counters. */
#define EVENTS 40
#define READS 10

static int open_event(struct perf_event_attr *attr, int cgroup, int cpu)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, attr, cgroup, cpu, -1, PERF_FLAG_PID_CGROUP);
	if (fd < 0)
		err(2, "perf_event_open");
	return fd;
}

static int stay_on_this_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(2, "sched_setaffinity");
	return cpu;
}

static void spin(long ns)
{
	clock_t end = clock() + ns / (1000000000 / CLOCKS_PER_SEC);

	while (clock() < end)
		;
}

static void put(const char *path, char text)
{
	int fd = open(path, O_WRONLY);

	if (fd < 0 || write(fd, &text, 1) != 1)
		err(2, "%s", path);
	close(fd);
}

static unsigned long long read_enabled(int fd)
{
	unsigned long long words[2];

	if (read(fd, words, sizeof(words)) != sizeof(words))
		err(2, "read");
	return words[1];
}

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED,
	};
	int cpu = stay_on_this_cpu(), cgroup, fd, stale = 0;

	if (mkdir(ROOT, 0755) || mount("none", ROOT, "cgroup", 0, "perf_event") || mkdir(OWN, 0755))
		err(2, "making a cgroup");
	put(OWN "/cgroup.procs", '0');
	cgroup = open(OWN, O_RDONLY);
	for (int i = 0; i < EVENTS; i++)
		fd = open_event(&attr, cgroup, cpu);
	spin(20000000);
	for (int i = 0; i < READS; i++) {
		unsigned long long before = read_enabled(fd);

		spin(100000);
		stale += read_enabled(fd) == before;
	}
	printf("got: time_enabled did not advance in %d of %d intervals of 0.1 ms\n", stale, READS);
	printf("expected: in none\n");

	put(ROOT "/cgroup.procs", '0');
	rmdir(OWN);
	umount2(ROOT, MNT_DETACH);
	rmdir(ROOT);
	return stale > 0;
}
