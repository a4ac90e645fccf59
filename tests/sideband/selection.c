// SPDX-License-Identifier: GPL-2.0
/*
 * An event receives only the side-band record types that its attr requests, and only while it is
 * enabled. With sample_id_all, each record ends with a sample_id.
 */
#include <sched.h>
#include <sys/mman.h>

#include "lib/test.h"

#define TYPE_BIT(type) (1U << PERF_RECORD_##type)
#define TASKS (TYPE_BIT(FORK) | TYPE_BIT(EXIT))
/* Pseudo type: PERF_RECORD_MMAP with PERF_RECORD_MISC_MMAP_DATA. */
#define DATA (1U << 31)

static const struct request {
	const char *name;
	struct perf_event_attr attr;
	unsigned int types;
} requests[] = {
	{ "nothing" },
	{ "comm", { .comm = 1 }, TYPE_BIT(COMM) | TASKS },
	{ "task", { .task = 1 }, TASKS },
	{ "mmap", { .mmap = 1 }, TYPE_BIT(MMAP) | TASKS },
	{ "mmap and mmap2", { .mmap = 1, .mmap2 = 1 }, TYPE_BIT(MMAP2) | TASKS },
	{ "mmap_data", { .mmap_data = 1 }, DATA | TASKS },
	{ "mmap and mmap_data", { .mmap = 1, .mmap_data = 1 }, TYPE_BIT(MMAP) | DATA | TASKS },
	{ "context_switch", { .context_switch = 1 }, TYPE_BIT(SWITCH) },
	{ "ksymbol and bpf_event", { .ksymbol = 1, .bpf_event = 1 } },
};

struct listener {
	struct event e;
	struct ring ring;
};

static void listen_to(struct listener *listener, const struct request *request, u64 fields,
		      pid_t pid)
{
	struct event *e = &listener->e;

	event_init_dummy_with(e, &request->attr);
	e->attr.inherit = !pid;
	e->attr.sample_id_all = !!fields;
	e->attr.sample_type = fields | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR;
	event_use_clock(e, CLOCK_MONOTONIC_RAW);
	ASSERT_OK(event_open_with_options(e, pid, sched_getcpu(), -1));
	ring_attach(&listener->ring, e, RING_BYTES / 2);
}

static void close_listener(struct listener *listener)
{
	ring_unmap(&listener->ring);
	event_close(&listener->e);
}

/* Returns the tid of the thread that it created. */
static pid_t generate_all_records(void)
{
	struct child *child = child_start_thread();
	pid_t tid = child->pid;

	child_finish(child);
	emit_comm(1);
	for (int prot = PROT_READ; prot <= (PROT_READ | PROT_EXEC); prot += PROT_EXEC)
		ASSERT_OK(mmap(NULL, getpagesize(), prot, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	leave_cpu();
	return tid;
}

static unsigned int types_in(struct ring *ring)
{
	/* Under strace a system call for each record would write more records. */
	unsigned int types = 0, pid = getpid();
	struct record record;

	while (next_record(ring, &record)) {
		unsigned int type = record.header.type;

		/* A CPU-wide event also sees unrelated tasks. */
		if (ring->event->pid == -1 && record.origin.pid != pid)
			continue;
		if (type == PERF_RECORD_MMAP && record.header.misc & PERF_RECORD_MISC_MMAP_DATA)
			types |= DATA;
		else
			types |=
				type == PERF_RECORD_SWITCH_CPU_WIDE ? TYPE_BIT(SWITCH) : 1U << type;
	}
	return types;
}

static void expect_types(struct listener *listener, const struct request *request,
			 unsigned int types, const char *when)
{
	struct ring *ring = &listener->ring;
	/* Other tasks may have filled the ring buffer. PERF_RECORD_LOST comes a round later. */
	bool may_have_lost =
		ring_head(ring) - ring->position > ring->size / 2 && listener->e.pid == -1;
	unsigned int seen = types_in(ring) & ~(listener->e.pid == -1 ? TYPE_BIT(LOST) : 0);

	EXPECT_THAT(may_have_lost ? !(seen & ~types) : seen == types,
		    "%s, %s, receives record types %#x (got %#x)", request->name, when, types,
		    seen);
}

/* Closing an identical event must leave nr_comm_events, nr_mmap_events etc. above zero. */
static void try_each_alone(pid_t pid)
{
	target_enter(false);
	for (const struct request *request = requests; request < requests + ARRAY_SIZE(requests);
	     request++) {
		struct listener duplicate, listener;

		listen_to(&duplicate, request, pid ? PERF_SAMPLE_TID : 0, pid);
		listen_to(&listener, request, PERF_SAMPLE_TID, pid);
		generate_all_records();
		expect_types(&duplicate, request, request->types, "as the first of two events");
		close_listener(&duplicate);
		expect_types(&listener, request, request->types, "as the second of two events");
		generate_all_records();
		ASSERT_OK(event_disable(&listener.e));
		expect_types(&listener, request, request->types, "alone");
		generate_all_records();
		expect_types(&listener, request, 0, "disabled");
		close_listener(&listener);
	}
}

TEST(for_a_task)
{
	try_each_alone(0);
}

TEST(for_a_cpu)
{
	REQUIRE(cpu_wide);
	try_each_alone(-1);
}

static void listen_all_at_once(int cpu, int other_cpu)
{
	struct listener listeners[ARRAY_SIZE(requests)];
	size_t count = ARRAY_SIZE(requests);

	move_to_cpu(0, cpu);
	for (size_t i = 0; i < count; i++)
		listen_to(&listeners[i], &requests[i], i % 2 ? SAMPLE_ID_FIELDS : 0, 0);
	generate_all_records();
	move_to_cpu(0, other_cpu);
	for (size_t i = 0; i < count; i++)
		expect_types(&listeners[i], &requests[i], requests[i].types, "among other events");
	generate_all_records();
	for (size_t i = 0; i < count; i++) {
		if (other_cpu != cpu)
			expect_types(&listeners[i], &requests[i], 0, "on another CPU");
		close_listener(&listeners[i]);
	}
}

TEST(beside_other_listeners)
{
	target_enter(false);
	if (target_has_other_cpu()) {
		listen_all_at_once(target_cpu(), target_other_cpu());
		listen_all_at_once(target_other_cpu(), target_cpu());
	} else {
		listen_all_at_once(target_cpu(), target_cpu());
	}
}

TEST(once_among_events_of_other_pmus)
{
	struct event e, clock;
	struct ring ring;

	event_init_source(&clock, &source_cpu_clock);
	clock.attr.disabled = 0;
	event_init_dummy_with(&e, &(struct perf_event_attr) { .comm = 1 });
	ASSERT_OK(event_open(&clock));
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	emit_comm(1);
	ASSERT_COMMS(&ring, 1, 1, "a comm change generates a COMM record");
	ASSERT_RECORD(&ring, NULL, NONE, "a comm change generates only one record");
}

TEST(trailer)
{
	const struct request all = { "all", { .comm = 1, .mmap = 1, .context_switch = 1 } };
	const u64 fields[] = { PERF_SAMPLE_TID,	      PERF_SAMPLE_TIME, PERF_SAMPLE_ID,
			       PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_CPU,	PERF_SAMPLE_IDENTIFIER,
			       SAMPLE_ID_FIELDS };
	struct listener listeners[ARRAY_SIZE(fields)];
	struct expected_sample_id expected_id = { .pid = getpid() };
	struct record record;

	target_enter(false);
	expected_id.cpu = target_cpu();
	expected_id.time.min = wall_ns();
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		listen_to(&listeners[i], &all, fields[i], getpid());
	expected_id.tid = gettid();
	generate_all_records();
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		ASSERT_OK(event_disable(&listeners[i].e));
	expected_id.time.max = wall_ns();
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		struct expected_sample_id since = expected_id;

		EXPECT_THAT(ring_head(&listeners[i].ring), "side-band records are generated");
		while (next_record(&listeners[i].ring, &record))
			expect_sample_id(&listeners[i].e, &record, &since);
	}
}

TEST_HARNESS_MAIN
