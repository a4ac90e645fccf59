// SPDX-License-Identifier: GPL-2.0
/*
 * An event's file descriptor behaves like any other: dup(), SCM_RIGHTS, RLIMIT_NOFILE, reference
 * counting, and the errors of read(), write() and ioctl().
 */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "lib/test.h"

static void expect_same_event(struct event *e, int fd)
{
	struct event duplicate = *e;

	duplicate.fd = fd;
	EXPECT_VALUE(id_of(&duplicate), id_of(e), "a duplicate fd refers to the same event");
	ASSERT_OK(event_enable(&duplicate));
	source_work(source_of(e), 1);
	event_close(e);
	source_work(source_of(e), 1);
	ASSERT_OK(event_read(&duplicate));
	EXPECT_NOISY_COUNT(&duplicate, 2,
			   "an event counts until its last file descriptor is closed");
}

TEST(duplicated)
{
	struct event e;

	event_init_source(&e, &source_page_faults);
	ASSERT_OK(event_open(&e));
	expect_same_event(&e, ASSERT_OK(dup(e.fd)));
}

TEST(passed_through_a_socket)
{
	union {
		struct cmsghdr header;
		char buffer[CMSG_SPACE(sizeof(int))];
	} control = { { .cmsg_len = CMSG_LEN(sizeof(int)),
			.cmsg_level = SOL_SOCKET,
			.cmsg_type = SCM_RIGHTS } };
	struct msghdr message = { .msg_control = &control, .msg_controllen = sizeof(control) };
	int sockets[2], fd;
	struct event e;

	if (socketpair(AF_UNIX, SOCK_DGRAM, 0, sockets))
		case_skip("needs CONFIG_UNIX");
	event_init_source(&e, &source_page_faults);
	ASSERT_OK(event_open(&e));
	memcpy(CMSG_DATA(&control.header), &e.fd, sizeof(fd));
	ASSERT_OK(sendmsg(sockets[0], &message, 0));
	ASSERT_OK(recvmsg(sockets[1], &message, 0));
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	expect_same_event(&e, fd);
}

TEST(limit)
{
	struct event e, rejected;
	struct rlimit limit;
	int lowest_fd;

	event_init_dummy(&e);
	rejected = e;
	ASSERT_OK(event_open(&e));
	lowest_fd = e.fd;
	event_close(&e);
	rejected.attr.config = PERF_COUNT_SW_MAX + 100;
	EXPECT_ERRNO(event_open(&rejected), ENOENT, "an unknown event is rejected");
	EXPECT_ERRNO(event_open_with_group(&e, STDOUT_FILENO), EBADF,
		     "group_fd must be a perf event");

	ASSERT_OK(getrlimit(RLIMIT_NOFILE, &limit));
	limit.rlim_cur = lowest_fd + 1;
	ASSERT_OK(setrlimit(RLIMIT_NOFILE, &limit));
	EXPECT_ERRNO(event_open(&e), 0, "a failed open leaks no file descriptor");
	rejected = e;
	EXPECT_ERRNO(event_open(&rejected), EMFILE, "events count against RLIMIT_NOFILE");
	event_close(&e);
}

/* fdget() takes a reference only if the file table is shared, hence the thread. */
TEST(is_not_held_by_a_call)
{
	struct event e, leader, sibling;
	struct ring ring;
	int pipe_fds[2];
	char byte;

	child_start_thread();
	event_init_dummy(&e);
	leader = sibling = e;
	ASSERT_OK(pipe2(pipe_fds, O_NONBLOCK));
	EXPECT_ERRNO(event_open_with_group(&e, pipe_fds[1]), EBADF,
		     "group_fd must be a perf event");
	ASSERT_OK(event_open(&e));
	EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_SET_OUTPUT, pipe_fds[1]), EBADF,
		     "the target of PERF_EVENT_IOC_SET_OUTPUT must be a perf event");
	close(pipe_fds[1]);
	EXPECT_VALUE(read(pipe_fds[0], &byte, 1), 0, "a failed call leaks no file reference");

	leader.attr.comm = 1;
	ring_attach(&ring, &e, 1);
	ASSERT_OK(event_open(&leader));
	ASSERT_OK(event_ioctl(&leader, PERF_EVENT_IOC_SET_OUTPUT, e.fd));
	ASSERT_OK(event_open_with_group(&sibling, leader.fd));
	EXPECT_ERRNO(event_ioctl(&sibling, PERF_EVENT_IOC_SET_OUTPUT, sibling.fd), EINVAL,
		     "PERF_EVENT_IOC_SET_OUTPUT to the event itself is rejected");
	ASSERT_OK(event_ioctl(&sibling, PERF_EVENT_IOC_SET_OUTPUT, leader.fd));
	sibling.attr.pinned = 1;
	EXPECT_ERRNO(event_open_with_group(&sibling, leader.fd), EINVAL,
		     "only a group leader can be pinned");
	event_close(&leader);
	emit_comm(1);
	ASSERT_RECORD(&ring, NULL, NONE,
		      "group_fd and PERF_EVENT_IOC_SET_OUTPUT leak no event reference");
}

TEST(other_operations)
{
	struct event e, next;
	u64 words[3];

	event_init_dummy(&e);
	next = e;
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_open(&next));
	EXPECT_THAT(id_of(&e) && id_of(&next) > id_of(&e), "event ids are non-zero and increase");
	EXPECT_ERRNO(event_id(&e, NULL), EFAULT, "PERF_EVENT_IOC_ID rejects a bad pointer");
	EXPECT_ERRNO(syscall(SYS_read, e.fd, NULL, sizeof(words)), EFAULT,
		     "read() rejects a bad pointer");
	EXPECT_ERRNO(write(e.fd, words, sizeof(words)), EINVAL, "write() is not supported");
	EXPECT_ERRNO(event_ioctl(&e, _IO('$', 99), 0), ENOTTY, "an unknown ioctl is rejected");
	EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)"x"), EINVAL,
		     "a software event rejects PERF_EVENT_IOC_SET_FILTER");
	EXPECT_ERRNO(event_ioctl(&e, PERF_EVENT_IOC_SET_FILTER, 0), EFAULT,
		     "PERF_EVENT_IOC_SET_FILTER rejects a bad pointer");
	EXPECT_THAT(event_ioctl(&e, PERF_EVENT_IOC_SET_BPF, 999) &&
			    (errno == EBADF || errno == EOPNOTSUPP),
		    "PERF_EVENT_IOC_SET_BPF rejects a bad file descriptor");

	e.attr.read_format |= PERF_FORMAT_GROUP;
	ASSERT_OK(event_open(&e));
	EXPECT_ERRNO(syscall(SYS_read, e.fd, NULL, 2 * sizeof(words)), EFAULT,
		     "a PERF_FORMAT_GROUP read() rejects a bad pointer");
}

TEST_HARNESS_MAIN
