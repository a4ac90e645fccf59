// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/counting.h"

#define INTERVAL (50 * USEC)

static void work(void)
{
	work_touch_pages(1);
	work_spin(INTERVAL);
}

static int open_like(struct event *e, const struct event *model, int group_fd)
{
	*e = *model;
	e->attr.disabled = group_fd < 0;
	return event_open_with_options(e, model->pid, model->cpu, group_fd);
}

static void run_interval(struct event *leader)
{
	ASSERT_OK(event_enable(leader));
	work();
	ASSERT_OK(event_disable(leader));
	ASSERT_OK(event_read(leader));
}

static void expect_enable_disable_reset(struct event *e)
{
	struct event_result mark;

	work();
	mark = read_mark(e);
	EXPECT_FROZEN(e, ZERO_RESULT, "an event that was never enabled reads 0");
	for (int interval = 1; interval <= 2; interval++) {
		run_interval(e);
		EXPECT_NOISY(e, e->result.enabled, time_bound(interval * INTERVAL),
			     "time_enabled is the sum of the enabled intervals");
		EXPECT_RESULT(e, running, between(mark.running + 1, e->result.enabled),
			      "time_running advances, and does not exceed time_enabled");
		EXPECT_RESULT(e, value, between(mark.value, ~0ULL >> 1), "the count is monotonic");
		mark = e->result;
		work();
		ASSERT_OK(event_read(e));
		EXPECT_FROZEN(e, mark, "a disabled event does not count");
	}
	mark.value = 0;
	ASSERT_OK(event_reset(e));
	ASSERT_OK(event_read(e));
	EXPECT_FROZEN(e, mark, "PERF_EVENT_IOC_RESET clears the count, but not the times");
}

static void expect_grouping(const struct event *model)
{
	struct event group[2], *leader = &group[0], *sibling = &group[1];

	ASSERT_OK(open_like(leader, model, -1));
	if (open_like(sibling, model, leader->fd)) {
		EXPECT_THAT(errno == EINVAL || errno == ENOSPC,
			    "an identical sibling is rejected only for lack of a counter");
		event_close(leader);
		return;
	}
	work();
	ASSERT_OK(event_read(sibling));
	EXPECT_FROZEN(sibling, ZERO_RESULT, "a sibling of a disabled leader does not count");
	run_interval(leader);
	ASSERT_OK(event_read(sibling));
	EXPECT_RESULT(sibling, enabled, leader->result.enabled,
		      "group members have the same times");
	EXPECT_RESULT(sibling, running, leader->result.running,
		      "group members have the same times");
	ASSERT_OK(event_reset_group(leader));
	read_each(group, 2);
	EXPECT_RESULT(leader, value, 0, "a group RESET clears the leader");
	EXPECT_RESULT(sibling, value, 0, "a group RESET clears the sibling");
	event_close(sibling);
	event_close(leader);
}

void expect_counting_rules(const struct event *model)
{
	struct event e;

	ASSERT_OK(open_like(&e, model, -1));
	expect_enable_disable_reset(&e);
	event_close(&e);
	expect_grouping(model);
}
