// SPDX-License-Identifier: GPL-2.0
/* When its leader is closed, a sibling becomes a leader in every respect. */
#include "lib/test.h"

FIXTURE(orphan)
{
	struct event members[2];
};

/* The closed leader, the orphan, and the sibling that joins the orphan. */
FIXTURE_VARIANT(orphan)
{
	const struct source *leader, *orphan, *sibling;
};

#define ORPHAN(name, a, b, c)                         \
	FIXTURE_VARIANT_ADD(orphan, name)             \
	{                                             \
		&source_##a, &source_##b, &source_##c \
	}

ORPHAN(software, page_faults, page_faults, page_faults);
ORPHAN(hardware, instructions, instructions, page_faults);
ORPHAN(software_of_hardware, instructions, page_faults, instructions);
ORPHAN(hardware_of_software, page_faults, instructions, page_faults);
ORPHAN(software_before_hardware, page_faults, page_faults, instructions);

FIXTURE_SETUP(orphan)
{
	source_use(variant->sibling);
	event_init_source(&self->members[0], variant->leader);
	event_init_source(&self->members[1], variant->orphan);
	if (variant->leader == variant->orphan)
		source_need_events(variant->orphan, 2);
	self->members[0].attr.disabled = self->members[1].attr.disabled = 0;
}

FIXTURE_TEARDOWN(orphan)
{
}

/* It is active at the close, so it must join the list of what a context switch stops. */
TEST_F(orphan, is_switched_out_with_its_task)
{
	struct event *orphan = &self->members[1];
	struct child *child = child_start();

	group_open(self->members, 2);
	event_close(self->members);
	child_work(child, variant->orphan, 2);
	source_work(variant->orphan, 1);
	ASSERT_OK(event_read(orphan));
	EXPECT_NOISY_COUNT(orphan, 1, "an orphan does not count the next task on its CPU");
}

TEST_F(orphan, leads_a_new_group)
{
	struct event *orphan = &self->members[1], sibling;

	group_open(self->members, 2);
	event_close(self->members);
	event_init_source(&sibling, variant->sibling);
	sibling.attr.disabled = 0;
	if (!EXPECT_ERRNO(event_open_with_group(&sibling, orphan->fd), 0,
			  "an orphan is accepted as group_fd"))
		return;

	source_work(variant->sibling, 1);
	ASSERT_OK(event_disable(orphan));
	source_work(variant->sibling, 1);
	ASSERT_OK(event_read(&sibling));
	EXPECT_NOISY_COUNT(&sibling, 1, "an orphan starts and stops its new sibling");
}

TEST_HARNESS_MAIN
