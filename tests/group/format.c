// SPDX-License-Identifier: GPL-2.0
/* For each read_format, read() returns the documented layout and needs a buffer of that size. */
#include "lib/test.h"

enum {
	LEADER,
	DISABLED_EARLY,
	READER,
	MEMBERS
};

#define MAX_WORDS (3 + 3 * MEMBERS)

/* The layout is spelled out here, so that the library's decoder cannot hide an error. */
static size_t expected_layout(u64 *words, u64 format, const struct event *members)
{
	bool group = format & PERF_FORMAT_GROUP;
	size_t count = 0;

	words[count++] = group ? MEMBERS : members[READER].result.value;
	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		words[count++] = members->result.enabled;
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		words[count++] = members->result.running;
	for (int i = group ? LEADER : READER; i < MEMBERS; i++) {
		if (group)
			words[count++] = members[i].result.value;
		if (format & PERF_FORMAT_ID)
			words[count++] = members[i].result.id;
		if (format & PERF_FORMAT_LOST)
			words[count++] = 0;
	}
	return count;
}

/* The three counts differ. With a second CPU, so do time_enabled and time_running. */
static void run_group(struct event *members, u64 format)
{
	int cpu = target_cpu();

	group_init_source(members, MEMBERS, &source_page_faults);
	members[READER].attr.config = PERF_COUNT_SW_DUMMY;
	members[READER].attr.read_format = format;
	for (int i = 0; i < MEMBERS; i++)
		ASSERT_OK(event_open_with_options(&members[i], 0, cpu, members->fd));
	ASSERT_OK(event_enable(members));
	work_touch_pages(2);
	ASSERT_OK(event_disable(&members[DISABLED_EARLY]));
	work_touch_pages(2);
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING && format < PERF_FORMAT_LOST &&
	    target_has_other_cpu()) {
		move_to_cpu(0, target_other_cpu());
		move_to_cpu(0, cpu);
	}
	ASSERT_OK(event_disable(members));
	read_each(members, READER);
	for (int i = 0; i < MEMBERS; i++)
		ASSERT_OK(event_id(&members[i], &members[i].result.id));
}

TEST(every_format_has_its_layout)
{
	for (u64 format = 0; format < READ_FORMATS; format++) {
		u64 expected[MAX_WORDS], words[MAX_WORDS + 1];
		struct event members[MEMBERS];
		size_t count, size;
		int fd;

		run_group(members, format);
		fd = members[READER].fd;
		count = expected_layout(expected, format, members);
		size = count * sizeof(u64);
		memset(words, 0xff, sizeof(words));
		EXPECT_ERRNO(read(fd, words, size - 1), ENOSPC, "read_format %#llx needs %zu bytes",
			     format, size);
		EXPECT_ERRNO(read(fd, (void *)8, size), EFAULT,
			     "read_format %#llx rejects a bad pointer", format);
		EXPECT_VALUE(read(fd, words, size), size,
			     "read_format %#llx fits a buffer of the exact size", format);
		EXPECT_VALUE(read(fd, words, sizeof(words)), size,
			     "read_format %#llx returns the same size for a larger buffer", format);
		EXPECT_VALUE(words[count], ~0ULL, "read_format %#llx writes nothing past its size",
			     format);
		for (size_t i = 0; i < count; i++)
			EXPECT_VALUE(words[i], expected[i],
				     "word %zu of read_format %#llx matches the ABI", i, format);
		for (int i = MEMBERS; i--;)
			event_close(&members[i]);
	}
}

SOURCE_FIXTURE(order, ALL_SOURCES);

TEST_F(order, members_come_as_they_joined)
{
	struct event members[MEMBERS];

	group_init_source(members, MEMBERS, variant->source);
	members->attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	for (int i = 0; i < MEMBERS; i++) {
		members[i].attr.disabled = 0;
		ASSERT_OK(event_open_with_group(&members[i], members->fd));
		source_work(variant->source, 1);
	}
	ASSERT_OK(event_read_group(members, MEMBERS));
	for (int i = 0; i < MEMBERS; i++) {
		u64 id;

		ASSERT_OK(event_id(&members[i], &id));
		EXPECT_NOISY_COUNT(&members[i], MEMBERS - i,
				   "a read of an active group updates member %d", i);
		EXPECT_RESULT(&members[i], id, id, "member %d has its own id", i);
		EXPECT_THAT(id != members[(i + 1) % MEMBERS].result.id, "ids are unique");
	}
}

TEST_F(order, disabled_member_keeps_its_place)
{
	struct event members[MEMBERS];

	group_init_source(members, MEMBERS, variant->source);
	members->attr.read_format |= PERF_FORMAT_GROUP;
	group_open(members, MEMBERS);
	ASSERT_OK(event_enable(members));
	source_work(variant->source, 1);
	ASSERT_OK(event_disable(&members[DISABLED_EARLY]));
	source_work(variant->source, 1);
	ASSERT_OK(event_read_group(members, MEMBERS));
	for (int i = 0; i < MEMBERS; i++)
		EXPECT_NOISY_COUNT(&members[i], i == DISABLED_EARLY ? 1 : 2,
				   "member %d has its own count", i);
}

static void expect_sampled_members(struct event *sampler, struct ring *ring, unsigned int count)
{
	struct record record;

	sample_load(sampler, fresh_page(), 0);
	ASSERT_RECORD(ring, &record, SAMPLE, "a page fault generates a sample");
	EXPECT_VALUE(record.sample.read.members, count, "a sample has the group's present members");
}

/* The size of a sample is computed ahead, for each member, whenever the group changes. */
TEST(samples_follow_the_group)
{
	for (int index = 0; index < 2; index++) {
		struct event members[3], *sampler = &members[index];
		struct ring ring;

		group_init_source(members, 3, &source_page_faults);
		members->attr.disabled = 0;
		sampler->attr.disabled = 1;
		sampler->attr.sample_period = 1;
		sampler->attr.sample_type = PERF_SAMPLE_READ;
		sampler->attr.read_format |= PERF_FORMAT_GROUP;
		group_open(members, 2);
		ring_attach(&ring, sampler, 1);
		expect_sampled_members(sampler, &ring, 2);
		ASSERT_OK(event_open_with_group(&members[2], members->fd));
		expect_sampled_members(sampler, &ring, 3);
		event_close(&members[2]);
		expect_sampled_members(sampler, &ring, 2);
	}
}

TEST_HARNESS_MAIN
