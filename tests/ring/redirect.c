// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_EVENT_IOC_SET_OUTPUT redirects an event's records to another event's ring buffer, if the two
 * events are compatible.
 */
#include <poll.h>

#include "lib/fixture/newer.h"
#include "lib/test.h"

FIXTURE(redirect)
{
	/* Only @writer generates records; @target owns the ring buffer. */
	struct event target, writer;
	struct ring ring;
};

FIXTURE_SETUP(redirect)
{
	target_enter(false);
	event_init_dummy(&self->target);
	self->writer = self->target;
	self->writer.attr.comm = 1;
	ASSERT_OK(event_open(&self->target));
	ring_attach(&self->ring, &self->target, 1);
}

FIXTURE_TEARDOWN(redirect)
{
}

static int set_output(struct event *e, int fd)
{
	return event_ioctl(e, PERF_EVENT_IOC_SET_OUTPUT, (long)fd);
}

TEST_F(redirect, there_and_back)
{
	struct event other = self->target;
	struct ring other_ring;

	ASSERT_OK(event_open(&other));
	ring_attach(&other_ring, &other, 1);
	ASSERT_OK(event_open(&self->writer));
	emit_comm(1);
	ASSERT_OK(set_output(&self->writer, self->target.fd));
	emit_comm(2);
	ASSERT_OK(set_output(&self->writer, other.fd));
	emit_comm(3);
	ASSERT_OK(set_output(&self->writer, -1));
	emit_comm(4);
	ASSERT_COMMS(&self->ring, 2, 2, "records go to the SET_OUTPUT target");
	ASSERT_COMMS(&other_ring, 3, 3, "records go to the SET_OUTPUT target");
	ASSERT_RECORD(&self->ring, NULL, NONE, "the previous target receives no more records");
	ASSERT_RECORD(&other_ring, NULL, NONE, "SET_OUTPUT with -1 detaches the ring buffer");
}

TEST_F(redirect, writer_cannot_be_mapped)
{
	struct ring second;
	int mapped;

	/* Some releases that allow it get a reference count wrong, and warn. */
	REQUIRE(intrusive);
	ASSERT_OK(event_open(&self->writer));
	ASSERT_OK(set_output(&self->writer, self->target.fd));
	mapped = ring_map(&second, &self->writer, 1, false);
	if (!mapped)
		kernel_lacks("EBUSY for the mmap() of a redirected event", ATTR_SIZE_SIMD);
	EXPECT_ERRNO(mapped, EBUSY, "a redirected event cannot be mapped");
	emit_comm(1);
	ASSERT_COMMS(&self->ring, 1, 1, "a failed mmap() does not end the redirection");
	ASSERT_OK(set_output(&self->writer, -1));
	EXPECT_ERRNO(ring_map(&second, &self->writer, 1, false), 0,
		     "an event that is no longer redirected can be mapped");
}

TEST_F(redirect, ends_with_the_mapping)
{
	ASSERT_OK(event_open(&self->writer));
	ASSERT_OK(set_output(&self->writer, self->target.fd));
	ring_unmap(&self->ring);
	EXPECT_ERRNO(pause_output(&self->writer, 0), EINVAL,
		     "the last munmap() detaches all events from the ring buffer");
	EXPECT_ERRNO(set_output(&self->writer, self->target.fd), EINVAL,
		     "the target must have a ring buffer");
	ring_attach(&self->ring, &self->writer, RING_BYTES);
	emit_comm(1);
	ASSERT_COMMS(&self->ring, 1, 1, "a detached event can map its own ring buffer");
}

/* Opens @writer for @pid and @cpu, and tries to redirect it to @target. */
static int open_and_redirect(struct event writer, const struct event *target, pid_t pid, int cpu)
{
	ASSERT_OK(event_open_with_options(&writer, pid, cpu, -1));
	return set_output(&writer, target->fd);
}

TEST_F(redirect, refusals)
{
	struct event backward = self->writer, clocked = self->writer;
	struct event *target = &self->target, *writer = &self->writer;
	struct ring own;

	backward.attr.write_backward = 1;
	clocked.attr.use_clockid = 1;
	clocked.attr.clockid = CLOCK_MONOTONIC_RAW;
	EXPECT_ERRNO(open_and_redirect(backward, target, 0, -1), EINVAL,
		     "both events must have the same write_backward");
	EXPECT_ERRNO(open_and_redirect(clocked, target, 0, -1), EINVAL,
		     "both events must use the same clock");
	EXPECT_ERRNO(open_and_redirect(*writer, target, 0, target_cpu()), EINVAL,
		     "both events must be on the same CPU");
	EXPECT_ERRNO(open_and_redirect(*writer, target, child_start()->pid, -1), EINVAL,
		     "with cpu == -1, both events must be on the same task");
	EXPECT_ERRNO(set_output(target, target->fd), EINVAL,
		     "an event cannot be redirected to itself");

	ASSERT_OK(event_open(writer));
	EXPECT_ERRNO(set_output(writer, STDOUT_FILENO), EBADF, "the target must be a perf event");
	EXPECT_ERRNO(set_output(writer, -2), EBADF, "the target must be a valid file descriptor");
	ring_attach(&own, writer, 1);
	EXPECT_ERRNO(set_output(writer, target->fd), EINVAL,
		     "a mapped event keeps its ring buffer");
	EXPECT_ERRNO(set_output(writer, -1), EINVAL, "a mapped event keeps its ring buffer");
	emit_comm(1);
	ASSERT_COMMS(&own, 1, 1, "a mapped event keeps its ring buffer");
	ASSERT_RECORD(&self->ring, NULL, NONE, "a failed SET_OUTPUT redirects nothing");
}

static void emit_seven(void *unused)
{
	emit_comm(7);
}

TEST_F(redirect, tasks_share_the_ring_of_a_cpu)
{
	struct child *child = child_start();
	struct event target = self->target;
	struct ring ring;

	ASSERT_OK(event_open_with_options(&target, 0, target_cpu(), -1));
	ring_attach(&ring, &target, 1);
	ASSERT_OK(open_and_redirect(self->writer, &target, child->pid, target_cpu()));
	child_call(child, emit_seven, NULL);
	ASSERT_COMMS(&ring, 7, 7, "tasks can share a ring buffer on the same CPU");
}

static void await_hangup(void *e)
{
	expect_wakeup(e, POLLHUP, "a reader wakes when its event loses the ring buffer");
}

TEST_F(redirect, ends_for_each_writer_and_its_reader)
{
	struct event writers[3];
	struct child *reader;

	for (size_t i = 0; i < ARRAY_SIZE(writers); i++) {
		writers[i] = self->writer;
		ASSERT_OK(event_open(&writers[i]));
		ASSERT_OK(set_output(&writers[i], self->target.fd));
	}
	reader = child_start();
	child_begin_call(reader, await_hangup, &writers[1]);
	child_await_sleep(reader);
	ring_unmap(&self->ring);
	child_end_call(reader);
	for (size_t i = 0; i < ARRAY_SIZE(writers); i++)
		EXPECT_ERRNO(pause_output(&writers[i], 0), EINVAL,
			     "the last munmap() detaches all events from the ring buffer");
}

TEST_F(redirect, loss_is_of_the_ring_and_of_each_writer)
{
	struct event writers[2];
	struct record record;

	self->writer.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(pause_output(&self->target, 1));
	for (int i = 0; i < 2; i++) {
		writers[i] = self->writer;
		ASSERT_OK(event_open(&writers[i]));
		ASSERT_OK(set_output(&writers[i], self->target.fd));
		emit_comms(0, 2);
	}
	read_each(writers, 2);
	for (int i = 0; i < 2; i++)
		EXPECT_RESULT(&writers[i], lost, 4 - 2 * i,
			      "PERF_FORMAT_LOST has the event's own losses");

	event_close(&writers[0]);
	ASSERT_OK(pause_output(&writers[1], 0));
	emit_comm(1);
	ASSERT_RECORD(&self->ring, &record, LOST, "any of its events resumes a ring buffer");
	EXPECT_VALUE(record.lost.count, 6, "PERF_RECORD_LOST has the losses of the ring buffer");
	EXPECT_VALUE(record.lost.id, id_of(&writers[1]), "PERF_RECORD_LOST has the writer's id");
	ASSERT_COMMS(&self->ring, 1, 1, "closing one writer leaves the ring buffer to the others");
}

TEST_HARNESS_MAIN
