// SPDX-License-Identifier: GPL-2.0
/* The fixed counters share one control register, in which each has its own filters. */
#include "lib/test.h"
#include "tests/common/x86.h"

FIXTURE(fixed)
{
	struct event members[ARRAY_SIZE(fixed_codes)];
	unsigned int count;
};

FIXTURE_SETUP(fixed)
{
	source_use(&source_cycles);
	target_need_x86_pmu();
	need_fixed_counters(3);
	/* It may hold the counter of cycles or of reference cycles. */
	stop_watchdog_if_intrusive();
	if (watchdog_may_hold(2))
		case_skip("the NMI watchdog may hold a fixed counter");
	require_result(source_probe_unshared(&source_cycles));
	self->count = known_fixed_counters();
	group_init_source(self->members, 1, &source_cycles);
	for (unsigned int n = 0; n < self->count; n++) {
		self->members[n] = *self->members;
		self->members[n].attr.disabled = !n;
		make_raw(&self->members[n], fixed_codes[n]);
	}
}

FIXTURE_TEARDOWN(fixed)
{
}

static void run(struct event *members, unsigned int count)
{
	group_open(members, count);
	ASSERT_OK(event_enable(members));
	source_work(&source_cycles, 1);
	ASSERT_OK(event_disable(members));
	read_each(members, count);
	while (count)
		event_close(&members[--count]);
}

/* Runs the group once for each member, which has the attributes that @exclude gives it. */
static void expect_one_to_stand_still(FIXTURE_DATA(fixed) * self,
				      void (*exclude)(struct perf_event_attr *attr))
{
	struct event *members = self->members;

	/* The last round has no such member. */
	for (unsigned int still = 0; still <= self->count; still++) {
		struct event *e = &members[still % self->count];
		struct perf_event_attr plain = e->attr;

		if (still < self->count)
			exclude(&e->attr);
		run(members, self->count);
		e->attr = plain;
		for (unsigned int n = 0; n < self->count; n++)
			EXPECT_RESULT(&members[n], value,
				      n == still ?
					      exactly(0) :
					      at_least(source_cycles.per_unit / MAX_TURBO_RATIO),
				      "fixed counter %u has only its own event's filter", n);
	}
}

static void exclude_each_level(struct perf_event_attr *attr)
{
	attr->exclude_user = 1;
}

static void exclude_the_host(struct perf_event_attr *attr)
{
	attr->exclude_host = 1;
	attr->exclude_guest = 0;
}

TEST_F(fixed, each_has_its_own_exclude_user)
{
	expect_one_to_stand_still(self, exclude_each_level);
}

TEST_F(fixed, each_has_its_own_exclude_host)
{
	expect_one_to_stand_still(self, exclude_the_host);
}

TEST_F(fixed, each_has_its_own_exclude_kernel)
{
	struct event *members = self->members;

	REQUIRE(kernel_counting);
	for (unsigned int counting = 0; counting < self->count; counting++) {
		for (unsigned int n = 0; n < self->count; n++) {
			members[n].attr.exclude_user = 1;
			members[n].attr.exclude_kernel = n != counting;
		}
		run(members, self->count);
		for (unsigned int n = 0; n < self->count; n++)
			EXPECT_RESULT(&members[n], value, n == counting ? at_least(1) : exactly(0),
				      "fixed counter %u counts the kernel only for its own event",
				      n);
	}
}

/* Pinned, so that the others stay on the PMU and are not programmed again. */
TEST_F(fixed, each_stops_alone)
{
	struct event *events = self->members;

	for (unsigned int stopped = 0; stopped < self->count; stopped++) {
		struct event_result marks[ARRAY_SIZE(fixed_codes)] = {};

		for (unsigned int n = 0; n < self->count; n++)
			EXPECT_THAT(open_pinned(&events[n]), "the fixed counters run together");
		ASSERT_OK(event_disable(&events[stopped]));
		for (unsigned int n = 0; n < self->count; n++)
			marks[n] = read_mark(&events[n]);
		source_work(&source_cycles, 1);
		read_each(events, self->count);
		for (unsigned int n = 0; n < self->count; n++) {
			EXPECT_VALUE(events[n].result.value - marks[n].value,
				     n == stopped ?
					     exactly(0) :
					     at_least(source_cycles.per_unit / MAX_TURBO_RATIO),
				     "disabling fixed counter %u stops no other, such as %u",
				     stopped, n);
			event_close(&events[n]);
		}
	}
}

TEST_HARNESS_MAIN
