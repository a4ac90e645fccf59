// SPDX-License-Identifier: GPL-2.0
/* perf_event_open() accepts only a live pid, a possible CPU and known flags. */
#include <fcntl.h>

#include "lib/test.h"
#include "pmu/file.h"

/* The highest possible CPU plus one. */
static int cpu_limit(void)
{
	struct cpu_mask possible;
	char list[256];
	int last = 0;

	ASSERT_OK(pmu_file_read(list, sizeof(list), "/sys/devices/system/cpu/possible"));
	ASSERT_OK(cpu_mask_parse(&possible, list));
	for_each_cpu_in(cpu, &possible)
		last = cpu;
	return last + 1;
}

TEST(task_and_cpu)
{
	struct child *child = child_start();
	pid_t exited = child->pid;
	struct event e;

	event_init_dummy(&e);
	EXPECT_ERRNO(event_open_with_options(&e, -1, -1, -1), EINVAL,
		     "pid and cpu cannot both be -1");
	EXPECT_ERRNO(event_open_with_options(&e, 0, -2, -1), EINVAL, "cpu < -1 is rejected");
	EXPECT_ERRNO(event_open_with_options(&e, 0, cpu_limit(), -1), EINVAL,
		     "a per-task event needs a possible CPU");
	EXPECT_ERRNO(event_open_with_cpu(&e, cpu_limit()), EINVAL,
		     "a CPU-wide event needs a possible CPU");
	EXPECT_ERRNO(event_open_with_options(&e, 0, cpu_limit() - 1, -1), 0,
		     "the highest possible CPU is accepted");
	EXPECT_ERRNO(event_open_with_pid(&e, -2), ESRCH, "pid < -1 is rejected");
	child_finish(child);
	EXPECT_ERRNO(event_open_with_pid(&e, exited), ESRCH,
		     "the pid of a reaped task is rejected");

	e.attr.sigtrap = e.attr.remove_on_exec = 1;
	EXPECT_ERRNO(event_open_with_cpu(&e, 0), EINVAL, "attr.sigtrap needs a per-task event");
}

TEST(zombie)
{
	pid_t zombie = ASSERT_OK(fork());
	siginfo_t info;
	struct event e;

	if (!zombie)
		_exit(0);
	ASSERT_OK(waitid(P_PID, zombie, &info, WEXITED | WNOWAIT));
	event_init_dummy(&e);
	EXPECT_ERRNO(event_open_with_pid(&e, zombie), ESRCH, "the pid of a zombie is rejected");
	ASSERT_OK(waitpid(zombie, NULL, 0));
}

TEST(flags)
{
	struct event e;

	event_init_dummy(&e);
	for (int bit = 4; bit < 8 * (int)sizeof(long); bit++)
		EXPECT_ERRNO(event_open_with_flags(&e, 0, -1, -1, 1UL << bit), EINVAL,
			     "unknown flag bit %d is rejected", bit);
	ASSERT_OK(event_open_with_flags(&e, 0, -1, -1, 0));
	EXPECT_VALUE(fcntl(e.fd, F_GETFD), 0, "FD_CLOEXEC is clear by default");
	EXPECT_VALUE(fcntl(e.fd, F_GETFL) & O_ACCMODE, O_RDWR, "the file descriptor is O_RDWR");
	ASSERT_OK(event_open_with_flags(&e, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
	EXPECT_VALUE(fcntl(e.fd, F_GETFD), FD_CLOEXEC, "PERF_FLAG_FD_CLOEXEC sets FD_CLOEXEC");
	EXPECT_ERRNO(event_open_with_flags(&e, -1, 0, -1, PERF_FLAG_PID_CGROUP), EINVAL,
		     "PERF_FLAG_PID_CGROUP needs a cgroup file descriptor");
	EXPECT_ERRNO(event_open_with_flags(&e, 0, -1, -1, PERF_FLAG_PID_CGROUP), EINVAL,
		     "PERF_FLAG_PID_CGROUP needs a CPU");
}

TEST(group_and_output_flags)
{
	for (unsigned long flags = 0; flags <= (PERF_FLAG_FD_NO_GROUP | PERF_FLAG_FD_OUTPUT);
	     flags++) {
		struct event leader, e;
		struct ring ring;
		u64 words[8];

		event_init_dummy(&leader);
		e = leader;
		leader.attr.read_format = PERF_FORMAT_GROUP;
		e.attr.comm = 1;
		ASSERT_OK(event_open(&leader));
		if (flags & PERF_FLAG_FD_OUTPUT)
			EXPECT_ERRNO(event_open_with_flags(&e, 0, -1, leader.fd, flags), EINVAL,
				     "PERF_FLAG_FD_OUTPUT needs a ring buffer on group_fd");
		ring_attach(&ring, &leader, 1);
		ASSERT_OK(
			event_open_with_flags(&e, 0, -1, leader.fd, flags | PERF_FLAG_FD_CLOEXEC));
		EXPECT_VALUE(fcntl(e.fd, F_GETFD), FD_CLOEXEC,
			     "PERF_FLAG_FD_CLOEXEC combines with the other flags");
		ASSERT_OK(read(leader.fd, words, sizeof(words)));
		EXPECT_VALUE(words[0], flags & PERF_FLAG_FD_NO_GROUP ? 1 : 2,
			     "PERF_FLAG_FD_NO_GROUP keeps the event out of the group");
		emit_comm(1);
		EXPECT_VALUE(count_records(&ring, PERF_RECORD_COMM),
			     !!(flags & PERF_FLAG_FD_OUTPUT),
			     "PERF_FLAG_FD_OUTPUT redirects records to group_fd's ring buffer");
	}
}

TEST_HARNESS_MAIN
