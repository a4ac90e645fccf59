// SPDX-License-Identifier: GPL-2.0
/* A sched_waking event that was never enabled counts its task's wakeups. Needs root and tracefs. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_TRACEPOINT,
		.disabled = 1,
	};
	FILE *id = fopen("/sys/kernel/tracing/events/sched/sched_waking/id", "r");
	int cpu = sched_getcpu(), fd;
	unsigned long long count;
	cpu_set_t set;
	pid_t child;

	if (!id || fscanf(id, "%llu", &attr.config) != 1)
		err(2, "reading the tracepoint's id");
	fclose(id);
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(2, "sched_setaffinity");
	child = fork();
	if (!child)
		_exit(raise(SIGSTOP));
	if (child < 0 || waitpid(child, NULL, WUNTRACED) < 0)
		err(2, "starting the child");

	fd = syscall(SYS_perf_event_open, &attr, child, cpu, -1, 0);
	kill(child, SIGCONT);
	waitpid(child, NULL, 0);
	if (fd < 0 || read(fd, &count, sizeof(count)) != sizeof(count))
		err(2, "opening and reading the event");
	printf("got: %llu\n", count);
	printf("expected: 0\n");
	return count != 0;
}
