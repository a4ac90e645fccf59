// SPDX-License-Identifier: GPL-2.0
/* At a function's first instruction, its caller's address is on the stack but in no frame yet. */
#include "lib/source/trace.h"
#include "lib/test.h"

#ifdef __x86_64__
/* Both return their return address. */
unsigned long starts_with_push(void), starts_with_endbr(void);

asm(".pushsection .text\n"
    "starts_with_endbr: .byte 0xf3, 0x0f, 0x1e, 0xfa\n"
    "    mov (%rsp), %rax; ret\n"
    "starts_with_push: push %rbp\n"
    "    mov 8(%rsp), %rax; pop %rbp; ret\n"
    ".popsection");
#else
static unsigned long starts_with_push(void)
{
	return 0;
}
#define starts_with_endbr starts_with_push
#endif

/* perf,x86: avoid missing caller address in stack traces captured in uprobe */
TEST(uprobe_at_the_entry_has_the_caller)
{
	unsigned long (*const functions[])(void) = { starts_with_push, starts_with_endbr };

	if (!starts_with_push())
		case_skip("needs a 64-bit x86 program");
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		struct record record;
		const struct record_words *chain = &record.sample.callchain;
		struct ring ring;
		struct event e;
		u64 caller;

		event_init_sampler(&e, &source_uprobe, PERF_SAMPLE_CALLCHAIN);
		e.attr.sample_period = 1;
		e.attr.probe_offset = file_offset_of(functions[i]);
		e.attr.disabled = 0;
		ASSERT_OK(event_open(&e));
		ring_attach(&ring, &e, RING_BYTES);
		caller = functions[i]();
		ASSERT_RECORD(&ring, &record, SAMPLE, "the uprobe generates a sample");
		/* After PERF_CONTEXT_USER and the function itself. */
		EXPECT_VALUE(chain->count > 2 ? chain->words[2] : 0, caller,
			     "a callchain at a function's entry has its caller");
	}
}

TEST_HARNESS_MAIN
