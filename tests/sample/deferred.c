// SPDX-License-Identifier: GPL-2.0
/*
 * With defer_callchain, a sample has a cookie in place of its user frames. An event with
 * defer_output gets those in a PERF_RECORD_CALLCHAIN_DEFERRED, once for each entry to the kernel.
 */
#include <sys/mman.h>
#include <sys/uio.h>

#include "lib/arch/kernel.h"
#include "lib/fixture/newer.h"
#include "lib/test.h"

#define DEPTH 4
#define PAGES 3

FIXTURE(deferred)
{
	/* @immediate samples faults at the same depth, without deferring. */
	struct event e, immediate;
	struct ring ring, immediate_ring;
};

FIXTURE_SETUP(deferred)
{
	REQUIRE(registers);
	need_deferred_callchains();
	if (is_compat_task())
		case_skip("needs a 64-bit build: the deferred unwinder leaves out compat tasks");
	event_init_sampler(&self->e, &source_page_faults, PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_TID);
	self->e.attr.sample_period = 1;
	self->e.attr.sample_id_all = 1;
	self->immediate = self->e;
	newer_attr(&self->e)->defer_callchain = 1;
	newer_attr(&self->e)->defer_output = 1;
}

FIXTURE_TEARDOWN(deferred)
{
}

static void open_both(FIXTURE_DATA(deferred) * self)
{
	ASSERT_OK(event_open(&self->e));
	ASSERT_OK(event_open(&self->immediate));
	ring_attach(&self->ring, &self->e, RING_BYTES);
	ring_attach(&self->immediate_ring, &self->immediate, RING_BYTES);
}

static __attribute__((noinline)) void fault_at_depth(struct event *e, int depth)
{
	void (*volatile opaque)(struct event *, int) = fault_at_depth;
	/* It forces a frame pointer. */
	unsigned long frame = (unsigned long)__builtin_frame_address(0);
	char *page;

	if (depth) {
		opaque(e, depth - 1);
		opaque = NULL;
		return;
	}
	page = fresh_page();
	begin_exact_faults(e);
	arch_load(page, frame);
	end_exact_faults(e);
}

/* Takes the next sample, which must end in a cookie. */
static u64 next_cookie(struct ring *ring)
{
	const struct record_words *chain;
	struct record record;

	ASSERT_RECORD(ring, &record, SAMPLE, "a page fault generates a sample");
	chain = &record.sample.callchain;
	if (!ARCH_DEFERS_CALLCHAINS && chain->count && chain->words[0] == PERF_CONTEXT_USER)
		case_skip("needs CONFIG_UNWIND_USER");
	if (!EXPECT_VALUE(chain->count, 2, "a deferred callchain has a marker and a cookie"))
		case_stop();
	EXPECT_VALUE(chain->words[0], PERF_CONTEXT_USER_DEFERRED,
		     "a deferred callchain has a marker and a cookie");
	return chain->words[1];
}

static void take_frames(struct ring *ring, struct record *record, u64 cookie)
{
	ASSERT_RECORD(ring, record, CALLCHAIN_DEFERRED, "the user frames follow their samples");
	EXPECT_VALUE(record->deferred.cookie, cookie, "the record has its samples' cookie");
	EXPECT_VALUE(record->header.misc, PERF_RECORD_MISC_USER, "the frames are of user space");
	EXPECT_VALUE(record->origin.tid, gettid(), "the record has sample_id");
}

/* Beyond the test's own frames, code without frame pointers leads each unwinder its own way. */
static void expect_frames(FIXTURE_DATA(deferred) * self, const unsigned long long *frames,
			  size_t count, size_t depth)
{
	struct record record;

	fault_at_depth(&self->immediate, depth);
	ASSERT_RECORD(&self->immediate_ring, &record, SAMPLE, "a page fault generates a sample");
	if (!EXPECT_VALUE(MIN(count, record.sample.callchain.count - 1),
			  between(depth + 1, PERF_MAX_STACK_DEPTH),
			  "the callchain has a frame for each call"))
		return;
	for (size_t i = 0; i <= depth; i++)
		EXPECT_VALUE(frames[i], record.sample.callchain.words[i + 1],
			     "frame %zu is the same whether or not it is deferred", i);
}

TEST_F(deferred, has_the_same_frames)
{
	u64 previous = 0;

	open_both(self);
	for (int depth = 1; depth <= DEPTH; depth++) {
		struct record record;
		u64 cookie;

		fault_at_depth(&self->e, depth);
		cookie = next_cookie(&self->ring);
		EXPECT_THAT(cookie != previous, "each entry to the kernel has a new cookie");
		previous = cookie;
		take_frames(&self->ring, &record, cookie);
		expect_frames(self, record.deferred.callchain.words,
			      record.deferred.callchain.count, depth);
		ASSERT_RECORD(&self->ring, NULL, NONE, "a cookie has one record");
	}
}

TEST_F(deferred, once_for_a_system_call)
{
	size_t size = PAGES * getpagesize();
	char *pages = (char *)ASSERT_OK(
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	struct iovec pieces[PAGES];
	struct record record;
	int pipe_fds[2];
	u64 cookie;

	REQUIRE(kernel_counting);
	for (size_t i = 0; i < PAGES; i++)
		pieces[i] = (struct iovec) { pages + i * getpagesize(), 1 };
	/* A huge page would take a single fault. */
	madvise(pages, size, MADV_NOHUGEPAGE);
	ASSERT_OK(pipe(pipe_fds));
	ASSERT_OK(write(pipe_fds[1], pieces, PAGES));
	self->e.attr.exclude_kernel = 0;
	self->e.attr.exclude_user = 1;
	open_both(self);
	ASSERT_OK(event_enable(&self->e));
	ASSERT_OK(readv(pipe_fds[0], pieces, PAGES));
	ASSERT_OK(event_disable(&self->e));
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, value, between(PAGES, 2ULL * PAGES), "each page takes a fault");
	cookie = next_cookie(&self->ring);
	for (u64 i = 1; i < self->e.result.value; i++)
		EXPECT_VALUE(next_cookie(&self->ring), cookie,
			     "the samples of one system call share a cookie");
	take_frames(&self->ring, &record, cookie);
	ASSERT_RECORD(&self->ring, NULL, NONE, "a cookie has one record");
}

/* Where the kernel cannot defer, the sample keeps its frames. */
TEST_F(deferred, never_loses_the_frames)
{
	const struct record_words *chain;
	struct record record;

	open_both(self);
	fault_at_depth(&self->e, DEPTH);
	ASSERT_RECORD(&self->ring, &record, SAMPLE, "a page fault generates a sample");
	chain = &record.sample.callchain;
	if (!EXPECT_VALUE(chain->count, at_least(2), "a sample has frames or a cookie"))
		return;
	if (chain->words[0] == PERF_CONTEXT_USER) {
		expect_frames(self, chain->words + 1, chain->count - 1, DEPTH);
	} else {
		take_frames(&self->ring, &record, chain->words[1]);
		expect_frames(self, record.deferred.callchain.words,
			      record.deferred.callchain.count, DEPTH);
	}
	ASSERT_RECORD(&self->ring, NULL, NONE, "the frames come once");
}

TEST_F(deferred, not_without_user_frames)
{
	struct record record;

	self->e.attr.exclude_callchain_user = 1;
	open_both(self);
	fault_at_depth(&self->e, 0);
	ASSERT_RECORD(&self->ring, &record, SAMPLE, "a page fault generates a sample");
	EXPECT_VALUE(record.sample.callchain.count, 0, "exclude_callchain_user omits the cookie");
	ASSERT_RECORD(&self->ring, NULL, NONE, "exclude_callchain_user omits the deferred frames");
}

TEST_HARNESS_MAIN
