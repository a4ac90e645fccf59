// SPDX-License-Identifier: GPL-2.0
/* PERF_EVENT_IOC_SET_FILTER selects which tracepoint hits count, in inherited events too. */
#include <sys/syscall.h>

#include "lib/require/privilege.h"
#include "lib/source/trace.h"
#include "lib/test.h"
#include "tests/common/overflow.h"

static int set_filter(struct event *e, const char *filter)
{
	return event_ioctl(e, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter);
}

static void emit_twenty(void *unused)
{
	emit_comms(0, 20);
}

TEST(selects_hits)
{
	static const struct {
		const char *filter;
		unsigned int hits;
	} filters[] = {
		{ "newcomm == \"0000007\"", 1 },
		{ "newcomm ~ \"000001*\"", 10 },
		{ "newcomm != \"0000007\" && newcomm != \"0000008\"", 18 },
		{ "common_pid == 0", 0 },
	};
	struct event events[ARRAY_SIZE(filters)];

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		event_init_source(&events[i], &source_tracepoint);
		events[i].attr.inherit = 1;
		ASSERT_OK(event_open(&events[i]));
		EXPECT_ERRNO(set_filter(&events[i], "no_such_field == 1"), EINVAL,
			     "SET_FILTER rejects an unknown field");
		EXPECT_ERRNO(set_filter(&events[i], NULL), EFAULT,
			     "SET_FILTER rejects a NULL pointer");
		ASSERT_OK(set_filter(&events[i], filters[i].filter));
		EXPECT_ERRNO(set_filter(&events[i], "common_pid != 0"), EEXIST,
			     "SET_FILTER rejects a second filter");
		ASSERT_OK(event_enable(&events[i]));
	}
	prevent_context_swap();
	emit_twenty(NULL);
	child_call(child_start(), emit_twenty, NULL);
	read_each(events, ARRAY_SIZE(events));
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		EXPECT_RESULT(&events[i], value, 2 * filters[i].hits,
			      "only hits that match %s are counted", filters[i].filter);
}

TEST(compares_numbers_and_user_strings)
{
	static const struct {
		const char *filter;
		unsigned int hits;
		const char *tracepoint;
	} filters[] = {
		{ "mode < 3", 3 },
		{ "mode <= 3", 4 },
		{ "mode > 5", 2 },
		{ "mode >= 5", 3 },
		{ "mode & 0x6", 6 },
		{ "!(mode == 1 || mode == 2)", 6 },
		{ "mode == 0 || mode > 3 && mode < 6", 3 },
		{ "filename.ustring == \"/none/3\"", 1 },
		{ "filename.ustring ~ \"*/[2-6]\" && mode != 4", 4 },
		{ "filename.ustring ~ \"/no*\"", 8 },
		{ "filename.ustring ~ \"no*\"", 0 },
		{ "filename.ustring ~ \"*e/3\"", 1 },
		{ "filename.ustring ~ \"*one\"", 0 },
		{ "filename.ustring ~ \"*one*\"", 8 },
		{ "filename.ustring ~ \"*o*/3\"", 1 },
		{ "filename.ustring ~ \"*n?/?\"", 8 },
		{ "ret == -2", 8, "syscalls/sys_exit_faccessat" },
		{ "ret < 0 && ret > -3", 8, "syscalls/sys_exit_faccessat" },
		{ "ret < -2", 0, "syscalls/sys_exit_faccessat" },
	};
	struct event events[ARRAY_SIZE(filters)];
	char path[] = "/none/0";

	source_need_time_to_close(&source_tracepoint);
	if (is_compat_task())
		case_skip("needs a 64-bit build: syscall tracepoints leave out compat tasks");
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		event_init_source(&events[i], &source_tracepoint);
		events[i].attr.config =
			tracepoint_id(filters[i].tracepoint ?: "syscalls/sys_enter_faccessat");
		ASSERT_OK(event_open(&events[i]));
		ASSERT_OK(set_filter(&events[i], filters[i].filter));
	}
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		ASSERT_OK(event_enable(&events[i]));
	for (long mode = 0; mode < 8; mode++, path[strlen(path) - 1]++)
		syscall(SYS_faccessat, -1L, path, mode);
	read_each(events, ARRAY_SIZE(events));
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		EXPECT_RESULT(&events[i], value, filters[i].hits,
			      "only hits that match %s are counted", filters[i].filter);
}

TEST(has_no_programs_at_first)
{
	union {
		struct perf_event_query_bpf head;
		char buffer[sizeof(struct perf_event_query_bpf) + 2 * sizeof(__u32)];
	} query = { { .ids_len = 2, .prog_cnt = 99 } };
	struct event e;
	int queried;

	event_init_source(&e, &source_tracepoint);
	ASSERT_OK(event_open(&e));
	queried = event_ioctl(&e, PERF_EVENT_IOC_QUERY_BPF, (uintptr_t)&query);
	if (queried &&
	    (errno == EOPNOTSUPP || (errno == EPERM && !perf_is_permitted(NEEDS_PERFMON))))
		case_skip("needs CONFIG_BPF_EVENTS and CAP_PERFMON");
	ASSERT_OK(queried);
	EXPECT_VALUE(query.head.prog_cnt, 0, "a new event has no BPF program");
}

OVERFLOW_FIXTURE(probe, PROBE_SOURCES);

/* These have PMUs of their own, and attr.config is no tracepoint id. */
TEST_F(probe, takes_a_filter)
{
	const struct source *source = variant->source;
	int other = target_other_cpu();
	char filter[32];
	struct event e;

	REQUIRE(kernel_counting);
	event_init_source(&e, source);
	ASSERT_OK(event_open(&e));
	snprintf(filter, sizeof(filter), "CPU == %d", other);
	ASSERT_OK(set_filter(&e, filter));
	ASSERT_OK(event_enable(&e));
	source_work(source, 1);
	move_to_cpu(0, other);
	source_work(source, 2);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 2 * source->per_unit,
		      "only hits that match the filter are counted");
}

TEST_HARNESS_MAIN
