// SPDX-License-Identifier: GPL-2.0
/* At a function's first instruction, its caller's address is on the stack but in no frame yet. */
#include "lib/source/trace.h"
#include "lib/test.h"

#ifdef __x86_64__
/* The kernel knows an entry by its PUSH, or with CONFIG_X86_KERNEL_IBT also by ENDBR64. */
unsigned long get_return_address(void);

asm(".pushsection .text\n"
    "get_return_address: push %rbp\n"
    "    mov 8(%rsp), %rax; pop %rbp; ret\n"
    ".popsection");
#else
static unsigned long get_return_address(void)
{
	return 0;
}
#endif

/* perf,x86: avoid missing caller address in stack traces captured in uprobe */
TEST(callchain_has_the_caller)
{
	struct record record;
	const struct record_words *chain = &record.sample.callchain;
	struct ring ring;
	struct event e;
	u64 caller;

	if (!get_return_address())
		case_skip("needs a 64-bit x86 program");
	event_init_sampler(&e, &source_uprobe, PERF_SAMPLE_CALLCHAIN);
	e.attr.sample_period = 1;
	e.attr.probe_offset = file_offset_of(get_return_address);
	e.attr.disabled = 0;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	caller = get_return_address();
	ASSERT_RECORD(&ring, &record, SAMPLE, "the uprobe generates a sample");
	/* After PERF_CONTEXT_USER and the function itself. */
	EXPECT_VALUE(chain->count > 2 ? chain->words[2] : 0, caller,
		     "a callchain at a function's entry has its caller");
}

TEST_HARNESS_MAIN
