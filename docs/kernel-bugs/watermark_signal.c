// SPDX-License-Identifier: GPL-2.0
/* A wakeup_watermark wakeup sends no SIGIO, unless an overflow caused it. */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_event(struct perf_event_attr *attr)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, attr, 0, -1, -1, 0);
	if (fd < 0)
		err(2, "perf_event_open");
	return fd;
}

int main(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.comm = 1,
		.watermark = 1,
		.wakeup_watermark = 1,
	};
	int fd = open_event(&attr), got;
	struct perf_event_mmap_page *ring =
		mmap(NULL, 2 * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	sigset_t io;

	sigemptyset(&io);
	sigaddset(&io, SIGIO);
	sigprocmask(SIG_BLOCK, &io, NULL);
	if (ring == MAP_FAILED || fcntl(fd, F_SETOWN, getpid()) || fcntl(fd, F_SETFL, O_ASYNC))
		err(2, "setting up");
	prctl(PR_SET_NAME, "renamed");
	got = sigtimedwait(&io, NULL, &(struct timespec) { .tv_sec = 1 });
	printf("got: %s after %llu bytes of records\n", got == SIGIO ? "SIGIO" : "no signal",
	       (unsigned long long)ring->data_head);
	printf("expected: SIGIO after more than 1 byte\n");
	return got != SIGIO;
}
