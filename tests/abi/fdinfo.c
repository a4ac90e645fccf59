// SPDX-License-Identifier: GPL-2.0
/* /proc/PID/fdinfo shows an event's type, its PMU's type, and its config words. */
#include "lib/fixture/newer.h"
#include "lib/test.h"
#include "pmu/file.h"

static u64 fdinfo_number(const struct event *e, const char *key)
{
	char text[1024], *line = xasprintf("\n%s:\t", key);
	const char *value;

	ASSERT_OK(pmu_file_read(text, sizeof(text), "/proc/self/fdinfo/%d", e->fd));
	if (!strstr(text, "perf_event_attr"))
		kernel_lacks("perf's fdinfo", ATTR_SIZE_SIMD);
	value = skip_prefix(strstr(text, line) ?: "", line);
	free(line);
	if (!EXPECT_THAT(value, "fdinfo has %s", key))
		case_stop();
	return strtoull(value, NULL, 0);
}

static void expect_attr(struct event *e)
{
	const u64 words[] = { e->attr.config1, e->attr.config2, e->attr.config3,
			      newer_attr(e)->config4 };

	EXPECT_VALUE(fdinfo_number(e, "perf_event_attr.type"), e->attr.type,
		     "fdinfo has attr.type as it was opened");
	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		char key[32];

		snprintf(key, sizeof(key), "perf_event_attr.config%zu", i + 1);
		EXPECT_VALUE(fdinfo_number(e, key), words[i], "fdinfo has attr.config%zu", i + 1);
	}
}

SOURCE_FIXTURE(fdinfo, KNOWN_SOURCES);

TEST_F(fdinfo, names_the_event)
{
	const struct source *source = variant->source;
	struct event e;
	u64 pmu_type;

	event_init_source(&e, source);
	ASSERT_OK(event_open(&e));
	expect_attr(&e);
	/* The kernel takes a core PMU's type out of the upper half. */
	EXPECT_VALUE(fdinfo_number(&e, "perf_event_attr.config"),
		     e.attr.type == PERF_TYPE_HARDWARE ? e.attr.config & PERF_HW_EVENT_MASK :
							 e.attr.config,
		     "fdinfo has attr.config");
	pmu_type = fdinfo_number(&e, "pmu_type");
	if (source_is_clock(source))
		EXPECT_VALUE(pmu_type, between(PERF_TYPE_MAX, INT_MAX), "a clock has its own PMU");
	else
		EXPECT_VALUE(pmu_type,
			     source_is_hardware(source) ? target_pmu()->type : source->type,
			     "pmu_type is that of the PMU which took the event");
}

/* A software event ignores them. */
TEST(has_each_config_word)
{
	struct event e;

	event_init_dummy(&e);
	ASSERT_OK(event_open(&e));
	expect_attr(&e);
	e.attr.config1 = 0x8111111111111111;
	e.attr.config2 = 0x8222222222222222;
	e.attr.config3 = 0x8333333333333333;
	newer_attr(&e)->config4 = 0x8444444444444444;
	ASSERT_OK(event_open(&e));
	expect_attr(&e);
}

TEST_HARNESS_MAIN
