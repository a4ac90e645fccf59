/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The only file that touches the internals of kselftest_harness.h.
 *
 * That harness declares the fixtures and tests, and our supervisor runs them. The harness's own
 * runner lets SKIP erase a failure, exits with 0 when all tests skip, and has no run for each PMU.
 */
#ifndef LIB_HARNESS_KSELFTEST_H
#define LIB_HARNESS_KSELFTEST_H

#include "kselftest_harness.h"

#include "lib/case/case.h"
#include "lib/check/expect.h"
#include "lib/harness/main.h"
#include "lib/harness/subject.h"

/* With --no-fork, the process of the case has yet to print its result. */
#define _exit(status) case_leave(status)

/* clang-format off */
#undef TEST_F_TIMEOUT
#define TEST_F_TIMEOUT(...) _Static_assert(0, "TEST_F_TIMEOUT is unsupported: use --timeout");
#undef TEST_SIGNAL
#define TEST_SIGNAL(...) _Static_assert(0, "TEST_SIGNAL is unsupported: fork a child");
#undef TEST_F_SIGNAL
#define TEST_F_SIGNAL(...) _Static_assert(0, "TEST_F_SIGNAL is unsupported: fork a child");
#undef FIXTURE_TEARDOWN_PARENT
#define FIXTURE_TEARDOWN_PARENT(...) \
	_Static_assert(0, "FIXTURE_TEARDOWN_PARENT is unsupported: use lib/require/system.h");
#undef XFAIL_ADD
#define XFAIL_ADD(...) _Static_assert(0, "XFAIL_ADD is unsupported: add a known issue")

/* EXPECT_EQ() and the other stock checks end in this. It counts them in the case's record. */
#undef OPTIONAL_HANDLER
#define OPTIONAL_HANDLER(fatal)							\
	for (expect_count_check(_metadata->trigger); _metadata->trigger;	\
	     _metadata->trigger = 0, (void)((fatal) && (case_stop(), 0)))

#define TEST_F_BODY(fixture, test)						\
	static void body_##fixture##_##test(struct __test_metadata *_metadata,	\
					    FIXTURE_DATA(fixture) * self,	\
					    const FIXTURE_VARIANT(fixture) * variant)

/*
 * The harness's own forks a second time, and maps shared memory for each test at start-up. Here
 * the case's process runs the fixture too, and case_stop() in the body continues at the teardown.
 */
#undef TEST_F
#define TEST_F(fixture_name, test)							\
	TEST_F_BODY(fixture_name, test);						\
	static void _try_##fixture_name##_##test(struct __test_metadata *_metadata,	\
						void *self, const void *variant)	\
	{										\
		case_exit.tid = gettid();						\
		if (!setjmp(case_exit.jump)) {						\
			body_##fixture_name##_##test(_metadata, self, variant);		\
			harness_finish_case();						\
		}									\
		case_exit.tid = 0;							\
	}										\
	static void _run_##fixture_name##_##test(struct __test_metadata *_metadata,	\
				struct __fixture_variant_metadata *variant)		\
	{										\
		FIXTURE_DATA(fixture_name) self = {};					\
											\
		case_record->in_setup = true;						\
		fixture_name##_setup(_metadata, &self, variant->data);			\
		if (_metadata->exit_code)						\
			return;								\
		case_record->in_setup = false;						\
		_try_##fixture_name##_##test(_metadata, &self, variant->data);		\
		fixture_name##_teardown(_metadata, &self, variant->data);		\
	}										\
	static void __attribute__((constructor)) _add_##fixture_name##_##test(void)	\
	{										\
		static struct __test_metadata metadata = {				\
			.name = #test,							\
			.fn = _run_##fixture_name##_##test,				\
			.fixture = &_##fixture_name##_fixture_object,			\
		};									\
											\
		(void)fixture_name##_teardown_parent;					\
		__register_test(&metadata);						\
	}										\
	TEST_F_BODY(fixture_name, test)
/* clang-format on */

static inline void harness_call(const struct test_case *test)
{
	struct __test_metadata *metadata = test->harness_test;
	struct __fixture_variant_metadata *variant = test->harness_variant;
	static struct __test_results results;

	variant->data = subject_variant_data(test, variant->data);
	metadata->results = &results;
	metadata->fn(metadata, variant);
	if (metadata->fixture == &_fixture_global)
		harness_finish_case();
	if (metadata->exit_code == KSFT_SKIP && *results.reason)
		case_skip("%s", results.reason);
	if (!case_record->failures)
		_exit(metadata->exit_code);
}

static inline void harness_add_fixture(const char *file, struct __fixture_metadata *fixture)
{
	static struct __fixture_variant_metadata plain = { .name = "" };
	struct __fixture_variant_metadata *variant = fixture->variant ? fixture->variant : &plain;

	for (; variant; variant = variant->next)
		for (struct __test_metadata *test = fixture->tests; test; test = test->next)
			harness_add(file, (struct test_case) { .fixture = fixture->name,
							       .variant = variant->name,
							       .test = test->name,
							       .run = harness_call,
							       .harness_test = test,
							       .harness_variant = variant });
}

/* In a precompiled header gcc drops a constructor's priority, which would reverse the cases. */
#undef TEST_HARNESS_MAIN
#define TEST_HARNESS_MAIN                                                           \
	static void __attribute__((constructor(101))) harness_set_order(void)       \
	{                                                                           \
		__constructor_order_first();                                        \
	}                                                                           \
	int main(int argc, char **argv)                                             \
	{                                                                           \
		die_status = KSFT_FAIL;                                             \
		(void)test_harness_run;                                             \
		for (struct __fixture_metadata *f = __fixture_list; f; f = f->next) \
			harness_add_fixture(__FILE__, f);                           \
		return harness_main(argc, argv);                                    \
	}

#endif
