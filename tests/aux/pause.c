// SPDX-License-Identifier: GPL-2.0
/* The overflows of siblings with aux_pause and aux_resume pause and resume their leader's trace. */
#include "lib/test.h"
#include "tests/common/tracer.h"

/* The counters of the two siblings. */
enum {
	PAUSE,
	RESUME
};

/* attr.aux_action, the u32 before sig_data, which the header of Linux 6.12 does not name. */
struct aux_action {
	__u32 start_paused : 1, pause : 1, resume : 1, reserved : 29;
};

static void set_action(struct event *e, struct aux_action action)
{
	memcpy((char *)&e->attr.sig_data - sizeof(action), &action, sizeof(action));
}

FIXTURE(pause)
{
	struct tracer tracer;
	struct event siblings[2];
};

FIXTURE_SETUP(pause)
{
	tracer_init_known(&self->tracer);
	for (int i = PAUSE; i <= RESUME; i++) {
		event_init_test_sampler(&self->siblings[i], i, 0);
		self->siblings[i].attr.disabled = 0;
		set_action(&self->siblings[i],
			   (struct aux_action) { .pause = i == PAUSE, .resume = i == RESUME });
	}
}

FIXTURE_TEARDOWN(pause)
{
}

static void start(FIXTURE_DATA(pause) * self, bool paused)
{
	set_action(&self->tracer.e, (struct aux_action) { .start_paused = paused });
	ASSERT_OK(event_open(&self->tracer.e));
	tracer_map(&self->tracer, false);
	for (int i = PAUSE; i <= RESUME; i++)
		ASSERT_OK(event_open_with_group(&self->siblings[i], self->tracer.e.fd));
	ASSERT_OK(event_enable(&self->tracer.e));
}

/* Each stretch has a digit of its own in aux_head, so a failure shows which was traced. */
TEST_F(pause, and_resume)
{
	start(self, false);
	tracer_work(&self->tracer, 1);
	test_pmu_overflow(PAUSE);
	tracer_work(&self->tracer, 10);
	test_pmu_overflow(PAUSE);
	test_pmu_overflow(RESUME);
	tracer_work(&self->tracer, 100);
	test_pmu_overflow(RESUME);
	test_pmu_overflow(PAUSE);
	tracer_work(&self->tracer, 1000);
	EXPECT_VALUE(tracer_stop(&self->tracer), 101,
		     "the last overflow decides; they do not nest");
}

TEST_F(pause, from_the_start)
{
	start(self, true);
	tracer_work(&self->tracer, 1);
	test_pmu_overflow(RESUME);
	tracer_work(&self->tracer, 10);
	EXPECT_VALUE(tracer_stop(&self->tracer), 10, "aux_start_paused holds until a resume");
}

TEST_F(pause, outlasts_a_context_switch)
{
	start(self, false);
	test_pmu_overflow(PAUSE);
	leave_cpu();
	tracer_work(&self->tracer, 1);
	tracer_stop(&self->tracer);
	ASSERT_OK(event_enable(&self->tracer.e));
	tracer_work(&self->tracer, 10);
	test_pmu_overflow(RESUME);
	leave_cpu();
	tracer_work(&self->tracer, 100);
	EXPECT_VALUE(tracer_stop(&self->tracer), 100, "only an overflow ends a pause");
}

TEST_F(pause, refusals)
{
	struct event *e = &self->siblings[PAUSE], *leader = &self->tracer.e, other;

	event_init_dummy(&other);
	ASSERT_OK(event_open(&other));
	ASSERT_OK(event_open(leader));
	EXPECT_ERRNO(event_open(e), EINVAL, "aux_pause needs a leader");
	EXPECT_ERRNO(event_open_with_group(e, other.fd), EINVAL,
		     "aux_pause needs a leader that can pause");
	e->attr.aux_output = 1;
	EXPECT_ERRNO(event_open_with_group(e, leader->fd), EOPNOTSUPP,
		     "an aux_output event cannot pause");
	e->attr.aux_output = 0;
	set_action(e, (struct aux_action) { .pause = 1, .resume = 1 });
	EXPECT_ERRNO(event_open_with_group(e, leader->fd), EINVAL,
		     "aux_pause and aux_resume exclude each other");
	set_action(e, (struct aux_action) { .start_paused = 1 });
	EXPECT_ERRNO(event_open(e), EOPNOTSUPP, "aux_start_paused needs a PMU that can pause");
}

TEST_HARNESS_MAIN
