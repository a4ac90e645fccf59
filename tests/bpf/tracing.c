// SPDX-License-Identifier: GPL-2.0
/* A program on a tracepoint, uprobe or kprobe runs at each hit, and decides whether that counts. */
#include "lib/fixture/bpf.h"
#include "lib/source/trace.h"
#include "lib/test.h"
#include "tests/common/overflow.h"

#define RENAME "task/task_rename"
#define COOKIE 0xc00c1e0012345678ULL

static const struct bpf_insn note_cookie[] = {
	MOVE(BPF_REG_1, R_CONTEXT),
	CALL(get_attach_cookie),
	STORE_SHARED(result, BPF_REG_0),
};

static enum bpf_prog_type type_for(const struct source *source)
{
	return source == &source_tracepoint ? BPF_PROG_TYPE_TRACEPOINT : BPF_PROG_TYPE_KPROBE;
}

static void expect_hits(struct event *e, struct bpf_program *program, bool runs, bool counts,
			const char *rule)
{
	const struct source *source = source_of(e);
	struct event_result mark = read_mark(e);

	program->shared->runs = 0;
	source_work(source, 1);
	ASSERT_OK(event_read(e));
	EXPECT_VALUE(program->shared->runs, runs * source->per_unit, "%s", rule);
	EXPECT_VALUE(e->result.value - mark.value, counts * source->per_unit, "%s", rule);
}

SOURCE_FIXTURE(program, TRACE_SOURCES);

/* All with one event, as a close is slow. */
TEST_F(program, runs_at_each_hit)
{
	struct bpf_program program, wrong;
	struct event e;
	int link;

	event_init_source(&e, variant->source);
	e.attr.disabled = 0;
	/* An overflow must not run the program again. */
	e.attr.sample_period = 1;
	bpf_load(&program, type_for(variant->source), BODY(note_cookie));
	bpf_load(&wrong, BPF_PROG_TYPE_PERF_EVENT, NO_BODY);
	ASSERT_OK(event_open(&e));
	EXPECT_ERRNO(bpf_attach(&wrong, &e), EINVAL, "the program's type must suit the event");

	link = ASSERT_OK(bpf_link(&program, &e, COOKIE));
	EXPECT_ERRNO(bpf_attach(&program, &e), EEXIST, "an event has one program");
	expect_hits(&e, &program, true, true, "a hit counts if the program returns 1");
	EXPECT_VALUE(program.shared->result, COOKIE, "the program gets its link's cookie");
	program.shared->verdict = 0;
	expect_hits(&e, &program, true, false, "a hit does not count if the program returns 0");
	close(link);
	expect_hits(&e, &program, false, true, "closing a link detaches its program");

	ASSERT_OK(bpf_attach(&program, &e));
	expect_hits(&e, &program, true, false, "PERF_EVENT_IOC_SET_BPF attaches a program");
	EXPECT_VALUE(program.shared->result, 0, "PERF_EVENT_IOC_SET_BPF gives a cookie of 0");
	event_close(&e);
	program.shared->runs = 0;
	source_work(variant->source, 1);
	EXPECT_VALUE(program.shared->runs, 0, "closing an event detaches its program");
}

/* Copies the first 4 bytes at @offset of the tracepoint's record. */
static void load_field_reader(struct bpf_program *program, size_t offset)
{
	const struct bpf_insn copy[] = {
		INSN(BPF_LDX | BPF_MEM | BPF_W, BPF_REG_0, R_CONTEXT, offset, 0),
		INSN(BPF_STX | BPF_MEM | BPF_W, R_SHARED, BPF_REG_0,
		     offsetof(struct bpf_shared, words), 0),
	};

	bpf_load(program, BPF_PROG_TYPE_TRACEPOINT, BODY(copy));
}

TEST(reads_the_tracepoints_fields)
{
	struct bpf_program program;
	struct event e;

	source_need_time_to_close(&source_tracepoint);
	event_init_source(&e, &source_tracepoint);
	ASSERT_OK(event_open(&e));
	load_field_reader(&program, 256);
	EXPECT_ERRNO(bpf_attach(&program, &e), EACCES, "a program cannot read beyond the fields");
	load_field_reader(&program, tracepoint_field(RENAME, " newcomm[") + 4);
	ASSERT_OK(bpf_attach(&program, &e));
	emit_comm(1234567);
	EXPECT_VALUE((char *)program.shared->words, "567",
		     "the context has the fields, even while the event is disabled");
}

/* BPF_TRACE_MAX_PROGS */
#define MAX_PROGRAMS 64

union query {
	struct perf_event_query_bpf head;
	char buffer[sizeof(struct perf_event_query_bpf) + (MAX_PROGRAMS + 1) * sizeof(__u32)];
};

static int query_programs(struct event *e, union query *query, unsigned int ids_len)
{
	memset(query, 0, sizeof(*query));
	query->head.ids_len = ids_len;
	return event_ioctl(e, PERF_EVENT_IOC_QUERY_BPF, (uintptr_t)query);
}

/* From 1, or 0 if it is not listed. Other users may have programs on the tracepoint too. */
static unsigned int position_of(struct event *e, const struct bpf_program *program)
{
	union query query;

	ASSERT_OK(query_programs(e, &query, MAX_PROGRAMS));
	for (unsigned int i = 0; i < query.head.prog_cnt; i++)
		if (query.head.ids[i] == bpf_describe(program).id)
			return i + 1;
	return 0;
}

TEST(tracepoint_takes_64_programs)
{
	struct bpf_program program;
	struct event e, bare;
	union query query;

	source_need_time_to_close(&source_tracepoint);
	/* Nobody else could attach meanwhile. */
	REQUIRE(intrusive);
	event_init_source(&e, &source_tracepoint);
	bare = e;
	bpf_load(&program, BPF_PROG_TYPE_TRACEPOINT, NO_BODY);
	ASSERT_OK(event_open(&e));
	ASSERT_OK(query_programs(&e, &query, 0));
	for (unsigned int count = query.head.prog_cnt; count < MAX_PROGRAMS; count++) {
		ASSERT_OK(bpf_attach(&program, &e));
		ASSERT_OK(event_open(&e));
		EXPECT_ERRNO(bpf_attach(&program, &e), count + 1 < MAX_PROGRAMS ? EEXIST : E2BIG,
			     "a tracepoint takes each program once");
		bpf_load(&program, BPF_PROG_TYPE_TRACEPOINT, NO_BODY);
	}
	EXPECT_ERRNO(bpf_attach(&program, &e), E2BIG, "a tracepoint takes no 65th program");
	EXPECT_ERRNO(query_programs(&e, &query, MAX_PROGRAMS + 1), E2BIG,
		     "ids_len is at most the number of programs that fit");

	ASSERT_OK(event_open(&bare));
	event_close(&bare);
	ASSERT_OK(query_programs(&e, &query, 0));
	EXPECT_VALUE(query.head.prog_cnt, MAX_PROGRAMS,
		     "closing an event without a program detaches none");
}

TEST(tracepoint_lists_its_programs)
{
	struct bpf_program programs[2];
	struct event events[2], dummy;
	unsigned int last;
	union query query;

	source_need_time_to_close(&source_tracepoint);
	for (int i = 0; i < 2; i++) {
		event_init_source(&events[i], &source_tracepoint);
		events[i].attr.disabled = 0;
		bpf_load(&programs[i], BPF_PROG_TYPE_TRACEPOINT, BODY(note_cookie));
		ASSERT_OK(event_open(&events[i]));
	}
	ASSERT_OK(bpf_attach(&programs[0], &events[0]));
	ASSERT_OK(bpf_link(&programs[1], &events[1], COOKIE));
	last = position_of(events, &programs[1]);
	EXPECT_VALUE(position_of(events, &programs[0]), between(1, last - 1),
		     "QUERY_BPF lists the programs of all events, in the order of attachment");
	EXPECT_ERRNO(query_programs(events, &query, 0), 0, "ids_len 0 asks for the number alone");
	EXPECT_VALUE(query.head.prog_cnt, last, "prog_cnt is the number of programs");
	EXPECT_ERRNO(query_programs(events, &query, 1), ENOSPC, "ids_len must cover the programs");
	EXPECT_VALUE(query.head.prog_cnt, last, "prog_cnt is the number of programs");
	EXPECT_VALUE(query.head.ids[1], 0, "QUERY_BPF writes no more than ids_len");

	programs[1].shared->verdict = 0;
	expect_hits(events, &programs[0], true, false,
		    "any of a tracepoint's programs drops a hit");
	EXPECT_VALUE(programs[0].shared->result, 0, "each program has its own cookie");
	EXPECT_VALUE(programs[1].shared->result, COOKIE, "each program has its own cookie");
	event_close(&events[0]);
	EXPECT_VALUE(position_of(&events[1], &programs[0]), 0, "a detached program is not listed");
	EXPECT_VALUE(position_of(&events[1], &programs[1]), last - 1, "the others remain listed");

	event_init_dummy(&dummy);
	ASSERT_OK(event_open(&dummy));
	EXPECT_ERRNO(query_programs(&dummy, &query, 1), EINVAL, "QUERY_BPF needs a tracepoint");
}

OVERFLOW_FIXTURE(returning, PROBE_SOURCES);

/* A return probe has its own handler, and takes a trap at the entry too. */
TEST_F(returning, probe_runs_it_once)
{
	struct bpf_program program;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.config = PROBE_RETURN;
	e.attr.disabled = 0;
	bpf_load(&program, BPF_PROG_TYPE_KPROBE, BODY(note_cookie));
	ASSERT_OK(event_open(&e));
	ASSERT_OK(bpf_link(&program, &e, COOKIE));
	expect_hits(&e, &program, true, true, "a return counts if the program returns 1");
	EXPECT_VALUE(program.shared->result, COOKIE, "the program gets its link's cookie");
	program.shared->verdict = 0;
	expect_hits(&e, &program, true, false, "a return does not count if the program returns 0");
}

TEST_HARNESS_MAIN
