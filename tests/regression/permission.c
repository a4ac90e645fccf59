// SPDX-License-Identifier: GPL-2.0
/* Regression tests for operations that the kernel allowed but should have rejected. */
#include <sys/mman.h>

#include "lib/require/privilege.h"
#include "lib/test.h"

static void request_kernel_callchain(void *unused)
{
	struct event e;

	drop_privilege(0);
	event_init_dummy(&e);
	e.attr.sample_type = PERF_SAMPLE_CALLCHAIN;
	EXPECT_ERRNO(event_open(&e), 0, "user callchains need no privilege");
	e.attr.exclude_callchain_kernel = 0;
	EXPECT_ERRNO(event_open(&e), EACCES, "a kernel callchain needs perf_allow_kernel()");
}

static void request_text_poke(void *unused)
{
	struct event e;

	drop_privilege(0);
	event_init_dummy(&e);
	e.attr.text_poke = 1;
	EXPECT_ERRNO(event_open(&e), EACCES, "text_poke needs perf_allow_kernel()");
}

static void call_at_paranoid_2(void (*request)(void *))
{
	if (sysctl_get("perf_event_paranoid") != 2)
		ASSERT_OK(sysctl_set("perf_event_paranoid", 2));
	child_call(child_start(), request, NULL);
}

/* perf/core: Check kernel access when kernel callchains are requested */
TEST(kernel_frames_need_privilege)
{
	call_at_paranoid_2(request_kernel_callchain);
}

/* perf: Require kernel access for text poke events */
TEST(text_poke_needs_privilege)
{
	call_at_paranoid_2(request_text_poke);
}

/* perf/core: Prevent VMA split of buffer mappings */
TEST(ring_is_not_split)
{
	size_t page = getpagesize();
	struct ring ring;
	struct event e;

	event_init_dummy(&e);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 2 * page);
	EXPECT_ERRNO(munmap((void *)ring.data, page), EINVAL,
		     "munmap() cannot split a ring buffer's VMA");
	EXPECT_ERRNO(mprotect(ring.page, page, PROT_READ), EINVAL,
		     "mprotect() cannot split a ring buffer's VMA");
}

TEST_HARNESS_MAIN
