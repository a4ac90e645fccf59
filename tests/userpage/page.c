// SPDX-License-Identifier: GPL-2.0
/*
 * struct perf_event_mmap_page has a valid version, size and capabilities, and the count and times
 * of the last perf_event_update_userpage().
 */
#include "lib/fixture/multiplex.h"
#include "lib/test.h"
#include "pmu/file.h"
#include "pmu/user_read.h"

#define SPIN (200 * USEC)

/* The kernel does not update a breakpoint's user page when it is scheduled in. */
#define PAGED_SOURCES(X, f) HARDWARE_SOURCES(X, f) X(f, page_faults) CLOCK_SOURCES(X, f)
SOURCE_FIXTURE(page, PAGED_SOURCES);

/* Copy the page under its seqlock. An odd lock value is visible only from another CPU. */
static struct perf_event_mmap_page snapshot(const struct event *e)
{
	const volatile struct perf_event_mmap_page *page = e->mmap_buffer;
	struct perf_event_mmap_page copy;

	do {
		copy.lock = page->lock;
		memcpy(&copy.index, (void *)&page->index,
		       offsetof(typeof(copy), __reserved) - offsetof(typeof(copy), index));
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (copy.lock != page->lock);
	EXPECT_VALUE(copy.lock % 2, 0, "lock is even between updates");
	return copy;
}

TEST(describes_itself)
{
	const struct perf_event_mmap_page *page;
	struct event e;

	event_init_dummy(&e);
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_map_page(&e));
	page = e.mmap_buffer;
	EXPECT_VALUE(page->compat_version, 0, "compat_version is 0");
	EXPECT_VALUE(page->cap_bit0, 0, "cap_bit0 is clear");
	EXPECT_VALUE(page->cap_bit0_is_deprecated, 1, "cap_bit0_is_deprecated is set");
	EXPECT_VALUE(
		page->size,
		between(offsetof(typeof(*page), __reserved), offsetof(typeof(*page), data_head)),
		"size covers the fields in use");
	EXPECT_VALUE(page->index, 0, "a software event has no rdpmc counter");
	EXPECT_VALUE(page->cap_user_rdpmc, 0, "a software event has no rdpmc counter");
}

/* The page was updated between the reads that gave @before and e->result. */
static void expect_times(const struct event *e, const struct perf_event_mmap_page *page,
			 struct event_result before, const char *when)
{
	EXPECT_VALUE(page->time_enabled, between(before.enabled, e->result.enabled),
		     "the user page has time_enabled %s", when);
	EXPECT_VALUE(page->time_running, between(before.running, e->result.running),
		     "the user page has time_running %s", when);
	if (!page->index)
		EXPECT_VALUE(page->offset, between(before.value, e->result.value),
			     "the user page has the count %s", when);
}

TEST_F(page, is_kept_up_to_date)
{
	struct perf_event_mmap_page page;
	struct event_result before;
	unsigned int lock;
	struct event e;

	event_init_source(&e, variant->source);
	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	/* Make time_enabled and time_running differ. */
	if (target_has_other_cpu()) {
		move_to_cpu(0, target_other_cpu());
		work_spin(SPIN);
		move_to_cpu(0, target_cpu());
	}
	source_work(variant->source, 1);
	before = read_mark(&e);
	ASSERT_OK(event_map_page(&e));
	page = snapshot(&e);
	ASSERT_OK(event_read(&e));
	expect_times(&e, &page, before, "as of mmap()");

	for (int round = 0; round < 2; round++) {
		source_work(variant->source, 1);
		lock = snapshot(&e).lock;
		before = read_mark(&e);
		if (round) {
			ASSERT_OK(event_disable(&e));
			work_spin(SPIN);
			ASSERT_OK(event_enable(&e));
		} else {
			leave_cpu();
		}
		page = snapshot(&e);
		ASSERT_OK(event_read(&e));
		EXPECT_THAT(page.lock != lock, "an update increments lock");
		expect_times(&e, &page, before,
			     round ? "as of the enable" : "as of the context switch");
	}

	ASSERT_OK(event_disable(&e));
	before = read_mark(&e);
	ASSERT_OK(event_reset(&e));
	page = snapshot(&e);
	before.value = e.result.value = 0;
	EXPECT_VALUE(page.index, 0, "a disabled event has index 0");
	expect_times(&e, &page, before, "as of the reset");
}

static u64 time_of_a_record(struct ring *ring)
{
	struct record record;

	emit_comm(0);
	ASSERT_RECORD(ring, &record, COMM, "a comm change generates a COMM record");
	return record.origin.time;
}

/* sched_clock() reads the architected timer, or a stable TSC unless a hypervisor provides it. */
static bool user_space_can_read_sched_clock(void)
{
	const struct pmu_list *list = machine_pmus();
	char name[64], cpuinfo[8192] = "";
	FILE *file;

	if (pmu_file_read(name, sizeof(name),
			  "/sys/devices/system/clocksource/clocksource0/current_clocksource"))
		return false;
	for (size_t i = 0; i < list->count; i++)
		if (skip_prefix(list->pmus[i].name, "armv8"))
			return sizeof(long) == 8 && !strcmp(name, "arch_sys_counter");
	file = must(fopen("/proc/cpuinfo", "re"));
	cpuinfo[fread(cpuinfo, 1, sizeof(cpuinfo) - 1, file)] = '\0';
	fclose(file);
	return !strcmp(name, "tsc") && !strstr(cpuinfo, " hypervisor");
}

/* From one cycle count, time_zero gives a record timestamp, time_offset the time since update. */
TEST(tells_the_time_of_records)
{
	struct perf_event_mmap_page page;
	struct ring ring;
	struct event e;
	u64 before;

	event_init_dummy_with(&e, &(struct perf_event_attr) { .comm = 1,
							      .sample_id_all = 1,
							      .sample_type = PERF_SAMPLE_TIME });
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, 1);
	e.mmap_buffer = ring.page;
	before = time_of_a_record(&ring);
	ASSERT_OK(event_reset(&e));
	page = snapshot(&e);
	if (!page.cap_user_time_zero && !user_space_can_read_sched_clock())
		case_skip("no cap_user_time_zero: user space cannot read the perf clock");
	if (!EXPECT_THAT(page.cap_user_time_zero, "this clocksource gives cap_user_time_zero"))
		return;
	EXPECT_VALUE(page.time_zero - page.time_offset, between(before, time_of_a_record(&ring)),
		     "time_zero - time_offset is the timestamp of the update");
}

TEST(includes_children_that_have_ended)
{
	struct perf_event_mmap_page page;
	struct event_result before;
	struct child *child;
	struct event e;

	event_init_source(&e, &source_page_faults);
	e.attr.disabled = 0;
	e.attr.inherit = 1;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	ASSERT_OK(event_map_page(&e));
	prevent_context_swap();
	child = child_start();
	child_work(child, &source_page_faults, 1);
	child_finish(child);
	before = read_mark(&e);
	leave_cpu();
	page = snapshot(&e);
	ASSERT_OK(event_read(&e));
	expect_times(&e, &page, before, "including exited children");
}

TEST(of_an_event_that_waits)
{
	struct perf_event_mmap_page page;
	struct event_result before;
	struct event members[2];
	struct mux mux;

	REQUIRE(multiplex);
	mux_init(&mux, &source_instructions, source_capacity(&source_instructions));
	group_init_source(members, 2, &source_instructions);
	for (unsigned int i = 0; i < mux.count; i++) {
		mux.events[i].attr.pinned = 1;
		ASSERT_OK(event_open(&mux.events[i]));
	}
	/* Once a flexible event fails to get a counter, pmu->add() is not called for later ones. */
	mux.events->attr.pinned = 0;
	ASSERT_OK(event_open(mux.events));
	group_open(members, 2);
	ASSERT_OK(event_enable(members));
	for (int i = 0; i < 2; i++)
		ASSERT_OK(event_map_page(&members[i]));
	for (int i = 0; i < 2; i++) {
		work_spin(SPIN);
		before = read_mark(&members[i]);
		leave_cpu();
		page = snapshot(&members[i]);
		ASSERT_OK(event_read(&members[i]));
		expect_times(&members[i], &page, before, "as of the last scheduling attempt");
	}
}

TEST_HARNESS_MAIN
