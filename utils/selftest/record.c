// SPDX-License-Identifier: GPL-2.0
/* Each type of record is decoded, with and without sample_id_all. */
#include "kselftest_harness.h"

#include "lib/base/util.h"
#include "utils/selftest/lib/examples.h"

static struct built built;
static struct record r;

FIXTURE(decoded) {};
FIXTURE_VARIANT(decoded)
{
	bool sample_id_all;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(decoded, bare) { false };
FIXTURE_VARIANT_ADD(decoded, with_sample_id) { true };
/* clang-format on */

FIXTURE_SETUP(decoded)
{
}

FIXTURE_TEARDOWN(decoded)
{
}

static int parse(int which, bool sample_id_all)
{
	built = build_example(which, sample_id_all);
	memset(&r, 0xff, sizeof(r));
	return record_parse(&r, &built.attr, built.bytes, sizeof(built.bytes));
}

#define PARSE(which) ASSERT_EQ(0, parse(which, variant->sample_id_all))

/* The examples number their fields, so these values count up from @first. */
#define EXPECT_SERIES(first, ...)                               \
	do {                                                    \
		const u64 seen[] = { __VA_ARGS__ };             \
		for (size_t n = 0; n < ARRAY_SIZE(seen); n++) { \
			EXPECT_EQ((first) + n, seen[n]);        \
		}                                               \
	} while (0)

static bool holds(struct record_bytes span, size_t count, const char *text)
{
	return span.count == count && !strncmp((const char *)span.bytes, text, count);
}

TEST_F(decoded, sample)
{
	const struct record_sample *s = &r.sample;
	struct event_result leader, sibling;

	PARSE(FULL_SAMPLE);
	EXPECT_SERIES(1, r.origin.identifier, s->ip, r.origin.pid, r.origin.tid, r.origin.time,
		      s->addr, r.origin.id, r.origin.stream_id, r.origin.cpu, s->period);
	ASSERT_EQ(2, s->read.members);
	read_format_decode(built.attr.read_format, s->read.words, 0, &leader);
	read_format_decode(built.attr.read_format, s->read.words, 1, &sibling);
	EXPECT_SERIES(11, leader.value, leader.id, sibling.value, sibling.id);
	ASSERT_EQ(2, s->callchain.count);
	ASSERT_EQ(3, s->branches.count);
	ASSERT_EQ(1, s->branch_counters.count);
	EXPECT_SERIES(15, s->callchain.words[0], s->callchain.words[1], s->branch_hw_index,
		      s->branches.words[0], s->branches.words[1], s->branches.words[2],
		      s->branch_counters.words[0]);
	EXPECT_EQ(PERF_SAMPLE_REGS_ABI_32, s->user_registers.abi);
	EXPECT_EQ(PERF_SAMPLE_REGS_ABI_64, s->interrupted_registers.abi);
	ASSERT_EQ(2, s->user_registers.values.count);
	ASSERT_EQ(1, s->interrupted_registers.values.count);
	EXPECT_SERIES(22, s->user_registers.values.words[0], s->user_registers.values.words[1],
		      s->weight, s->data_source, s->transaction,
		      s->interrupted_registers.values.words[0], s->physical_addr, s->cgroup,
		      s->data_page_size, s->code_page_size);
	EXPECT_EQ(16, s->stack_room);
	EXPECT_TRUE(holds(s->stack, 5, "stack"));
	EXPECT_TRUE(holds(s->raw, 12, "raw data"));
	EXPECT_TRUE(holds(s->aux, 8, "aux"));
}

TEST_F(decoded, empty_fields)
{
	const struct record_sample *s = &r.sample;

	PARSE(EMPTY_SAMPLE);
	EXPECT_EQ(0, s->callchain.count | s->branches.count | s->branch_hw_index |
			     s->user_registers.values.count | s->stack.count | s->ip |
			     r.origin.pid);
	EXPECT_EQ(1, s->weight);
	PARSE(NO_BRANCHES_BUT_INDEX);
	EXPECT_SERIES(0, s->branches.count, s->branch_hw_index, s->weight);
}

TEST_F(decoded, simd_registers)
{
	const struct record_registers *user = &r.sample.user_registers;

	PARSE(SIMD_SAMPLE);
	ASSERT_EQ(4, user->vectors.count);
	ASSERT_EQ(1, user->predicates.count);
	EXPECT_SERIES(1, user->predicate_qwords, user->vector_qwords);
	EXPECT_SERIES(1, user->values.words[0], user->vectors.words[0], user->vectors.words[1],
		      user->vectors.words[2], user->vectors.words[3], user->predicates.words[0],
		      r.sample.weight);
}

TEST_F(decoded, deferred_callchain)
{
	PARSE(CALLCHAIN_DEFERRED);
	ASSERT_EQ(2, r.deferred.callchain.count);
	EXPECT_SERIES(1, r.deferred.cookie, r.deferred.callchain.words[0],
		      r.deferred.callchain.words[1]);
}

TEST_F(decoded, mappings)
{
	const struct record_mmap *m = &r.mmap;

	PARSE(MMAP);
	EXPECT_SERIES(0, m->prot, r.pid, r.tid, m->addr, m->length, m->offset);
	EXPECT_STREQ("/bin/sh", r.name);
	PARSE(MMAP2);
	EXPECT_SERIES(0, m->build_id.count, r.pid, r.tid, m->addr, m->length, m->offset, m->major,
		      m->minor, m->inode, m->inode_generation, m->prot, m->flags);
	EXPECT_STREQ("/bin/cat", r.name);
	PARSE(MMAP2_BUILD_ID);
	EXPECT_TRUE(holds(m->build_id, 5, "build"));
	EXPECT_SERIES(10, m->prot, m->flags);
	EXPECT_EQ(0, m->inode);
}

TEST_F(decoded, tasks)
{
	for (int which = FORK; which <= EXIT; which++) {
		PARSE(which);
		EXPECT_SERIES(1, r.pid, r.task.parent_pid, r.tid, r.task.parent_tid, r.task.time);
	}
	PARSE(COMM);
	EXPECT_SERIES(1, r.pid, r.tid);
	EXPECT_STREQ("name", r.name);
	PARSE(SWITCH_CPU_WIDE);
	EXPECT_SERIES(1, r.pid, r.tid);
	PARSE(NAMESPACES);
	ASSERT_EQ(4, r.namespaces.count);
	EXPECT_SERIES(1, r.pid, r.tid, r.namespaces.words[0], r.namespaces.words[1],
		      r.namespaces.words[2], r.namespaces.words[3]);
	PARSE(CGROUP);
	EXPECT_EQ(1, r.cgroup_id);
	EXPECT_STREQ("/a", r.name);
}

TEST_F(decoded, counts)
{
	PARSE(LOST);
	EXPECT_SERIES(1, r.lost.id, r.lost.count);
	PARSE(LOST_SAMPLES);
	EXPECT_EQ(0, r.lost.id);
	EXPECT_EQ(2, r.lost.count);
	for (int which = THROTTLE; which <= UNTHROTTLE; which++) {
		PARSE(which);
		EXPECT_SERIES(1, r.throttle.time, r.throttle.id, r.throttle.stream_id);
	}
	PARSE(READ);
	ASSERT_EQ(1, r.read.members);
	EXPECT_SERIES(1, r.pid, r.tid, r.read.words[0], r.read.words[1]);
}

TEST_F(decoded, kernel_code)
{
	PARSE(KSYMBOL);
	EXPECT_SERIES(1, r.ksymbol.addr, r.ksymbol.length, r.ksymbol.type, r.ksymbol.flags);
	EXPECT_STREQ("bpf", r.name);
	PARSE(BPF_EVENT);
	EXPECT_SERIES(1, r.bpf.type, r.bpf.flags, r.bpf.id);
	EXPECT_TRUE(holds(r.bpf.tag, 8, "the tag!"));
	PARSE(TEXT_POKE);
	EXPECT_EQ(1, r.text_poke.addr);
	EXPECT_TRUE(holds(r.text_poke.old_bytes, 2, "ab"));
	EXPECT_TRUE(holds(r.text_poke.new_bytes, 3, "cde"));
}

TEST_F(decoded, other_types_keep_their_body)
{
	for (int which = AUX; which <= FUTURE_TYPE; which++) {
		PARSE(which);
		EXPECT_EQ((void *)&built.words[1], r.body.bytes);
		EXPECT_EQ(build_example(which, false).header.size - WORD, r.body.count);
	}
}

TEST_F(decoded, header_and_sample_id)
{
	const struct record_origin *o = &r.origin;

	for (int which = MMAP; which < EXAMPLES; which++) {
		PARSE(which);
		EXPECT_EQ(0, memcmp(&built.header, &r.header, sizeof(r.header)));
		if (variant->sample_id_all) {
			EXPECT_SERIES(41, o->pid, o->tid, o->time, o->id, o->stream_id, o->cpu,
				      o->identifier);
		} else {
			EXPECT_EQ(0, o->pid | o->tid | o->time | o->id | o->stream_id | o->cpu);
		}
	}
}

TEST(type_names)
{
	for (unsigned int type = 1; type <= PERF_RECORD_CALLCHAIN_DEFERRED; type++) {
		EXPECT_STRNE("unknown", record_type_name(type));
	}
	EXPECT_STREQ("SWITCH_CPU_WIDE", record_type_name(15));
	EXPECT_STREQ("unknown", record_type_name(0));
	EXPECT_STREQ("unknown", record_type_name(PERF_RECORD_CALLCHAIN_DEFERRED + 1));
}

TEST_HARNESS_MAIN
