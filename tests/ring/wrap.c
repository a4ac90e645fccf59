// SPDX-License-Identifier: GPL-2.0
/* Records stay intact and in order across page boundaries and ring buffer wraparound. */
#include <fcntl.h>
#include <sys/mman.h>

#include "lib/source/trace.h"
#include "lib/test.h"

/* Each falls at another place of a record. */
#define WRAPS 16
#define STACK_SIZE 64

static void check_wraparound(size_t pages, unsigned int batch)
{
	struct ring ring;
	struct event e;
	unsigned int done = 0;

	event_init_dummy(&e);
	e.attr.comm = 1;
	e.attr.read_format |= PERF_FORMAT_LOST;
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, pages * getpagesize());
	for (; done * COMM_RECORD_SIZE < ring.size + 2 * (size_t)getpagesize(); done += batch) {
		emit_comms(done, batch);
		EXPECT_VALUE(ring_head(&ring), (done + batch) * COMM_RECORD_SIZE,
			     "data_head counts every byte, and does not wrap");
		ASSERT_COMMS(&ring, done, done + batch - 1, "records arrive in order");
	}
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, lost, 0, "a ring buffer that is drained in time loses nothing");
}

TEST(one_page)
{
	check_wraparound(1, 50);
}

TEST(several_pages)
{
	check_wraparound(8, 500);
}

/* Returns how many records of @type there were. */
static unsigned int compare_rings(struct ring *rings, unsigned int type)
{
	unsigned int count = 0;
	struct record record;

	for (; next_record_of(&rings[0], &record, type); count++) {
		bool is_same = next_record_of(&rings[1], &record, type) &&
			       !memcmp(rings[0].copy, rings[1].copy, record.header.size);

		if (!EXPECT_THAT(is_same, "a %s record is the same wherever in the ring it lies",
				 record_type_name(type)))
			case_stop();
	}
	return count;
}

/* Two events write the same records, but their rings wrap at different places in them. */
static void compare_across_wraps(struct event e, void (*emit)(unsigned int), unsigned int type)
{
	struct event members[2];
	struct ring rings[2];

	e.attr.comm = e.attr.disabled = 1;
	members[0] = members[1] = e;
	group_open(members, 2);
	for (int i = 0; i < 2; i++)
		ring_attach(&rings[i], &members[i], 1);
	ASSERT_OK(event_enable(members));
	emit_comms(0, 3);
	ASSERT_OK(event_disable(members));
	count_records(rings, type);
	ASSERT_OK(event_enable(&members[1]));
	ASSERT_OK(event_enable(members));

	for (unsigned int n = 0, wraps = 0; wraps < WRAPS; n++) {
		/* Shifts the records, whose size may divide that of the ring. */
		if (ring_head(rings) / rings->size > wraps)
			emit_comm(wraps++);
		emit(n);
		if (!EXPECT_VALUE(compare_rings(rings, type), at_least(1),
				  "each step has a record"))
			return;
	}
}

static void fault_once(unsigned int n)
{
	work_touch_pages(1);
}

TEST(each_field_of_a_sample)
{
	struct event e;

	REQUIRE(registers);
	event_init_sampler(&e, &source_page_faults,
			   PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER |
				   PERF_SAMPLE_STACK_USER);
	e.attr.sample_period = 1;
	e.attr.sample_regs_user = 1ULL << ARCH_REG_IP;
	e.attr.sample_stack_user = STACK_SIZE;
	e.attr.sample_max_stack = 8;
	compare_across_wraps(e, fault_once, PERF_RECORD_SAMPLE);
}

TEST(raw_data)
{
	struct event e;

	source_need_time_to_close(&source_tracepoint);
	event_init_sampler(&e, &source_tracepoint, PERF_SAMPLE_RAW);
	e.attr.sample_period = 1;
	compare_across_wraps(e, emit_comm, PERF_RECORD_SAMPLE);
}

static void map_the_program(unsigned int n)
{
	static int exe;

	exe = exe ?: ASSERT_OK(open("/proc/self/exe", O_RDONLY));
	munmap((void *)ASSERT_OK(mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, exe, 0)), 1);
}

TEST(file_name)
{
	struct event e;

	event_init_dummy_with(&e, &(struct perf_event_attr) { .mmap = 1, .mmap2 = 1 });
	compare_across_wraps(e, map_the_program, PERF_RECORD_MMAP2);
}

TEST_HARNESS_MAIN
