// SPDX-License-Identifier: GPL-2.0
/* An event counts while it is enabled, and only then. */
#include "lib/test.h"

FIXTURE(toggle)
{
	struct event e;
};

FIXTURE_SOURCES(toggle, ALL_SOURCES);

FIXTURE_SETUP(toggle)
{
	event_init_source(&self->e, variant->source);
}

FIXTURE_TEARDOWN(toggle)
{
}

TEST_F(toggle, opened_disabled_counts_nothing)
{
	ASSERT_OK(event_open(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_RESULT(&self->e, value, 0, "an event that was never enabled counts nothing");
	EXPECT_RESULT(&self->e, enabled, 0, "an event that was never enabled has time_enabled 0");
	EXPECT_RESULT(&self->e, running, 0, "an event that was never enabled has time_running 0");
}

TEST_F(toggle, opened_enabled_counts_at_once)
{
	self->e.attr.disabled = 0;
	source_work(variant->source, 1);
	ASSERT_OK(event_open(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 1, "an event opened with disabled=0 counts immediately");
}

TEST_F(toggle, enable_and_disable_do_not_nest)
{
	ASSERT_OK(event_open(&self->e));
	ASSERT_OK(event_enable(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_enable(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 2,
			   "a second enable changes nothing, and one disable undoes both");

	ASSERT_OK(event_disable(&self->e));
	ASSERT_OK(event_enable(&self->e));
	source_work(variant->source, 1);
	ASSERT_OK(event_read(&self->e));
	EXPECT_NOISY_COUNT(&self->e, 3,
			   "a second disable changes nothing, and one enable undoes both");
}

TEST_F(toggle, windows_add_up_and_freeze_between)
{
	ASSERT_OK(event_open(&self->e));
	for (int window = 1; window <= 3; window++) {
		u64 frozen;

		ASSERT_OK(event_enable(&self->e));
		source_work(variant->source, 1);
		ASSERT_OK(event_disable(&self->e));
		ASSERT_OK(event_read(&self->e));
		EXPECT_NOISY_COUNT(&self->e, window, "the count is the sum of %d enabled intervals",
				   window);

		frozen = self->e.result.value;
		source_work(variant->source, 1);
		ASSERT_OK(event_read(&self->e));
		EXPECT_RESULT(&self->e, value, frozen, "a disabled event does not count");
	}
}

TEST_HARNESS_MAIN
