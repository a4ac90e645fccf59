// SPDX-License-Identifier: GPL-2.0
/* Counts stay exact while threads concurrently open, enable, disable, read, fork and close. */
#include <sched.h>

#include "lib/test.h"

#define THREADS 4
#define ROUNDS 6

#define EXACT_SOURCES(X, f) X(f, instructions) X(f, watchpoint)
SOURCE_FIXTURE(threads, EXACT_SOURCES);

struct job {
	const struct source *source;
	struct event *total, *shared;
};

static void churn(void *data)
{
	const struct job *job = data;
	struct event total = *job->total, own;

	for (int round = 0; round < ROUNDS; round++) {
		u64 before = total.result.value;

		event_init_source(&own, job->source);
		ASSERT_OK(event_open(&own));
		ASSERT_OK(event_enable(&own));
		source_work(job->source, 1);
		ASSERT_OK(event_disable(&own));
		ASSERT_OK(round % 2 ? event_enable(job->shared) : event_disable(job->shared));
		/* Duplicated file descriptors would keep the other threads' events alive. */
		if (round % 3 == 1)
			work_in_a_clone(job->source, CLONE_FILES);
		ASSERT_OK(event_read(&own));
		EXPECT_NOISY_COUNT(&own, 1, "other threads do not affect a thread's own event");
		event_close(&own);
		ASSERT_OK(event_read(&total));
		EXPECT_RESULT(&total, value, at_least(before + job->source->per_unit),
			      "the total includes this thread's count");
	}
}

TEST_F(threads, sums_stay_exact)
{
	const struct source *source = variant->source;
	struct child *threads[THREADS];
	struct event total, shared;
	struct job job = { source, &total, &shared };
	/* An emulated counter would also count the threads that work on the other vCPU. */
	bool one_cpu = source_is_hardware(source) && counts_other_cpus();

	source_need_events(source, 2);
	event_init_source(&total, source);
	total.attr.inherit = 1;
	event_init_dummy(&shared);
	shared.attr.inherit = 1;
	ASSERT_OK(event_open(&total));
	ASSERT_OK(event_open(&shared));
	for (int i = 0; i < THREADS; i++) {
		threads[i] = child_start_thread();
		if (i % 2 && !one_cpu && target_has_other_cpu())
			move_to_cpu(threads[i]->pid, target_other_cpu());
	}
	ASSERT_OK(event_enable(&total));
	for (int i = 0; i < THREADS; i++)
		child_begin_call(threads[i], churn, &job);
	for (int i = 0; i < THREADS; i++)
		child_end_call(threads[i]);
	for (int i = 0; i < THREADS; i++)
		child_finish(threads[i]);
	ASSERT_OK(event_read(&total));
	EXPECT_NOISY_COUNT(&total, THREADS * (ROUNDS + ROUNDS / 3),
			   "the total counts each thread and each child exactly once");
}

TEST_HARNESS_MAIN
