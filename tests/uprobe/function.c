// SPDX-License-Identifier: GPL-2.0
/*
 * A uprobe counts each entry to a function, a uretprobe each return, without changing its
 * behaviour.
 */
#include "lib/require/privilege.h"
#include "lib/source/trace.h"
#include "lib/test.h"
#include "tests/common/trace.h"

/* The ref_ctr, incremented while the function is probed. It must be file-backed. */
static volatile unsigned short semaphore __attribute__((section(".data")));

TEST(obeys_the_general_rules)
{
	expect_trace_rules(&source_uprobe);
}

TEST(survives_a_context_swap)
{
	struct event e;

	event_init_source(&e, &source_uprobe);
	e.attr.disabled = 0;
	e.attr.inherit = 1;
	ASSERT_OK(event_open(&e));
	child_work(child_start(), &source_uprobe, 2);
	source_work(&source_uprobe, 1);
	ASSERT_OK(event_read(&e));
	if (EXPECT_RESULT(&e, value, at_least(3 * source_uprobe.per_unit),
			  "a uprobe keeps counting after a context swap"))
		EXPECT_NOISY_COUNT(&e, 3, "a uprobe counts each call once");
}

/* All uprobes at one offset must share ref_ctr_offset, even those of a concurrent test run. */
static __attribute__((noinline)) unsigned long guarded_function(unsigned long argument)
{
	asm volatile("" : "+r"(argument));
	return argument + 1;
}

TEST(entry_and_return)
{
	unsigned long (*volatile function)(unsigned long) = guarded_function;
	struct event entry, retprobe;
	struct record record;
	struct ring ring;

	event_init_sampler(&entry, &source_uprobe,
			   PERF_SAMPLE_IP | PERF_SAMPLE_ID | PERF_SAMPLE_ADDR);
	entry.attr.sample_period = 1;
	entry.attr.disabled = 0;
	entry.attr.config = file_offset_of((void *)&semaphore) << 32;
	entry.attr.probe_offset = file_offset_of(guarded_function);
	retprobe = entry;
	retprobe.attr.config |= PROBE_RETURN;
	semaphore = 0;
	ASSERT_OK(event_open(&entry));
	ring_attach(&ring, &entry, 1);
	ASSERT_OK(event_open(&retprobe));
	ASSERT_OK(event_ioctl(&retprobe, PERF_EVENT_IOC_SET_OUTPUT, entry.fd));
	EXPECT_VALUE(semaphore, 1, "a uprobe increments its reference counter");

	for (unsigned long call = 0; call < 3; call++) {
		EXPECT_VALUE(function(call), call + 1, "a probed function returns the same result");
		ASSERT_RECORD(&ring, &record, SAMPLE, "function entry generates a sample");
		EXPECT_VALUE(record.origin.id, id_of(&entry), "the uprobe's sample comes first");
		EXPECT_VALUE(record.sample.ip, (uintptr_t)guarded_function,
			     "the sample's ip is the probed address");
		EXPECT_VALUE(record.sample.addr, 0, "a probe has no data address");
		ASSERT_RECORD(&ring, &record, SAMPLE, "function return generates a sample");
		EXPECT_VALUE(record.origin.id, id_of(&retprobe),
			     "the uretprobe's sample comes second");
		EXPECT_THAT(record.sample.ip != (uintptr_t)guarded_function,
			    "a uretprobe sample's ip is not the function entry");
	}
	ring_unmap(&ring);
	event_close(&retprobe);
	event_close(&entry);
	EXPECT_VALUE(semaphore, 0, "the last close decrements the reference counter");
	EXPECT_VALUE(function(1), 2, "a function works after its uprobe is removed");
}

/* The kernel logs the refusal. */
TEST(has_one_reference_counter)
{
	struct event first, second;

	REQUIRE(intrusive);
	event_init_source(&first, &source_uprobe);
	first.attr.probe_offset = file_offset_of(guarded_function);
	second = first;
	first.attr.config = file_offset_of((void *)&semaphore) << 32;
	second.attr.config = first.attr.config + ((u64)sizeof(semaphore) << 32);
	ASSERT_OK(event_open(&first));
	EXPECT_ERRNO(event_open(&second), EINVAL,
		     "all uprobes on an instruction have the same ref_ctr_offset");
}

TEST(survives_exec)
{
	struct child *child;
	struct event e;

	event_init_source(&e, &source_uprobe);
	e.attr.enable_on_exec = 1;
	child = child_start();
	ASSERT_OK(event_open_with_pid(&e, child->pid));
	child_work(child, &source_uprobe, 1);
	child_exec(child);
	child_work(child, &source_uprobe, 2);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 2, "a uprobe is installed in each new mapping of its file");
}

TEST(refusals)
{
	struct event e, good;

	event_init_source(&good, &source_uprobe);
	e = good;
	e.attr.uprobe_path = (uintptr_t)"/no/such/file";
	EXPECT_ERRNO(event_open(&e), ENOENT, "uprobe_path must exist");
	e.attr.uprobe_path = (uintptr_t)"/";
	EXPECT_ERRNO(event_open(&e), EINVAL, "uprobe_path must be a regular file");
	e.attr.uprobe_path = 0;
	EXPECT_ERRNO(event_open(&e), EINVAL, "uprobe_path must not be NULL");
	e = good;
	e.attr.probe_offset = 1ULL << 30;
	EXPECT_ERRNO(event_open(&e), EINVAL, "probe_offset must be within the file");
	drop_privilege(CAPABILITY(PERFMON));
	EXPECT_ERRNO(event_open(&good), EACCES, "a uprobe needs more than CAP_PERFMON");
}

TEST(path_has_limits)
{
	static char path[PATH_MAX + 1];
	struct event e;

	event_init_source(&e, &source_uprobe);
	e.attr.uprobe_path = (uintptr_t)path;
	EXPECT_ERRNO(event_open(&e), EINVAL, "uprobe_path must not be empty");
	memset(path, '/', PATH_MAX);
	EXPECT_ERRNO(event_open(&e), E2BIG, "uprobe_path must fit PATH_MAX");
	e.attr.uprobe_path = 1;
	EXPECT_ERRNO(event_open(&e), EFAULT, "a bad uprobe_path pointer is rejected");
}

TEST_HARNESS_MAIN
