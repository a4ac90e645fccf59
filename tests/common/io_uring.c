// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "lib/suite.h"
#include "tests/common/io_uring.h"

static void *map(const struct uring *uring, off_t offset)
{
	return (void *)ASSERT_OK(mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE,
				      MAP_SHARED | MAP_POPULATE, uring->fd, offset));
}

void uring_open(struct uring *uring)
{
	*uring = (struct uring) { 0 };
	uring->fd = syscall(SYS_io_uring_setup, 1, &uring->params);
	if (uring->fd < 0 && (errno == ENOSYS || errno == EPERM || errno == EACCES))
		case_skip(
			"needs CONFIG_IO_URING, kernel.io_uring_disabled=0 and no seccomp filter");
	if (uring->fd < 0 && errno == ENOMEM)
		case_skip("out of locked memory for io_uring: raise ulimit -l");
	ASSERT_OK(uring->fd);
	/* Both rings are in one mapping. */
	uring->rings = map(uring, IORING_OFF_SQ_RING);
	uring->sqe = map(uring, IORING_OFF_SQES);
}

int uring_register(struct uring *uring, unsigned int opcode, const void *argument,
		   unsigned int count)
{
	return syscall(SYS_io_uring_register, uring->fd, opcode, argument, count);
}

/* Returns the request's result. */
static int submit_and_wait(struct uring *uring)
{
	const struct io_uring_params *params = &uring->params;
	unsigned int *sq_tail = (void *)(uring->rings + params->sq_off.tail);
	unsigned int *cq_head = (void *)(uring->rings + params->cq_off.head);
	const struct io_uring_cqe *cqes = (void *)(uring->rings + params->cq_off.cqes);
	int result;

	++*sq_tail;
	ASSERT_OK(syscall(SYS_io_uring_enter, uring->fd, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0));
	result = cqes[*cq_head % params->cq_entries].res;
	++*cq_head;
	return result;
}

void uring_fault_in_worker(struct uring *uring, unsigned int pages)
{
	int exe = ASSERT_OK(open("/proc/self/exe", O_RDONLY));
	struct iovec bytes[pages];
	struct cpu_mask cpu = { 0 };

	/* A worker does not inherit its creator's affinity. */
	cpu_mask_add(&cpu, target_cpu());
	ASSERT_OK(uring_register(uring, IORING_REGISTER_IOWQ_AFF, &cpu, sizeof(cpu)));
	for (unsigned int i = 0; i < pages; i++)
		bytes[i] = (struct iovec) { fresh_page(), 1 };
	*uring->sqe = (struct io_uring_sqe) {
		.opcode = IORING_OP_READV,
		.flags = IOSQE_ASYNC,
		.fd = exe,
		.addr = (uintptr_t)bytes,
		.len = pages,
	};
	if (!EXPECT_VALUE(submit_and_wait(uring), pages, "io_uring reads a byte into each page"))
		case_stop();
	close(exe);
}
