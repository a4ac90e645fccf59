// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry point for the record parser and the ring reader. */
#include <stdio.h>

#include "utils/selftest/lib/records.h"

/* The input begins with this. The rest is a record, and also what a ring holds. */
struct setting {
	uint64_t head;
	uint32_t sample_type, branch_sample_type;
	int16_t unread;
	uint8_t read_format, user_registers, interrupted_registers, ring_order;
	uint8_t sample_id_all : 1, backward : 1, overwrite : 1, fix_size : 1;
};

static void require(const char *broken)
{
	if (!broken)
		return;
	fprintf(stderr, "the input breaks: %s\n", broken);
	abort();
}

static void read_as_ring(const struct setting *setting, const struct event *e, const char *bytes,
			 size_t size)
{
	struct ring ring = fake_ring(e, WORD << setting->ring_order % 10, setting->overwrite);
	size_t parsed = 0;

	ring.page->data_head = setting->head;
	ring.position = setting->head - setting->unread;
	for (size_t i = 0; i < size && i < ring.size; i++)
		((char *)ring.data)[(ring.position + i) % ring.size] = bytes[i];
	require(broken_by_reader(&ring, &parsed));
	free_fake_ring(&ring);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	struct setting setting;
	size_t parsed = 0;
	struct event e;
	void *bytes;

	if (size <= sizeof(setting))
		return 0;
	memcpy(&setting, data, sizeof(setting));
	size -= sizeof(setting);
	bytes = memcpy(malloc(size), data + sizeof(setting), size);
	/* Few inputs would get past the header by chance. */
	if (setting.fix_size && size >= WORD)
		((struct perf_event_header *)bytes)->size = size / WORD * WORD;

	event_init(&e, 0);
	e.attr.sample_type = setting.sample_type;
	e.attr.branch_sample_type = setting.branch_sample_type;
	e.attr.read_format = setting.read_format;
	e.attr.sample_regs_user = setting.user_registers;
	e.attr.sample_regs_intr = setting.interrupted_registers;
	e.attr.sample_id_all = setting.sample_id_all;
	e.attr.write_backward = setting.backward;
	require(broken_by_parser(&e.attr, bytes, size, &parsed));
	read_as_ring(&setting, &e, bytes, size);
	free(bytes);
	return 0;
}
