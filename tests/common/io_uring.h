/* SPDX-License-Identifier: GPL-2.0 */
/* An io_uring with one entry. Its workers are threads of the process that never run in user mode. */
#ifndef TESTS_COMMON_IO_URING_H
#define TESTS_COMMON_IO_URING_H

#include <linux/io_uring.h>

#include "lib/base/util.h"

struct uring {
	int fd;
	struct io_uring_params params;
	char *rings;
	struct io_uring_sqe *sqe;
};

/* Skips the case where io_uring is absent or forbidden. */
void uring_open(struct uring *uring);
/* io_uring_register(2). Returns 0 or -1. */
int uring_register(struct uring *uring, unsigned int opcode, const void *argument,
		   unsigned int count);
/* A worker on the case's CPU takes a page fault, in kernel mode, on each of @pages fresh pages. */
void uring_fault_in_worker(struct uring *uring, unsigned int pages);

#endif
