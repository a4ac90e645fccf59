// SPDX-License-Identifier: GPL-2.0
#include "lib/suite.h"
#include "tests/common/blocked.h"

void expect_run_after_cancels(struct event *leader, unsigned int held)
{
	struct event pinned[MAX_COUNTERS];

	for (unsigned int i = 0; i < held; i++) {
		event_init_source(&pinned[i], &source_branches);
		pinned[i].attr.pinned = 1;
		pinned[i].attr.disabled = 0;
		ASSERT_OK(event_open(&pinned[i]));
	}
	ASSERT_OK(event_enable(leader));
	for (int i = 0; i < MAX_COUNTERS; i++)
		leave_cpu();
	ASSERT_OK(event_read(leader));
	EXPECT_RESULT(leader, running, 0, "a group that does not fit does not run");
	while (held)
		event_close(&pinned[--held]);
	leave_cpu();
	ASSERT_OK(event_read(leader));
	EXPECT_RESULT(leader, running, at_least(1), "a cancelled transaction keeps no counter");
}
