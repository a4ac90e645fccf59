// SPDX-License-Identifier: GPL-2.0
/* A tracepoint event counts each hit, and PERF_SAMPLE_RAW has the tracepoint's fields. */
#include "lib/source/trace.h"
#include "lib/test.h"
#include "tests/common/raw.h"
#include "tests/common/trace.h"

#define RENAME "task/task_rename"

TEST(obeys_the_general_rules)
{
	expect_trace_rules(&source_tracepoint);
}

TEST(has_raw_data)
{
	struct event events[2];
	struct ring rings[2];
	struct record record;

	/* Sample data prepared for the first event must not leak into the second's sample. */
	for (int i = 0; i < 2; i++) {
		event_init_sampler(&events[i], &source_tracepoint,
				   PERF_SAMPLE_RAW | PERF_SAMPLE_ID | PERF_SAMPLE_CPU);
		events[i].attr.sample_period = 1 + i;
		events[i].attr.disabled = 0;
		ASSERT_OK(event_open(&events[i]));
		ring_attach(&rings[i], &events[i], 1);
	}
	emit_comms(1, 4);
	for (int i = 0; i < 2; i++) {
		for (int number = 1 + i; number <= 4; number += 1 + i) {
			ASSERT_RECORD(&rings[i], &record, SAMPLE,
				      "each sample_period generates a sample");
			expect_sample_id(&events[i], &record,
					 &(struct expected_sample_id) { .cpu = target_cpu() });
			EXPECT_VALUE(raw_number(&record, tracepoint_field(RENAME, " common_type;"),
						sizeof(short)),
				     events[i].attr.config, "common_type is the tracepoint id");
			EXPECT_VALUE(raw_number(&record, tracepoint_field(RENAME, " common_pid;"),
						sizeof(int)),
				     between(1, INT_MAX), "common_pid is a valid pid");
			EXPECT_VALUE(strtol((char *)record.sample.raw.bytes +
						    tracepoint_field(RENAME, " newcomm["),
					    NULL, 10),
				     number, "the raw data has the tracepoint's fields");
		}
		ASSERT_RECORD(&rings[i], NULL, NONE,
			      "only a full sample_period generates a sample");
	}
}

TEST(is_in_the_kernel)
{
	struct event user_only, unknown;

	event_init_source(&user_only, &source_tracepoint);
	unknown = user_only;
	user_only.attr.exclude_kernel = 1;
	user_only.attr.disabled = 0;
	ASSERT_OK(event_open(&user_only));
	source_work(&source_tracepoint, 1);
	ASSERT_OK(event_read(&user_only));
	EXPECT_NOISY_COUNT(&user_only, 0, "exclude_kernel omits a kernel tracepoint's hits");

	unknown.attr.config = UINT16_MAX;
	EXPECT_THAT(event_open(&unknown) && (errno == EINVAL || errno == ENOENT),
		    "an unknown tracepoint id is rejected");
	unknown.attr.config = user_only.attr.config | 1ULL << 32;
	EXPECT_THAT(event_open(&unknown) && (errno == EINVAL || errno == ENOENT),
		    "a tracepoint id has 64 bits");
	unknown = user_only;
	unknown.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	unknown.attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	EXPECT_ERRNO(event_open(&unknown), EOPNOTSUPP,
		     "a tracepoint rejects PERF_SAMPLE_BRANCH_STACK");
}

/* Scheduler tracepoints are also delivered to their target task (__perf_task()). */
TEST(reaches_the_task_that_it_names)
{
	struct event events[3];
	struct child *child;

	event_init_source(events, &source_tracepoint);
	events->attr.config = tracepoint_id("sched/sched_waking");
	events->attr.disabled = 0;
	events[2] = events[1] = events[0];
	events[2].attr.pinned = 1;
	child = child_start();
	/* The child's reply wakes its parent, and that must not count. */
	emit_comm(1);
	for (int i = 0; i < 3; i++) {
		ASSERT_OK(event_open_with_options(&events[i], child->pid, target_cpu(),
						  i == 1 ? events->fd : -1));
		ASSERT_OK(event_ioctl(&events[i], PERF_EVENT_IOC_SET_FILTER,
				      (uintptr_t)"comm != \"0000001\""));
	}
	child_work(child, &source_tracepoint, 0);
	child_await_sleep(child);
	read_each(events, 3);
	for (int i = 0; i < 3; i++) {
		struct event_result mark = read_mark(&events[i]);

		child_work(child, &source_tracepoint, 0);
		child_await_sleep(child);
		ASSERT_OK(event_read(&events[i]));
		/* An interrupt may wake any task while the child runs. */
		EXPECT_RESULT(&events[i], value, at_least(mark.value + 1),
			      "sched_waking counts for the woken task");
	}
}

TEST_HARNESS_MAIN
