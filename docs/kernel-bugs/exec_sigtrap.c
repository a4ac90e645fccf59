// SPDX-License-Identifier: GPL-2.0
/* A SIGTRAP from an overflow inside execve() kills the new program, in spite of remove_on_exec. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void execute_with_a_fault(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.exclude_user = 1,
		.remove_on_exec = 1,
		.sigtrap = 1,
	};
	/* The kernel is the first to touch this argument. */
	char *untouched = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0)
		err(2, "perf_event_open");
	execl("/proc/self/exe", "child", untouched, NULL);
	err(2, "execl");
}

int main(int argc, char **argv)
{
	int status;

	if (argc > 1)
		return *argv[1];
	if (!fork())
		execute_with_a_fault();
	if (wait(&status) < 0 || (WIFEXITED(status) && WEXITSTATUS(status)))
		return 2;
	printf("got: the new program is killed by signal %d\n", WTERMSIG(status));
	printf("expected: signal 0\n");
	return status != 0;
}
