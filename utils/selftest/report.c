// SPDX-License-Identifier: GPL-2.0
/* An event's report is one TAP comment, whatever its name. */
#include "kselftest_harness.h"

#include "pmu/event.h"

/* With both widths 0, it is event_report()'s. */
static const char *report_of(const struct event *e, int name_width, int result_width)
{
	static char text[256];
	FILE *usual = stdout;

	stdout = fmemopen(text, sizeof(text), "w");
	if (name_width || result_width)
		event_report_justified(e, name_width, result_width);
	else
		event_report(e);
	fclose(stdout);
	stdout = usual;
	return text;
}

TEST(plain)
{
	struct event e;

	event_init_named(&e, 0x1e, "cycles");
	e.result = (struct event_result) { .value = ~0ULL, .enabled = 20, .running = 10 };
	EXPECT_STREQ(
		"#   cycles: value 18446744073709551615, enabled 20 ns, running 10 ns (type 4, config 0x1e)\n",
		report_of(&e, 0, 0));
}

TEST(tells_where_and_how_it_was_opened)
{
	struct event e;

	event_init_opts(&e, 1ULL << 63, 8, NULL);
	e.pid = 7;
	e.cpu = e.group_fd = 0;
	e.attr.pinned = e.attr.inherit = 1;
	EXPECT_STREQ(
		"#   event: value 0, enabled 0 ns, running 0 ns (type 8, config 0x8000000000000000, pid 7, CPU 0, sibling, pinned, inherit)\n",
		report_of(&e, 0, 0));
	event_init(&e, 1);
	e.pid = -1;
	e.attr.exclusive = 1;
	EXPECT_STREQ("(type 4, config 0x1, exclusive)\n", strchr(report_of(&e, 0, 0), '('));
}

TEST(justified)
{
	struct event e;

	event_init_named(&e, 1, "abc");
	e.result.value = 42;
	EXPECT_NE(NULL, strstr(report_of(&e, 5, 4), "#     abc: value   42, "));
	EXPECT_NE(NULL, strstr(report_of(&e, 2, 1), "#   abc: value 42, "));
}

TEST(name_cannot_forge_a_result)
{
	struct event e;

	event_init_named(&e, 1, "%s\nok 1\r\033\xc3\xa9");
	EXPECT_NE(NULL, strstr(report_of(&e, 0, 0), "#   %s?ok 1??\xc3\xa9: value"));
}

TEST_HARNESS_MAIN
