// SPDX-License-Identifier: GPL-2.0
/*
 * On a 64-bit kernel, a 32-bit program has the same ioctls, though their numbers hold the size of its
 * pointers. It is watched and sampled by the rules of its own architecture.
 */
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>

#include "lib/test.h"
#include "tests/common/compat.h"

#define WITH_SIZE(request, size) _IOC(_IOC_DIR(request), _IOC_TYPE(request), _IOC_NR(request), size)
/* clang-format off */
#define REQUEST(name, size) { #name, PERF_EVENT_IOC_##name, WITH_SIZE(PERF_EVENT_IOC_##name, size) }
/* clang-format on */

/* Each ioctl whose argument is an address. MODIFY_ATTRIBUTES needs the period unchanged. */
static const struct request {
	const char *name;
	uint32_t native, compat;
} requests[] = {
	REQUEST(MODIFY_ATTRIBUTES, sizeof(uint32_t)),
	REQUEST(PERIOD, sizeof(u64)),
	REQUEST(ID, sizeof(uint32_t)),
	REQUEST(SET_FILTER, sizeof(uint32_t)),
	REQUEST(QUERY_BPF, sizeof(uint32_t)),
};

FIXTURE(compat)
{
	struct compat child;
};

FIXTURE_SETUP(compat)
{
	REQUIRE(perf);
}

FIXTURE_TEARDOWN(compat)
{
	compat_finish(&self->child);
}

/* An event's attr is an argument that each request can read, and that some accept. */
static void compare_ioctls(struct compat *child, const struct source *source)
{
	struct event e;

	event_init_sampler(&e, source, 0);
	e.attr.sample_max_stack = 0;
	ASSERT_OK(event_open(&e));
	ASSERT_OK(fcntl(e.fd, F_SETFD, 0));
	compat_start(child);
	for (const struct request *r = requests; r < requests + ARRAY_SIZE(requests); r++) {
		struct event native = e, compat = e;
		int error = ioctl(e.fd, r->native, &native.attr) ? errno : 0;

		if (EXPECT_ERRNO(compat_ioctl(child, e.fd, r->compat, &compat.attr), error,
				 "PERF_EVENT_IOC_%s has the same result in a 32-bit program",
				 r->name))
			EXPECT_THAT(!memcmp(native.attr_padding, compat.attr_padding,
					    COMPAT_ARGUMENT_SIZE),
				    "PERF_EVENT_IOC_%s writes the same to a 32-bit program",
				    r->name);
	}
}

TEST_F(compat, ioctls_of_a_software_event)
{
	compare_ioctls(&self->child, &source_page_faults);
}

TEST_F(compat, ioctls_of_a_watchpoint)
{
	compare_ioctls(&self->child, &source_watchpoint);
}

TEST_F(compat, watches_each_part_of_a_word)
{
	struct event e;

	event_init_source(&e, &source_watchpoint);
	e.attr.disabled = 0;
	compat_start(&self->child);
	compat_store(&self->child, COMPAT_SPARE);
	for (unsigned int length = 1; length <= 4; length *= 2) {
		for (unsigned int offset = 0; offset < 4; offset += length) {
			e.attr.bp_addr = COMPAT_SPARE + offset;
			e.attr.bp_len = length;
			if (!EXPECT_ERRNO(event_open_with_pid(&e, self->child.pid), 0,
					  "a 32-bit task can have %u bytes watched at offset %u",
					  length, offset))
				continue;
			for (unsigned int byte = offset; byte < offset + length; byte++)
				compat_store(&self->child, COMPAT_SPARE + byte);
			/* An Arm core may report any access to the same doubleword. */
			compat_store(&self->child, COMPAT_SPARE + 64);
			ASSERT_OK(event_read(&e));
			EXPECT_RESULT(&e, value, length,
				      "a store to each of %u bytes at offset %u counts", length,
				      offset);
			event_close(&e);
		}
	}
}

TEST_F(compat, breaks_at_an_instruction)
{
	struct event e;

	event_init_source(&e, &source_watchpoint);
	compat_start(&self->child);
	e.attr.disabled = 0;
	e.attr.bp_type = HW_BREAKPOINT_X;
	e.attr.bp_addr = self->child.store_ip;
	e.attr.bp_len = COMPAT_MACHINE == EM_ARM ? 4 : sizeof(long);
	ASSERT_OK(event_open_with_pid(&e, self->child.pid));
	compat_store(&self->child, COMPAT_SPARE);
	compat_store(&self->child, COMPAT_SPARE);
	ASSERT_OK(event_read(&e));
	EXPECT_RESULT(&e, value, 2, "a breakpoint counts a 32-bit task's instruction");
	if (COMPAT_MACHINE != EM_ARM)
		return;
	e.attr.bp_addr += 2;
	e.attr.bp_len = 2;
	EXPECT_ERRNO(event_open_with_pid(&e, self->child.pid), 0,
		     "a 32-bit task can have a breakpoint on a Thumb instruction's halfword");
	e.attr.bp_addr = self->child.store_ip;
	e.attr.bp_len = 1;
	EXPECT_ERRNO(event_open_with_pid(&e, self->child.pid), EINVAL,
		     "a 32-bit task's breakpoint has 2 or 4 bytes, whoever opens it");
}

TEST_F(compat, samples_have_its_registers)
{
	const struct record_registers *registers;
	struct record record;
	struct ring ring;
	struct event e;

	event_init_sampler(&e, &source_page_faults,
			   PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_REGS_USER);
	e.attr.sample_period = 1;
	e.attr.sample_regs_user = 1 << COMPAT_REG_ADDRESS | 1 << COMPAT_REG_IP;
	compat_start(&self->child);
	ASSERT_OK(event_open_with_pid(&e, self->child.pid));
	ring_attach(&ring, &e, 1);
	ASSERT_OK(event_enable(&e));
	compat_store(&self->child, COMPAT_SPARE);
	do
		ASSERT_RECORD(&ring, &record, SAMPLE, "a 32-bit task's page fault is sampled");
	while (record.sample.addr != COMPAT_SPARE);

	registers = &record.sample.user_registers;
	EXPECT_VALUE(record.sample.ip, self->child.store_ip, "the ip is that of the store");
	if (!EXPECT_VALUE(registers->abi, PERF_SAMPLE_REGS_ABI_32,
			  "a 32-bit task has PERF_SAMPLE_REGS_ABI_32"))
		return;
	EXPECT_VALUE(registers->values.words[0], COMPAT_SPARE,
		     "a general register has its 32-bit number");
	EXPECT_VALUE(registers->values.words[1], self->child.store_ip,
		     "the program counter has its 32-bit number");
}

TEST_HARNESS_MAIN
