// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_CALLCHAIN has kernel frames, then user frames, innermost first, up to
 * sample_max_stack.
 */
#include "lib/source/trace.h"
#include "lib/test.h"
#include "pmu/file.h"

#define DEPTH 5

struct recursion {
	struct event *e;
	char *page;
	bool in_kernel;
	uintptr_t return_address;
	volatile int returns;
};

/* __builtin_frame_address() forces a frame pointer, regardless of compiler flags. */
static __attribute__((noinline)) void recurse(struct recursion *recursion, int depth)
{
	unsigned long frame = (unsigned long)__builtin_frame_address(0);

	if (depth) {
		void (*volatile opaque)(struct recursion *, int) = recurse;

		opaque(recursion, depth - 1);
		recursion->returns++;
		return;
	}
	recursion->return_address = (uintptr_t)__builtin_return_address(0);
	begin_exact_faults(recursion->e);
	if (recursion->in_kernel)
		uname((void *)recursion->page);
	else
		arch_load(recursion->page, frame);
	end_exact_faults(recursion->e);
}

FIXTURE(chain)
{
	struct event e;
	struct ring ring;
	struct record record;
};

FIXTURE_SETUP(chain)
{
	REQUIRE(registers);
	event_init_sampler(&self->e, &source_page_faults, PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN);
	self->e.attr.sample_period = 1;
}

FIXTURE_TEARDOWN(chain)
{
}

struct chain {
	/* Entries after each PERF_CONTEXT_* marker; -1 if the marker is absent. */
	int kernel, user;
	int own_frames;
};

static struct chain sample_callchain(FIXTURE_DATA(chain) * self, bool in_kernel)
{
	struct recursion recursion = { &self->e, fresh_page(), in_kernel };
	const struct record_words *entries = &self->record.sample.callchain;
	struct chain chain = { -1, -1, 0 };

	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, RING_BYTES);
	recurse(&recursion, DEPTH);
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a page fault generates a sample");
	for (size_t i = 0; i < entries->count; i++) {
		u64 entry = entries->words[i];

		if (entry == PERF_CONTEXT_KERNEL) {
			EXPECT_VALUE(i, 0, "PERF_CONTEXT_KERNEL comes first");
			chain.kernel = 0;
		} else if (entry == PERF_CONTEXT_USER) {
			EXPECT_VALUE(chain.user, -1, "PERF_CONTEXT_USER appears only once");
			chain.user = 0;
		} else {
			EXPECT_THAT(i, "a callchain starts with a PERF_CONTEXT_* marker");
			++*(chain.user < 0 ? &chain.kernel : &chain.user);
			chain.own_frames += entry == recursion.return_address;
		}
	}
	return chain;
}

TEST_F(chain, in_user_space)
{
	struct chain chain = sample_callchain(self, false);

	EXPECT_VALUE(chain.kernel, -1, "a sample in user space has no kernel frames");
	EXPECT_VALUE(chain.own_frames, DEPTH, "the callchain has a frame for each call");
	for (int max_stack = 1; max_stack <= DEPTH; max_stack += 2) {
		self->e.attr.sample_max_stack = max_stack;
		EXPECT_VALUE(sample_callchain(self, false).user, max_stack,
			     "sample_max_stack limits the callchain");
	}
	self->e.attr.exclude_callchain_user = 1;
	sample_callchain(self, false);
	EXPECT_VALUE(self->record.sample.callchain.count, 0,
		     "exclude_callchain_user omits user frames");
}

TEST_F(chain, in_the_kernel)
{
	const struct record_sample *sample = &self->record.sample;
	struct chain chain;

	REQUIRE(kernel_counting);
	self->e.attr.exclude_kernel = 0;
	self->e.attr.exclude_callchain_kernel = 0;
	chain = sample_callchain(self, true);
	EXPECT_VALUE(self->record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK,
		     PERF_RECORD_MISC_KERNEL, "header.misc has the cpumode");
	if (EXPECT_VALUE(chain.kernel, between(1, PERF_MAX_STACK_DEPTH),
			 "a kernel sample has kernel frames"))
		EXPECT_VALUE(sample->callchain.words[1], sample->ip,
			     "a callchain starts at the sample's ip");
	EXPECT_VALUE(chain.user, between(1, PERF_MAX_STACK_DEPTH),
		     "user frames follow kernel frames");
	self->e.attr.sample_max_stack = chain.kernel + 1;
	EXPECT_VALUE(sample_callchain(self, true).user, 1,
		     "sample_max_stack limits kernel plus user frames");
	self->e.attr.sample_max_stack = 0;

	self->e.attr.exclude_callchain_user = 1;
	chain = sample_callchain(self, true);
	EXPECT_THAT(chain.kernel > 0 && chain.user < 0, "exclude_callchain_user omits user frames");
	self->e.attr.exclude_callchain_user = 0;
	self->e.attr.exclude_callchain_kernel = 1;
	chain = sample_callchain(self, true);
	EXPECT_THAT(chain.kernel < 0 && chain.user > 0,
		    "exclude_callchain_kernel omits kernel frames");
}

TEST_F(chain, outlives_other_users_of_the_buffers)
{
	struct event other = self->e, rejected = self->e;
	long limit;

	/* Without CONFIG_PROC_SYSCTL the limit keeps its default. */
	if (pmu_file_read_number(&limit, "/proc/sys/kernel/perf_event_max_stack"))
		limit = PERF_MAX_STACK_DEPTH;
	ASSERT_OK(event_open(&other));
	rejected.attr.sample_max_stack = UINT16_MAX;
	EXPECT_ERRNO(event_open(&rejected), limit < UINT16_MAX ? EOVERFLOW : 0,
		     "sample_max_stack > perf_event_max_stack is rejected");
	event_close(&rejected);
	sample_callchain(self, false);
	event_close(&other);
	sample_load(&self->e, fresh_page(), 0);
	ASSERT_RECORD(&self->ring, &self->record, SAMPLE, "a page fault generates a sample");
	EXPECT_VALUE(self->record.sample.callchain.count, at_least(2),
		     "closing other events does not free the callchain buffers");
}

/* perf,uprobes: fix user stack traces in the presence of pending uretprobes */
TEST_F(chain, under_a_return_probe)
{
	struct chain unprobed = sample_callchain(self, false);
	unsigned int callers = 0;
	struct event probe;
	uintptr_t caller;

	if (!EXPECT_VALUE(self->record.sample.callchain.count, at_least(DEPTH + 1),
			  "the callchain has the recursion's frames"))
		return;
	caller = self->record.sample.callchain.words[DEPTH];
	event_init_source(&probe, &source_uprobe);
	probe.attr.config = PROBE_RETURN;
	probe.attr.probe_offset = file_offset_of(recurse);
	probe.attr.disabled = 0;
	ASSERT_OK(event_open(&probe));
	sample_callchain(self, false);
	for (size_t i = 0; i < self->record.sample.callchain.count; i++)
		callers += self->record.sample.callchain.words[i] == caller;
	EXPECT_VALUE(callers, between(unprobed.own_frames, DEPTH),
		     "a callchain has the callers, not the uretprobe trampoline");
}

TEST_F(chain, ends_with_its_last_context)
{
	int kernel_frames = 0;

	REQUIRE(kernel_counting);
	self->e.attr.exclude_kernel = 0;
	self->e.attr.exclude_callchain_kernel = 0;

	for (int contexts = 0; contexts <= 2; contexts++) {
		int set = sysctl_set("perf_event_max_contexts_per_stack", contexts);
		struct chain chain;

		if (set && errno == EBUSY && !contexts)
			case_skip("another program is sampling callchains");
		ASSERT_OK(set);
		chain = sample_callchain(self, true);
		EXPECT_VALUE((chain.kernel > 0) + (chain.user > 0), contexts,
			     "perf_event_max_contexts_per_stack limits the contexts");
		if (contexts == 1)
			kernel_frames = chain.kernel;
		else if (contexts == 2)
			EXPECT_VALUE(kernel_frames, chain.kernel,
				     "a context that does not fit has no frames");
		ring_unmap(&self->ring);
		event_close(&self->e);
	}
}

TEST_HARNESS_MAIN
