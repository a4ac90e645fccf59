// SPDX-License-Identifier: GPL-2.0
/* The AUX area lives as long as one of its mappings. ring/mapping has the checks of its layout. */
#include <sys/mman.h>

#include "lib/test.h"
#include "tests/common/tracer.h"

#define BYTES 1000
#define WRITABLE (PROT_READ | PROT_WRITE)

static void unmap(const struct tracer *tracer)
{
	ASSERT_OK(munmap((void *)tracer->area, tracer->size));
}

TEST(second_mapping_is_the_same_area)
{
	const unsigned char *second;
	struct tracer tracer;
	u64 head;

	tracer_init_any(&tracer);
	ASSERT_OK(event_open(&tracer.e));
	tracer_map(&tracer, false);
	tracer.ring.page->aux_size /= 2;
	EXPECT_ERRNO(aux_mmap(&tracer, WRITABLE), EINVAL, "a second mapping has the same size");
	tracer.ring.page->aux_size *= 2;
	tracer.ring.page->aux_offset += getpagesize();
	EXPECT_ERRNO(aux_mmap(&tracer, WRITABLE), EINVAL, "a second mapping has the same offset");
	tracer.ring.page->aux_offset -= getpagesize();
	second = aux_mmap(&tracer, WRITABLE);
	ASSERT_OK(second);

	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	head = tracer_stop(&tracer);
	EXPECT_THAT(!memcmp(second, tracer.area, tracer.size), "both mappings have the same data");
	unmap(&tracer);
	aux_set_tail(&tracer, head);
	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer) - head,
		     between(BYTES, tracer.is_known ? BYTES : tracer.size),
		     "the trace goes on while one mapping remains");
}

TEST(last_munmap_stops_the_trace)
{
	struct tracer tracer;
	u64 head;

	tracer_init_any(&tracer);
	tracer_start(&tracer, false);
	tracer_work(&tracer, BYTES);
	unmap(&tracer);
	head = aux_head(&tracer);
	EXPECT_VALUE(head, between(BYTES, tracer.is_known ? BYTES : tracer.size),
		     "munmap() stops the event, which publishes its trace");
	leave_cpu();
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), head, "without an AUX area nothing is written");
}

TEST(can_be_made_again)
{
	struct tracer tracer;

	tracer_init_known(&tracer);
	tracer_start(&tracer, false);
	tracer_work(&tracer, BYTES);
	tracer_stop(&tracer);
	unmap(&tracer);
	tracer.size = tracer.ring.page->aux_size *= 2;
	tracer.area = aux_mmap(&tracer, WRITABLE);
	ASSERT_OK(tracer.area);
	ASSERT_OK(event_enable(&tracer.e));
	tracer_work(&tracer, BYTES);
	EXPECT_VALUE(tracer_stop(&tracer), 2 * BYTES, "aux_head belongs to the ring buffer");
	expect_trace_at(&tracer, BYTES, BYTES, 0, "the driver sets up a new area of another size");
}

TEST_HARNESS_MAIN
