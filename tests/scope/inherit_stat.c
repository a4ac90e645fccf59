// SPDX-License-Identifier: GPL-2.0
/*
 * With inherit_stat, each child's exit generates a PERF_RECORD_READ with its own count, with or
 * without a context swap.
 */
#include "lib/test.h"
#include "pmu/user_read.h"

#define CHILDREN 2
#define SPIN (300 * USEC)

SOURCE_FIXTURE(stat, DISCRETE_SOURCES);

static void init_stat(struct event *e, const struct source *source)
{
	event_init_source(e, source);
	e->attr.inherit = 1;
	e->attr.inherit_stat = 1;
}

static void expect_per_child_records(const struct source *source, bool swap_contexts)
{
	struct child *children[CHILDREN];
	struct event_result own;
	struct record record;
	struct ring ring;
	struct event e;

	init_stat(&e, source);
	e.attr.read_format |= PERF_FORMAT_ID;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	ring_attach(&ring, &e, 1);
	if (!swap_contexts)
		prevent_context_swap();
	children[0] = child_start();
	children[1] = child_start_thread();
	ASSERT_OK(event_enable(&e));
	for (int i = 0; i < CHILDREN; i++) {
		child_work(children[i], source, 1);
		source_work(source, 2);
	}
	child_work(children[1], source, 1);
	child_spin(children[1], SPIN);

	for (int i = 0; i < CHILDREN; i++) {
		pid_t tid = children[i]->pid;

		ASSERT_RECORD(&ring, NULL, NONE, "no record is written before a child exits");
		child_finish(children[i]);
		ASSERT_RECORD(&ring, &record, READ, "a child's exit generates a READ record");
		own = values_of(&e, &record.read, 0);
		EXPECT_VALUE(record.tid, tid, "the record has the child's tid");
		EXPECT_VALUE(record.pid, i ? getpid() : tid, "the record has the child's pid");
		EXPECT_VALUE(own.id, id_of(&e), "the record has the parent event's id");
		EXPECT_NOISY(&e, own.value, count_bound(source, 1 + i),
			     "the record has the child's own count");
		EXPECT_VALUE(own.enabled, between(i * SPIN, elapsed_ns()),
			     "the record has the child's own times");
		EXPECT_VALUE(own.running, own.enabled, "the record has the child's own times");
	}
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 7, "read() still sums the parent and all children");
	ring_unmap(&ring);
	event_close(&e);
}

TEST_F(stat, with_context_swap)
{
	/* A switch by way of a third task swaps nothing, and changes who exits with which context. */
	for (int round = 0; round < 3; round++)
		expect_per_child_records(variant->source, true);
}

TEST_F(stat, without_context_swap)
{
	expect_per_child_records(variant->source, false);
}

/* perf_event_sync_stat() swaps counts and times too, so that they stay with their task. */
static void alternate_with_child(struct event *e, bool check_times)
{
	struct child *child = child_start();

	overhead_restart();
	ASSERT_OK(event_enable(e));
	for (int round = 1; round <= 3; round++) {
		source_work(source_of(e), 1);
		child_work(child, source_of(e), 2);
		child_spin(child, SPIN);
		if (round == 3)
			child_finish(child);
		ASSERT_OK(event_read(e));
		if (!EXPECT_RESULT(e, value, at_least(source_of(e)->per_unit * 3 * round),
				   "a context swap loses no count"))
			break;
		EXPECT_NOISY_COUNT(e, 3 * round, "a context swap preserves the total count");
		if (!check_times)
			continue;
		EXPECT_NOISY(e, e->result.enabled, time_bound(round * SPIN),
			     "a context swap preserves the total times");
		EXPECT_RESULT(e, running, e->result.enabled,
			      "a context swap preserves the total times");
	}
}

static void alternate_in_a_child(void *event)
{
	alternate_with_child(event, true);
}

/* Swap two inherited contexts: their events are in the same order, whatever else they inherit. */
TEST_F(stat, swaps_keep_the_total)
{
	struct event e;

	init_stat(&e, variant->source);
	ASSERT_OK(event_open(&e));
	prevent_context_swap();
	child_call(child_start(), alternate_in_a_child, &e);
}

/* A child's events are sorted by CPU; the parent's are in the order they were opened. */
TEST(swaps_pair_each_event_with_its_copy)
{
	struct event bound, e;

	init_stat(&e, &source_page_faults);
	event_init_dummy_with(&bound, &(struct perf_event_attr) { .inherit = 1 });
	ASSERT_OK(event_open_with_options(&bound, 0, target_cpu(), -1));
	ASSERT_OK(event_open(&e));
	alternate_with_child(&e, false);
}

static void work_with_a_grandchild(void *source)
{
	struct child *grandchild = child_start();

	source_work(source, 2);
	work_spin(SPIN);
	child_work(grandchild, source, 1);
	child_finish(grandchild);
}

/* PERF_EVENT_IOC_RESET does not clear child_count, so only the exited grandchild's remains. */
TEST_F(stat, swaps_keep_each_share_apart)
{
	const struct perf_event_mmap_page *page;
	struct event e;

	init_stat(&e, variant->source);
	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	ASSERT_OK(event_map_page(&e));
	prevent_context_swap();
	child_call(child_start(), work_with_a_grandchild, (void *)variant->source);
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_reset(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "a count stays with its task when contexts are swapped");
	/* The user page has the times of the event's own task plus exited children. */
	page = e.mmap_buffer;
	EXPECT_VALUE(page->time_enabled, between(1, e.result.enabled - SPIN),
		     "time_enabled stays with its task");
	EXPECT_VALUE(page->time_running, page->time_enabled, "time_running stays with its task");
}

TEST(swaps_keep_the_shares_of_each_event)
{
	struct event events[3];

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		init_stat(&events[i], &source_page_faults);
		events[i].attr.disabled = 0;
		ASSERT_OK(event_open(&events[i]));
	}
	prevent_context_swap();
	child_call(child_start(), work_with_a_grandchild, (void *)&source_page_faults);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		ASSERT_OK(event_disable(&events[i]));
		ASSERT_OK(event_reset(&events[i]));
	}
	read_each(events, ARRAY_SIZE(events));
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		EXPECT_VALUE(events[i].result.value, events->result.value,
			     "events of one kind have the same share of an exited child");
	EXPECT_NOISY_COUNT(events, 1, "a count stays with its task when contexts are swapped");
}

TEST(is_off_by_default)
{
	struct ring ring;
	struct event e;

	event_init_source(&e, &source_page_faults);
	e.attr.inherit = 1;
	e.attr.disabled = 0;
	ASSERT_OK(event_open_with_options(&e, 0, target_cpu(), -1));
	ring_attach(&ring, &e, 1);
	child_finish(child_start());
	ASSERT_RECORD(&ring, NULL, NONE,
		      "without inherit_stat, a child's exit generates no record");
}

TEST_HARNESS_MAIN
