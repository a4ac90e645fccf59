// SPDX-License-Identifier: GPL-2.0
/* The ring reader, on memory that the test writes to as the kernel would. */
#include <sys/mman.h>

#include "kselftest_harness.h"

#include "utils/selftest/lib/random.h"
#include "utils/selftest/lib/records.h"

#define SIZE 256
#define MAX_WORDS (SIZE / WORD)

FIXTURE(ring)
{
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(ring)
{
	event_init(&self->e, 0);
	self->ring = fake_ring(&self->e, SIZE, false);
}

FIXTURE_TEARDOWN(ring)
{
	free_fake_ring(&self->ring);
}

static uint64_t *word_at(const struct ring *ring, uint64_t position)
{
	return (uint64_t *)(ring->data + position % ring->size);
}

/* A record of @words words. Each word of its body tells its @number and its place. */
static void put(struct ring *ring, size_t words, unsigned int number)
{
	struct perf_event_header header = { PERF_RECORD_AUX, number, words * WORD };
	bool backward = ring->event->attr.write_backward;
	uint64_t start = ring->page->data_head - (backward ? header.size : 0);

	memcpy(word_at(ring, start), &header, sizeof(header));
	for (size_t i = 1; i < words; i++)
		*word_at(ring, start + i * WORD) = number << 8 | i;
	ring->page->data_head = backward ? start : start + header.size;
}

static bool next_is(struct ring *ring, size_t words, unsigned int number)
{
	struct record record;

	if (ring_next(ring, &record) != 1 || record.header.misc != number ||
	    record.body.count != (words - 1) * WORD)
		return false;
	for (size_t i = 1; i < words; i++)
		if (((const uint64_t *)record.body.bytes)[i - 1] != (number << 8 | i))
			return false;
	return true;
}

/* 0 at the end of the ring, else the errno, or -1 if there is a record. */
static int end_of(struct ring *ring)
{
	struct record record;
	int got = ring_next(ring, &record);

	return got < 0 ? errno : -got;
}

static void start_at(struct ring *ring, uint64_t position)
{
	ring->position = ring->page->data_head = ring->page->data_tail = position;
}

TEST_F(ring, wraps_at_every_word)
{
	static const uint64_t laps[] = { 0, (1ULL << 32) - SIZE, -SIZE };
	struct ring *ring = &self->ring;

	for (size_t start = 0; start < ARRAY_SIZE(laps) * SIZE; start += WORD) {
		for (size_t words = 1; words <= MAX_WORDS; words++) {
			start_at(ring, laps[start / SIZE] + start % SIZE);
			ASSERT_EQ(0, end_of(ring));
			put(ring, words, words);
			ASSERT_TRUE(next_is(ring, words, words))
			TH_LOG("%zu words at %zu", words, start);
			ASSERT_EQ(0, end_of(ring));
		}
	}
}

TEST_F(ring, gives_room_back_record_by_record)
{
	put(&self->ring, 3, 1);
	put(&self->ring, MAX_WORDS - 3, 2);
	ASSERT_TRUE(next_is(&self->ring, 3, 1));
	EXPECT_EQ(3 * WORD, self->ring.page->data_tail);
	put(&self->ring, 3, 3);
	ASSERT_TRUE(next_is(&self->ring, MAX_WORDS - 3, 2));
	ASSERT_TRUE(next_is(&self->ring, 3, 3));
	EXPECT_EQ(SIZE + 3 * WORD, self->ring.page->data_tail);
}

TEST_F(ring, record_outlasts_its_room)
{
	struct record record;

	put(&self->ring, 2, 1);
	ASSERT_EQ(1, ring_next(&self->ring, &record));
	put(&self->ring, MAX_WORDS, 2);
	EXPECT_EQ(1 << 8 | 1, *(const uint64_t *)record.body.bytes);
}

TEST_F(ring, bad_sizes)
{
	static const uint16_t sizes[] = { 0, 4, 12, 5 * WORD, SIZE + WORD, UINT16_MAX };

	put(&self->ring, 4, 1);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		((struct perf_event_header *)self->ring.data)->size = sizes[i];
		EXPECT_EQ(EBADMSG, end_of(&self->ring)) TH_LOG("size %u", sizes[i]);
		EXPECT_EQ(0, self->ring.page->data_tail);
	}
}

TEST_F(ring, bad_heads)
{
	put(&self->ring, 1, 1);
	self->ring.page->data_head = SIZE + WORD;
	EXPECT_EQ(EBADMSG, end_of(&self->ring));
	self->ring.page->data_head = -WORD;
	EXPECT_EQ(EBADMSG, end_of(&self->ring));
	self->ring.page->data_head = WORD / 2;
	EXPECT_EQ(EBADMSG, end_of(&self->ring));
}

TEST_F(ring, overwritten)
{
	struct ring *ring = &self->ring;

	ring->overwrite = true;
	put(ring, 2, 1);
	put(ring, MAX_WORDS - 2, 2);
	ASSERT_TRUE(next_is(ring, 2, 1));
	put(ring, 3, 3);
	EXPECT_EQ(EOVERFLOW, end_of(ring));
	ring_rewind(ring);
	EXPECT_EQ(0, end_of(ring));
	put(ring, 5, 4);
	EXPECT_TRUE(next_is(ring, 5, 4));
	/* The page of such a ring is read-only. */
	EXPECT_EQ(0, ring->page->data_tail);
}

TEST_F(ring, backward_gives_the_newest_whole_records)
{
	struct ring *ring = &self->ring;
	size_t words[500];

	self->e.attr.write_backward = ring->overwrite = true;
	EXPECT_EQ(0, end_of(ring));
	for (int newest = 0; newest < (int)ARRAY_SIZE(words); newest++) {
		size_t room = MAX_WORDS;

		words[newest] = 1 + random_below(newest % 50 == 49 ? MAX_WORDS : 6);
		put(ring, words[newest], newest);
		ring_rewind(ring);
		for (int i = newest; i >= 0 && words[i] <= room; room -= words[i--]) {
			ASSERT_TRUE(next_is(ring, words[i], i)) TH_LOG("%d of %d", i, newest);
		}
		ASSERT_EQ(0, end_of(ring)) TH_LOG("after %d", newest);
	}
	put(ring, MAX_WORDS, 0);
	EXPECT_EQ(EOVERFLOW, end_of(ring));
	EXPECT_EQ(0, ring->page->data_tail);
}

TEST_F(ring, mutated)
{
	struct ring *ring = &self->ring;
	size_t parsed = 0;

	for (int round = 0; round < 50000; round++) {
		const char *broken;

		self->e.attr.write_backward = round % 2;
		ring->overwrite = round % 4 / 2;
		start_at(ring, round % 3 ? random_magnitude() * WORD : 0);
		for (int i = random_below(12); i > 0; i--)
			put(ring, 1 + random_below(6), i);
		if (self->e.attr.write_backward)
			ring_rewind(ring);
		for (int i = random_below(8); i > 0; i--)
			((unsigned char *)ring->data)[random_below(SIZE)] ^= 1 << random_below(8);
		if (!random_below(8))
			ring->position += random_magnitude();
		broken = broken_by_reader(ring, &parsed);
		ASSERT_EQ(NULL, broken) TH_LOG("round %d breaks: %s", round, broken);
	}
	EXPECT_LT(50000, parsed);
}

/* A file stands in for the event. Its ring is larger than the largest record. */
TEST(mapped)
{
	size_t page = getpagesize(), pages = (128 << 10) / page, words = UINT16_MAX / WORD;
	struct ring ring, again;
	struct record record;
	struct event e;

	event_init(&e, 0);
	EXPECT_EQ(-1, ring_map(&ring, &e, 1, false));
	EXPECT_EQ(EBADF, errno);
	e.fd = memfd_create("ring", 0);
	ASSERT_EQ(0, ftruncate(e.fd, (pages + 1) * page));
	EXPECT_EQ(-1, ring_map(&ring, &e, 0, false));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(-1, ring_map(&ring, &e, SIZE_MAX / page + 2, false));
	EXPECT_EQ(EINVAL, errno);

	ASSERT_EQ(0, ring_map(&ring, &e, pages, false));
	start_at(&ring, pages * page - WORD);
	put(&ring, words, 1);
	put(&ring, 2, 2);
	ASSERT_EQ(1, ring_next(&ring, &record));
	EXPECT_EQ(words * WORD, record.header.size);
	/* A new mapping goes on where the last reader stopped. */
	ASSERT_EQ(0, ring_map(&again, &e, pages, false));
	ring_unmap(&ring);
	EXPECT_TRUE(next_is(&again, 2, 2));
	ring_unmap(&again);
	ring_unmap(&again);
}

TEST_HARNESS_MAIN
