// SPDX-License-Identifier: GPL-2.0
/*
 * The syscalls: tracepoints share one probe for all entries and one for all exits, which pick the
 * event by the call's number and build its record themselves.
 */
#include <sys/syscall.h>

#include "lib/fixture/bpf.h"
#include "lib/test.h"
#include "tests/common/raw.h"

#define ENTER "syscalls/sys_enter_splice"
#define EXIT "syscalls/sys_exit_splice"
#define ARGUMENTS 6

/* Each has a high and a low part. The flags or the descriptors make the call fail. */
static long argument(int i)
{
	return -1 - (LONG_MAX / 16 + 1) * i - i;
}

/* Returns the negative errno. */
static long call_splice(void)
{
	EXPECT_THAT(syscall(SYS_splice, argument(0), argument(1), argument(2), argument(3),
			    argument(4), argument(5)) < 0,
		    "a call with bad arguments fails");
	return -errno;
}

FIXTURE(call) {};

FIXTURE_SETUP(call)
{
	source_need_time_to_close(&source_tracepoint);
	if (sizeof(long) < sizeof(u64))
		case_skip("needs a 64-bit build: syscall tracepoints leave out compat tasks");
}

FIXTURE_TEARDOWN(call)
{
}

static void open_tracepoint(struct event *e, const char *name)
{
	event_init_sampler(e, &source_tracepoint, PERF_SAMPLE_RAW);
	e->attr.config = tracepoint_id(name);
	e->attr.sample_period = 1;
	e->attr.disabled = 0;
	/* These tracepoints have the registers of user space. */
	e->attr.exclude_kernel = 1;
	ASSERT_OK(event_open(e));
}

static void expect_call(struct ring *ring, struct record *record, const char *name)
{
	ASSERT_RECORD(ring, record, SAMPLE, "a system call has a sample at its entry and its exit");
	EXPECT_VALUE(raw_number(record, tracepoint_field(name, " common_type;"), sizeof(short)) &
			     UINT16_MAX,
		     tracepoint_id(name), "common_type is the tracepoint id");
	EXPECT_VALUE(raw_number(record, tracepoint_field(name, " __syscall_nr;"), sizeof(int)),
		     SYS_splice, "the raw data has the call's number");
	EXPECT_VALUE(record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK, PERF_RECORD_MISC_USER,
		     "a system call is sampled in user space");
}

TEST_F(call, has_its_arguments_and_result)
{
	size_t arguments, result;
	struct event enter, exit;
	struct record record;
	struct ring ring;
	long returned;

	open_tracepoint(&enter, ENTER);
	open_tracepoint(&exit, EXIT);
	ring_attach(&ring, &enter, 1);
	ASSERT_OK(event_ioctl(&exit, PERF_EVENT_IOC_SET_OUTPUT, enter.fd));
	arguments = tracepoint_field(ENTER, " fd_in;");
	result = tracepoint_field(EXIT, " ret;");
	returned = call_splice();

	expect_call(&ring, &record, ENTER);
	for (int i = 0; i < ARGUMENTS; i++)
		EXPECT_VALUE(raw_number(&record, arguments + i * sizeof(long), sizeof(long)),
			     argument(i), "the entry has argument %d", i);
	expect_call(&ring, &record, EXIT);
	EXPECT_VALUE(raw_number(&record, result, sizeof(long)), returned,
		     "the exit has the result");
	expect_raw_padding(&record, result + sizeof(long));
	ASSERT_RECORD(&ring, NULL, NONE, "other system calls have no sample");
}

static void expect_calls(struct event *e, u64 count, const char *rule)
{
	ASSERT_OK(event_read(e));
	EXPECT_RESULT(e, value, count, "%s", rule);
}

TEST_F(call, is_counted_while_others_come_and_go)
{
	static const char *const names[] = { ENTER, EXIT, "syscalls/sys_enter_getppid",
					     "syscalls/sys_exit_getppid" };
	struct event events[ARRAY_SIZE(names)];

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		open_tracepoint(&events[i], names[i]);
	call_splice();
	for (int i = 0; i < 2; i++)
		syscall(SYS_getppid);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		expect_calls(&events[i], 1 + i / 2, "an event counts its own system call once");

	for (int i = 0; i < 2; i++) {
		event_close(&events[2 + i]);
		syscall(SYS_getppid);
		call_splice();
		for (int kept = 0; kept < 2; kept++)
			expect_calls(&events[kept], 2 + i,
				     "closing another call's event leaves this one's");
	}
}

/* The number indexes a bitmap and a table, so a kernel that does not check it can crash. */
TEST_F(call, with_an_invalid_number_is_not_counted)
{
	static const int numbers[] = { -1, -2, INT_MIN / 4, SYS_splice + (1 << 16), INT_MAX / 4 };
	struct event enter, exit;

	REQUIRE(intrusive);
	open_tracepoint(&enter, ENTER);
	open_tracepoint(&exit, EXIT);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		syscall(numbers[i]);
	call_splice();
	expect_calls(&enter, 1, "an invalid number is no system call's");
	expect_calls(&exit, 1, "an invalid number is no system call's");
}

/* Its context is a second copy of the record, which must have the layout of the format file too. */
static void expect_program(const char *name, const char *field, long value)
{
	size_t offset = tracepoint_field(name, field);
	const struct bpf_insn copy[] = {
		LOAD(BPF_REG_0, R_CONTEXT, offset),
		STORE_SHARED(result, BPF_REG_0),
		INSN(BPF_LDX | BPF_MEM | BPF_W, BPF_REG_0, R_CONTEXT,
		     tracepoint_field(name, " __syscall_nr;"), 0),
		STORE_SHARED(words, BPF_REG_0),
	};
	const struct bpf_insn beyond[] = { LOAD(BPF_REG_0, R_CONTEXT, offset + sizeof(long)) };
	struct bpf_program program;
	struct event e;

	open_tracepoint(&e, name);
	bpf_load(&program, BPF_PROG_TYPE_TRACEPOINT, BODY(beyond));
	EXPECT_ERRNO(bpf_attach(&program, &e), EACCES, "a program cannot read beyond the fields");
	bpf_load(&program, BPF_PROG_TYPE_TRACEPOINT, BODY(copy));
	ASSERT_OK(bpf_attach(&program, &e));

	call_splice();
	EXPECT_VALUE(program.shared->result, value, "the context has the last field of %s", name);
	EXPECT_VALUE(program.shared->words[0], SYS_splice, "the context has the call's number");
	program.shared->verdict = 0;
	call_splice();
	EXPECT_VALUE(program.shared->runs, 2, "a program runs at each hit");
	expect_calls(&e, 1, "a hit counts only if the program returns 1");
}

TEST_F(call, runs_a_program_at_its_entry)
{
	source_use(&source_tracepoint);
	expect_program(ENTER, " flags;", argument(ARGUMENTS - 1));
}

TEST_F(call, runs_a_program_at_its_exit)
{
	source_use(&source_tracepoint);
	expect_program(EXIT, " ret;", call_splice());
}

TEST_HARNESS_MAIN
