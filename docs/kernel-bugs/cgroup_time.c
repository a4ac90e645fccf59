// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU's first cgroup event, enabled from inside its cgroup, gets no time_enabled.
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

#define ROOT "cgroup_time.mount"
#define OWN ROOT "/cgroup_time"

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

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
	};
	struct {
		unsigned long long value, enabled, running;
	} got;
	int fd;

	if (mkdir(ROOT, 0755) || mount("none", ROOT, "cgroup", 0, "perf_event") || mkdir(OWN, 0755))
		err(2, "making a cgroup");
	put(OWN "/cgroup.procs", '0');
	fd = open_event(&attr, open(OWN, O_RDONLY), stay_on_this_cpu());
	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0))
		err(2, "ENABLE");
	spin(500000);
	if (read(fd, &got, sizeof(got)) != sizeof(got))
		err(2, "read");
	printf("got: enabled %llu ns, after 0.5 ms in the cgroup\n", got.enabled);
	printf("expected: about 500000 ns\n");

	put(ROOT "/cgroup.procs", '0');
	rmdir(OWN);
	umount2(ROOT, MNT_DETACH);
	rmdir(ROOT);
	return got.enabled < 250000;
}
