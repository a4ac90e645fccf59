// SPDX-License-Identifier: GPL-2.0
/* hw.period_left is preserved across disable, sleep, migration and multiplexing. */
#include "lib/fixture/multiplex.h"
#include "lib/source/trace.h"
#include "lib/test.h"

#define PERIODS 4

FIXTURE(survive)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SOURCES(survive, OVERFLOW_SOURCES);

FIXTURE_SETUP(survive)
{
	source_need_time_to_close(variant->source);
	source_need_every_overflow(variant->source);
	event_init_sampler(&self->e, variant->source, 0);
	self->e.attr.sample_period *= 2;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, RING_BYTES);
}

FIXTURE_TEARDOWN(survive)
{
}

/* Each chunk is shorter than a period, so an event that loses period_left never overflows. */
static void work_in_chunks(struct event *e, struct ring *ring,
			   void (*interrupt)(struct event *e, int chunk), const char *rule)
{
	u64 period = e->attr.sample_period;

	ASSERT_OK(event_enable(e));
	for (int chunk = 1; chunk <= 2 * PERIODS; chunk++) {
		work_until(e, chunk * period * 5 / 8 - period / 2);
		interrupt(e, chunk);
	}
	ASSERT_OK(event_disable(e));
	ASSERT_OK(event_read(e));
	EXPECT_NOISY(e, count_records(ring, PERF_RECORD_SAMPLE),
		     overflow_bound(e, e->result.value, period), "%s", rule);
}

static void toggle_or_sleep(struct event *e, int chunk)
{
	if (chunk % 2) {
		ASSERT_OK(event_disable(e));
		ASSERT_OK(event_enable(e));
	} else {
		work_sleep(20 * USEC);
	}
}

TEST_F(survive, disable_and_sleep)
{
	work_in_chunks(&self->e, &self->ring, toggle_or_sleep,
		       "period_left is preserved across disable and sleep");
}

static void migrate(struct event *e, int chunk)
{
	move_to_cpu(0, chunk % 2 ? target_other_cpu() : target_cpu());
}

TEST_F(survive, migration)
{
	target_other_cpu();
	work_in_chunks(&self->e, &self->ring, migrate, "period_left is preserved across migration");
}

TEST(multiplexing)
{
	const struct source *source;
	struct mux mux;
	struct ring ring;
	struct event e;

	REQUIRE(multiplex);
	source = working_hardware_source();
	source_need_events(source, MIN(2, source_capacity(source)));
	event_init_sampler(&e, source, 0);
	e.attr.sample_period *= 16;
	e.attr.disabled = 0;
	mux_open(&mux, source, source_capacity(source) + 1);
	ASSERT_OK(event_open(&e));
	ring_attach(&ring, &e, RING_BYTES);
	for (int round = 0; round < 2; round++) {
		EXPECT_THAT(mux_work_until_run(&mux, &e), "rotation schedules a sampling event");
		if (!round)
			EXPECT_THAT(mux_work_until_inactive(&mux, &e),
				    "rotation schedules out a sampling event");
	}
	ASSERT_OK(event_disable(&e));
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY(&e, count_records(&ring, PERF_RECORD_SAMPLE),
		     overflow_bound(&e, e.result.value, e.attr.sample_period),
		     "period_left is preserved across multiplexing");
}

TEST_HARNESS_MAIN
