// SPDX-License-Identifier: GPL-2.0
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "pmu/format.h"
#include "pmu/internal.h"
#include "pmu/record.h"

#define WORD sizeof(uint64_t)
#define BUILD_ID_MAX_SIZE 20
#define BPF_TAG_BYTES 8
#define WORDS_PER_BRANCH 3
#define SAMPLE_ID_FIELDS                                                               \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* Once it has run over its end it yields nothing, so only the last step needs a check. */
struct cursor {
	const unsigned char *next, *end;
	const struct perf_event_attr *attr;
	bool overrun, empty_branches_have_index;
};

static bool is_consumed(const struct cursor *in)
{
	return !in->overrun && in->next == in->end;
}

/* All access to the record goes through here. */
static const void *take(struct cursor *in, uint64_t count, size_t each)
{
	const void *taken = in->next;

	in->overrun |= count > (size_t)(in->end - in->next) / each;
	if (in->overrun)
		return NULL;
	in->next += count * each;
	return taken;
}

/* clang-format off */
#define DEFINE_TAKE(name, type)				\
	static type name(struct cursor *in)			\
	{							\
		const void *taken = take(in, 1, sizeof(type));	\
		type value = 0;					\
								\
		if (taken)					\
			memcpy(&value, taken, sizeof(value));	\
		return value;					\
	}
/* clang-format on */

DEFINE_TAKE(take_u16, uint16_t)
DEFINE_TAKE(take_u32, uint32_t)
DEFINE_TAKE(take_u64, uint64_t)

static bool has(const struct cursor *in, uint64_t field)
{
	return in->attr->sample_type & field;
}

static uint64_t take_field(struct cursor *in, uint64_t field)
{
	return has(in, field) ? take_u64(in) : 0;
}

static struct record_words take_words(struct cursor *in, uint64_t count, size_t words_each)
{
	const unsigned long long *words = take(in, count, words_each * WORD);

	return (struct record_words) { words, words ? count * words_each : 0 };
}

static struct record_bytes take_bytes(struct cursor *in, uint64_t count)
{
	const unsigned char *bytes = take(in, count, 1);

	return (struct record_bytes) { bytes, bytes ? count : 0 };
}

/* The size of a field that the kernel pads to whole words. */
static uint64_t aligned(struct cursor *in, uint64_t size)
{
	in->overrun |= size % WORD != 0;
	return size;
}

static const char *take_name(struct cursor *in)
{
	size_t length = strnlen((const char *)in->next, in->end - in->next);

	return take(in, length / WORD + 1, WORD);
}

static void take_task(struct cursor *in, unsigned int *pid, unsigned int *tid)
{
	*pid = take_u32(in);
	*tid = take_u32(in);
}

static struct record_values take_values(struct cursor *in)
{
	uint64_t format = in->attr->read_format;
	ssize_t members = in->overrun ? -1 :
					read_format_members(format, (const void *)in->next,
							    in->end - in->next);

	in->overrun |= members < 0;
	if (in->overrun)
		return (struct record_values) { 0 };
	return (struct record_values) { take(in, read_format_size(format, members), 1), members };
}

/* In a sample, the address comes between the time and the id. */
static void take_id_fields(struct cursor *in, struct record_origin *origin,
			   unsigned long long *addr)
{
	if (has(in, PERF_SAMPLE_TID))
		take_task(in, &origin->pid, &origin->tid);
	origin->time = take_field(in, PERF_SAMPLE_TIME);
	if (addr)
		*addr = take_field(in, PERF_SAMPLE_ADDR);
	origin->id = take_field(in, PERF_SAMPLE_ID);
	origin->stream_id = take_field(in, PERF_SAMPLE_STREAM_ID);
	if (has(in, PERF_SAMPLE_CPU)) {
		origin->cpu = take_u32(in);
		in->overrun |= take_u32(in) != 0;
	}
}

static void take_branches(struct cursor *in, struct record_sample *sample)
{
	uint64_t count = take_u64(in), kinds = in->attr->branch_sample_type;

	if (kinds & PERF_SAMPLE_BRANCH_HW_INDEX && (count || in->empty_branches_have_index))
		sample->branch_hw_index = take_u64(in);
	sample->branches = take_words(in, count, WORDS_PER_BRANCH);
	if (kinds & PERF_SAMPLE_BRANCH_COUNTERS)
		sample->branch_counters = take_words(in, count, 1);
}

static struct record_words take_simd(struct cursor *in, uint64_t count, uint64_t qwords)
{
	uint64_t words;

	in->overrun |= __builtin_mul_overflow(count, qwords, &words);
	return take_words(in, words, 1);
}

static struct record_registers take_registers(struct cursor *in, uint64_t mask)
{
	struct record_registers registers = { .abi = take_u64(in) };
	uint64_t vectors, predicates;

	registers.values = take_words(in, registers.abi ? __builtin_popcountll(mask) : 0, 1);
	if (!(registers.abi & PERF_SAMPLE_REGS_ABI_SIMD))
		return registers;
	vectors = take_u64(in);
	registers.vector_qwords = take_u64(in);
	predicates = take_u64(in);
	registers.predicate_qwords = take_u64(in);
	registers.vectors = take_simd(in, vectors, registers.vector_qwords);
	registers.predicates = take_simd(in, predicates, registers.predicate_qwords);
	return registers;
}

static void take_stack(struct cursor *in, struct record_sample *sample)
{
	uint64_t copied;

	sample->stack_room = aligned(in, take_u64(in));
	if (!sample->stack_room)
		return;
	sample->stack = take_bytes(in, sample->stack_room);
	copied = take_u64(in);
	in->overrun |= copied > sample->stack.count;
	sample->stack.count = copied;
}

static void take_sample_fields(struct cursor *in, struct record *record)
{
	struct record_sample *sample = &record->sample;

	record->origin.identifier = take_field(in, PERF_SAMPLE_IDENTIFIER);
	sample->ip = take_field(in, PERF_SAMPLE_IP);
	take_id_fields(in, &record->origin, &sample->addr);
	sample->period = take_field(in, PERF_SAMPLE_PERIOD);
	if (has(in, PERF_SAMPLE_READ))
		sample->read = take_values(in);
	sample->callchain = take_words(in, take_field(in, PERF_SAMPLE_CALLCHAIN), 1);
	if (has(in, PERF_SAMPLE_RAW)) {
		sample->raw = take_bytes(in, take_u32(in));
		aligned(in, sizeof(uint32_t) + sample->raw.count);
	}
	if (has(in, PERF_SAMPLE_BRANCH_STACK))
		take_branches(in, sample);
	if (has(in, PERF_SAMPLE_REGS_USER))
		sample->user_registers = take_registers(in, in->attr->sample_regs_user);
	if (has(in, PERF_SAMPLE_STACK_USER))
		take_stack(in, sample);
	sample->weight = take_field(in, PERF_SAMPLE_WEIGHT_TYPE);
	sample->data_source = take_field(in, PERF_SAMPLE_DATA_SRC);
	sample->transaction = take_field(in, PERF_SAMPLE_TRANSACTION);
	if (has(in, PERF_SAMPLE_REGS_INTR))
		sample->interrupted_registers = take_registers(in, in->attr->sample_regs_intr);
	sample->physical_addr = take_field(in, PERF_SAMPLE_PHYS_ADDR);
	sample->cgroup = take_field(in, PERF_SAMPLE_CGROUP);
	sample->data_page_size = take_field(in, PERF_SAMPLE_DATA_PAGE_SIZE);
	sample->code_page_size = take_field(in, PERF_SAMPLE_CODE_PAGE_SIZE);
	sample->aux = take_bytes(in, take_field(in, PERF_SAMPLE_AUX));
}

/* An empty branch stack has hw_idx only if the driver supplied one; only header.size shows it. */
static void take_sample(struct cursor *in, struct record *record)
{
	struct cursor start = *in;

	take_sample_fields(in, record);
	if (is_consumed(in) || !(in->attr->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX))
		return;
	*in = start;
	in->empty_branches_have_index = true;
	record->sample = (struct record_sample) { 0 };
	take_sample_fields(in, record);
}

static void take_file_identity(struct cursor *in, struct record *record)
{
	struct record_mmap *mmap = &record->mmap;

	if (record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		const unsigned char *length = take(in, sizeof(uint32_t), 1);

		mmap->build_id = take_bytes(in, BUILD_ID_MAX_SIZE);
		mmap->build_id.count = length ? *length : 0;
		in->overrun |= mmap->build_id.count > BUILD_ID_MAX_SIZE;
		return;
	}
	mmap->major = take_u32(in);
	mmap->minor = take_u32(in);
	mmap->inode = take_u64(in);
	mmap->inode_generation = take_u64(in);
}

static void take_mmap(struct cursor *in, struct record *record)
{
	take_task(in, &record->pid, &record->tid);
	record->mmap.addr = take_u64(in);
	record->mmap.length = take_u64(in);
	record->mmap.offset = take_u64(in);
	if (record->header.type == PERF_RECORD_MMAP2) {
		take_file_identity(in, record);
		record->mmap.prot = take_u32(in);
		record->mmap.flags = take_u32(in);
	}
	record->name = take_name(in);
}

static void take_text_poke(struct cursor *in, struct record *record)
{
	size_t old_length, new_length;

	record->text_poke.addr = take_u64(in);
	old_length = take_u16(in);
	new_length = take_u16(in);
	record->text_poke.old_bytes = take_bytes(in, old_length);
	record->text_poke.new_bytes = take_bytes(in, new_length);
	take(in, -(2 * sizeof(uint16_t) + old_length + new_length) % WORD, 1);
}

static void take_sideband(struct cursor *in, struct record *record)
{
	switch (record->header.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		take_mmap(in, record);
		break;
	case PERF_RECORD_LOST:
		record->lost.id = take_u64(in);
		record->lost.count = take_u64(in);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		record->lost.count = take_u64(in);
		break;
	case PERF_RECORD_COMM:
		take_task(in, &record->pid, &record->tid);
		record->name = take_name(in);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		take_task(in, &record->pid, &record->task.parent_pid);
		take_task(in, &record->tid, &record->task.parent_tid);
		record->task.time = take_u64(in);
		break;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		record->throttle.time = take_u64(in);
		record->throttle.id = take_u64(in);
		record->throttle.stream_id = take_u64(in);
		break;
	case PERF_RECORD_READ:
		take_task(in, &record->pid, &record->tid);
		record->read = take_values(in);
		break;
	case PERF_RECORD_SWITCH:
		break;
	case PERF_RECORD_SWITCH_CPU_WIDE:
		take_task(in, &record->pid, &record->tid);
		break;
	case PERF_RECORD_NAMESPACES:
		take_task(in, &record->pid, &record->tid);
		record->namespaces = take_words(in, take_u64(in), 2);
		break;
	case PERF_RECORD_KSYMBOL:
		record->ksymbol.addr = take_u64(in);
		record->ksymbol.length = take_u32(in);
		record->ksymbol.type = take_u16(in);
		record->ksymbol.flags = take_u16(in);
		record->name = take_name(in);
		break;
	case PERF_RECORD_BPF_EVENT:
		record->bpf.type = take_u16(in);
		record->bpf.flags = take_u16(in);
		record->bpf.id = take_u32(in);
		record->bpf.tag = take_bytes(in, BPF_TAG_BYTES);
		break;
	case PERF_RECORD_CGROUP:
		record->cgroup_id = take_u64(in);
		record->name = take_name(in);
		break;
	case PERF_RECORD_TEXT_POKE:
		take_text_poke(in, record);
		break;
	case PERF_RECORD_CALLCHAIN_DEFERRED:
		record->deferred.cookie = take_u64(in);
		record->deferred.callchain = take_words(in, take_u64(in), 1);
		break;
	default:
		record->body = take_bytes(in, in->end - in->next);
	}
}

/* Takes sample_id off the end, so that a body of any length stops before it. */
static void take_sample_id(struct cursor *in, struct record_origin *origin)
{
	size_t size = WORD * __builtin_popcountll(in->attr->sample_type & SAMPLE_ID_FIELDS);
	struct cursor sample_id = *in;

	if (!take(&sample_id, size, 1)) {
		in->overrun = true;
		return;
	}
	in->end -= size;
	sample_id.next = in->end;
	take_id_fields(&sample_id, origin, NULL);
	origin->identifier = take_field(&sample_id, PERF_SAMPLE_IDENTIFIER);
	in->overrun |= sample_id.overrun;
}

int record_parse(struct record *record, const struct perf_event_attr *attr, const void *data,
		 size_t size)
{
	const struct perf_event_header *header = data;
	struct cursor in = { .attr = attr };

	memset(record, 0, sizeof(*record));
	if (size < sizeof(*header))
		return fail_with(EBADMSG);
	record->header = *header;
	if (header->size < sizeof(*header) || header->size > size || header->size % WORD)
		return fail_with(EBADMSG);

	in.next = (const unsigned char *)(header + 1);
	in.end = (const unsigned char *)data + header->size;
	if (header->type == PERF_RECORD_SAMPLE) {
		take_sample(&in, record);
	} else {
		if (attr->sample_id_all)
			take_sample_id(&in, &record->origin);
		take_sideband(&in, record);
	}
	return is_consumed(&in) ? 0 : fail_with(EBADMSG);
}

#define NAME(type) [PERF_RECORD_##type] = #type

const char *record_type_name(unsigned int type)
{
	static const char *const names[] = {
		NAME(MMAP),
		NAME(LOST),
		NAME(COMM),
		NAME(EXIT),
		NAME(THROTTLE),
		NAME(UNTHROTTLE),
		NAME(FORK),
		NAME(READ),
		NAME(SAMPLE),
		NAME(MMAP2),
		NAME(AUX),
		NAME(ITRACE_START),
		NAME(LOST_SAMPLES),
		NAME(SWITCH),
		NAME(SWITCH_CPU_WIDE),
		NAME(NAMESPACES),
		NAME(KSYMBOL),
		NAME(BPF_EVENT),
		NAME(CGROUP),
		NAME(TEXT_POKE),
		NAME(AUX_OUTPUT_HW_ID),
		NAME(CALLCHAIN_DEFERRED),
	};

	return type && type < sizeof(names) / sizeof(*names) ? names[type] : "unknown";
}
