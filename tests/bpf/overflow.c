// SPDX-License-Identifier: GPL-2.0
/* A sampling event runs its BPF_PROG_TYPE_PERF_EVENT at each overflow, and obeys the verdict. */
#include "lib/fixture/bpf.h"
#include "lib/fixture/signals.h"
#include "lib/test.h"

#define PERIODS 4
#define COOKIE 0xc00c1e0012345678ULL

/* Reads the overflowing event, and the cookie. */
static const struct bpf_insn observe[] = {
	MOVE(BPF_REG_1, R_CONTEXT),
	POINT_TO_SHARED(BPF_REG_2, value),
	SET(BPF_REG_3, sizeof(struct bpf_perf_event_value)),
	CALL(perf_prog_read_value),
	STORE_SHARED(result, BPF_REG_0),
	MOVE(BPF_REG_1, R_CONTEXT),
	CALL(get_attach_cookie),
	STORE_SHARED(words, BPF_REG_0),
};

FIXTURE(program)
{
	struct bpf_program program;
	struct event e;
	struct ring ring;
};

FIXTURE_SOURCES(program, KNOWN_SOURCES);

FIXTURE_SETUP(program)
{
	source_need_every_overflow(variant->source);
	event_init_sampler(&self->e, variant->source, 0);
	bpf_load(&self->program, BPF_PROG_TYPE_PERF_EVENT, BODY(observe));
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
}

FIXTURE_TEARDOWN(program)
{
}

/* Returns how much @e has counted. */
static u64 work_some_periods(struct event *e)
{
	u64 before = read_mark(e).value;

	ASSERT_OK(event_set_period(e, e->attr.sample_period));
	ASSERT_OK(event_enable(e));
	work_until(e, before + e->attr.sample_period * (4 * PERIODS + 3) / 4);
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
	return e->result.value - before;
}

TEST_F(program, runs_at_each_overflow)
{
	struct bpf_shared *shared = self->program.shared;
	struct event *e = &self->e;
	int link = ASSERT_OK(bpf_link(&self->program, e, COOKIE));

	for (shared->verdict = 0; shared->verdict <= 1; shared->verdict++) {
		struct event_result before = e->result;
		u64 count;

		shared->runs = 0;
		count = work_some_periods(e);
		EXPECT_NOISY(e, shared->runs, overflow_bound(e, count, e->attr.sample_period),
			     "the program runs once per sample_period");
		EXPECT_VALUE(count_records(&self->ring, PERF_RECORD_SAMPLE),
			     shared->verdict * shared->runs,
			     "the program's return value keeps or drops each sample");
		EXPECT_VALUE(shared->words[0], COOKIE, "the program gets its link's cookie");
		EXPECT_VALUE(shared->result, 0, "bpf_perf_prog_read_value() succeeds");
		EXPECT_VALUE(shared->value.counter,
			     between(before.value + e->attr.sample_period / 2, e->result.value),
			     "bpf_perf_prog_read_value() has the count at the overflow");
		EXPECT_VALUE(shared->value.enabled, between(before.enabled + 1, e->result.enabled),
			     "bpf_perf_prog_read_value() has time_enabled at the overflow");
		EXPECT_VALUE(shared->value.running, between(before.running + 1, e->result.running),
			     "bpf_perf_prog_read_value() has time_running at the overflow");
	}

	close(link);
	shared->runs = shared->verdict = 0;
	ASSERT_OK(event_enable(e));
	EXPECT_THAT(work_until_record(e, &self->ring), "without its link an event samples again");
	EXPECT_VALUE(shared->runs, 0, "closing a link detaches its program");
}

static void open_faults(struct event *e, struct bpf_program *program, bool inherit)
{
	event_init_sampler(e, &source_page_faults, 0);
	e->attr.sample_period = source_page_faults.per_unit;
	e->attr.inherit = inherit;
	bpf_load(program, BPF_PROG_TYPE_PERF_EVENT, BODY(observe));
	ASSERT_OK(event_open(e));
}

TEST(is_inherited)
{
	struct bpf_program program;
	struct child *child;
	struct event e;

	open_faults(&e, &program, true);
	ASSERT_OK(bpf_attach(&program, &e));
	prevent_context_swap();
	child = child_start();
	ASSERT_OK(event_enable(&e));
	child_work(child, &source_page_faults, PERIODS);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_VALUE(program.shared->runs, between(PERIODS, e.result.value / e.attr.sample_period),
		     "an inherited event runs its parent's program");
	EXPECT_VALUE(-program.shared->result, EOPNOTSUPP,
		     "bpf_perf_prog_read_value() cannot read an inherited event");
}

TEST(link_holds_the_event)
{
	struct bpf_program program, other;
	struct event e;
	int link;

	open_faults(&e, &program, false);
	bpf_load(&other, BPF_PROG_TYPE_PERF_EVENT, NO_BODY);
	link = ASSERT_OK(bpf_link(&program, &e, COOKIE));
	EXPECT_ERRNO(bpf_link(&other, &e, 0), EEXIST, "an event has one program");
	EXPECT_ERRNO(bpf_attach(&other, &e), EEXIST, "an event has one program");
	ASSERT_OK(event_enable(&e));
	close(e.fd);
	close(program.fd);
	work_exact_faults(PERIODS * e.attr.sample_period);
	EXPECT_VALUE(program.shared->runs, PERIODS, "a link keeps its event and its program alive");
	close(link);
	work_exact_faults(PERIODS * e.attr.sample_period);
	EXPECT_VALUE(program.shared->runs, PERIODS, "closing a link detaches its program");
}

TEST(dropped_sample_sends_no_signal)
{
	struct bpf_program program;
	siginfo_t info;
	struct event e;

	open_faults(&e, &program, false);
	ASSERT_OK(bpf_attach(&program, &e));
	event_send_signals(&e, gettid());
	ASSERT_OK(event_enable(&e));
	program.shared->verdict = 0;
	source_work(&source_page_faults, PERIODS);
	program.shared->verdict = 1;
	work_exact_faults(e.attr.sample_period);
	ASSERT_OK(event_disable(&e));
	EXPECT_THAT(await_signal(EVENT_SIGNAL, &info), "a sample that is kept sends its signal");
	EXPECT_THAT(!take_signal(EVENT_SIGNAL, &info), "a sample that is dropped sends no signal");
}

TEST(cookie_goes_with_its_link)
{
	struct bpf_program program;
	struct event e;

	open_faults(&e, &program, false);
	close(ASSERT_OK(bpf_link(&program, &e, COOKIE)));
	ASSERT_OK(bpf_attach(&program, &e));
	program.shared->words[0] = 1;
	ASSERT_OK(event_enable(&e));
	source_work(&source_page_faults, 1);
	EXPECT_VALUE(program.shared->words[0], 0, "PERF_EVENT_IOC_SET_BPF gives a cookie of 0");
}

TEST_HARNESS_MAIN
