// SPDX-License-Identifier: GPL-2.0
/* Every read format, from words laid out as the uapi header says. A pipe stands in for the event. */
#include "kselftest_harness.h"

#include "pmu/format.h"

#define MEMBERS 3
#define WORD sizeof(unsigned long long)
#define FORMATS (2 * PERF_FORMAT_LOST)

static unsigned long long words[3 + 3 * MEMBERS + 1];

static struct event_result expected_result(unsigned int format, size_t member)
{
	return (struct event_result) {
		.value = 100 + member,
		.enabled = format & PERF_FORMAT_TOTAL_TIME_ENABLED ? 200 : 0,
		.running = format & PERF_FORMAT_TOTAL_TIME_RUNNING ? 300 : 0,
		.id = format & PERF_FORMAT_ID ? 400 + member : 0,
		.lost = format & PERF_FORMAT_LOST ? 500 + member : 0,
	};
}

static bool is_expected(const struct event_result *result, unsigned int format, size_t member)
{
	struct event_result wanted = expected_result(format, member);

	return !memcmp(result, &wanted, sizeof(wanted));
}

/* A field that was not asked for is 0, and takes no room. */
static void put(size_t *count, unsigned long long word)
{
	if (word)
		words[(*count)++] = word;
}

static size_t members_of(unsigned int format)
{
	return format & PERF_FORMAT_GROUP ? MEMBERS : 1;
}

static size_t lay_out(unsigned int format)
{
	bool group = format & PERF_FORMAT_GROUP;
	size_t count = 0;

	put(&count, group ? MEMBERS : expected_result(format, 0).value);
	put(&count, expected_result(format, 0).enabled);
	put(&count, expected_result(format, 0).running);
	for (size_t i = 0; i < members_of(format); i++) {
		put(&count, group ? expected_result(format, i).value : 0);
		put(&count, expected_result(format, i).id);
		put(&count, expected_result(format, i).lost);
	}
	return count * WORD;
}

/* Makes @e an event whose read gives the first @size bytes of the words. */
static struct event *fake_event(struct event *e, unsigned int format, size_t size)
{
	static int ends[2] = { -1, -1 };

	close(ends[0]);
	if (pipe(ends) || write(ends[1], words, size) != (ssize_t)size || close(ends[1]))
		abort();
	event_init(e, 0);
	e->attr.read_format = format;
	e->fd = ends[0];
	return e;
}

TEST(each_is_decoded)
{
	for (unsigned int format = 0; format < FORMATS; format++) {
		size_t size = lay_out(format);
		struct event_result result;

		EXPECT_EQ(size, read_format_size(format, MEMBERS)) TH_LOG("format %#x", format);
		ASSERT_EQ(members_of(format), read_format_members(format, words, size));
		for (size_t i = 0; i < members_of(format); i++) {
			memset(&result, 0xff, sizeof(result));
			read_format_decode(format, words, i, &result);
			EXPECT_TRUE(is_expected(&result, format, i)) TH_LOG("format %#x", format);
		}
	}
}

TEST(each_is_read)
{
	struct event events[MEMBERS];

	for (unsigned int format = 0; format < FORMATS; format++) {
		size_t size = lay_out(format);

		ASSERT_EQ(0, event_read(fake_event(events, format, size)));
		EXPECT_TRUE(is_expected(&events->result, format, 0)) TH_LOG("format %#x", format);
		ASSERT_EQ(0,
			  event_read_group(fake_event(events, format, size), members_of(format)));
		for (size_t i = 0; i < members_of(format); i++) {
			EXPECT_TRUE(is_expected(&events[i].result, format, i))
			TH_LOG("format %#x", format);
		}
	}
}

TEST(short_data_is_rejected)
{
	struct event e;

	for (unsigned int format = 0; format < FORMATS; format++) {
		for (size_t size = lay_out(format); size--;) {
			ASSERT_EQ(-1, read_format_members(format, words, size));
			ASSERT_EQ(EBADMSG, errno);
			ASSERT_EQ(-1, event_read(fake_event(&e, format, size)));
			/* End of file is how a pinned event says that it has no counter. */
			ASSERT_EQ(size ? EBADMSG : ENODATA, errno);
			ASSERT_EQ(&e, event_take_failed());
			ASSERT_EQ(NULL, event_take_failed());
		}
	}
}

TEST(wrong_member_counts_are_rejected)
{
	/* Times the 24 bytes of a member, the last two wrap to a size that would fit. */
	static const unsigned long long counts[] = { 0, MEMBERS + 1, ~0ULL, 1ULL << 61,
						     (1ULL << 63) + MEMBERS };
	const unsigned int format = FORMATS - 1;
	size_t size = lay_out(format);
	struct event events[MEMBERS];

	EXPECT_EQ(-1, event_read_group(fake_event(events, format, size), MEMBERS - 1));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(-1, event_read(fake_event(events, format, size + WORD)));
	EXPECT_EQ(EBADMSG, errno);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		words[0] = counts[i];
		EXPECT_EQ(-1, read_format_members(format, words, size)) TH_LOG("%llu", counts[i]);
	}
}

TEST_HARNESS_MAIN
